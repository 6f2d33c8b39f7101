/* The ABI of ROCm SMI in ROCm 6.2, declared by the bindsmith project from measurements. */
#ifndef BINDSMITH_ROCM_SMI_H
#define BINDSMITH_ROCM_SMI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RSMI_MAX_NUM_FREQUENCIES 33
#define RSMI_MAX_FAN_SPEED 255
#define RSMI_NUM_VOLTAGE_CURVE_POINTS 3
#define MAX_EVENT_NOTIFICATION_MSG_SIZE 64
#define CPU_NODE_INDEX 0xFFFFFFFF
#define RSMI_MAX_NUM_POWER_PROFILES 64UL
#define CENTRIGRADE_TO_MILLI_CENTIGRADE 1000
#define RSMI_NUM_HBM_INSTANCES 4
#define RSMI_MAX_NUM_VCNS 4
#define RSMI_MAX_NUM_JPEG_ENGS 32
#define RSMI_MAX_NUM_CLKS 4
#define RSMI_MAX_NUM_XGMI_LINKS 8
#define RSMI_MAX_NUM_GFX_CLKS 8
#define CU_OCCUPANCY_INVALID 0xFFFFFFFF
#define RSMI_DEFAULT_VARIANT 0xFFFFFFFFFFFFFFFF

typedef enum {
    RSMI_STATUS_SUCCESS = 0,
    RSMI_STATUS_INVALID_ARGS = 1,
    RSMI_STATUS_NOT_SUPPORTED = 2,
    RSMI_STATUS_FILE_ERROR = 3,
    RSMI_STATUS_PERMISSION = 4,
    RSMI_STATUS_OUT_OF_RESOURCES = 5,
    RSMI_STATUS_INTERNAL_EXCEPTION = 6,
    RSMI_STATUS_INPUT_OUT_OF_BOUNDS = 7,
    RSMI_STATUS_INIT_ERROR = 8,
    RSMI_INITIALIZATION_ERROR = 8,
    RSMI_STATUS_NOT_YET_IMPLEMENTED = 9,
    RSMI_STATUS_NOT_FOUND = 10,
    RSMI_STATUS_INSUFFICIENT_SIZE = 11,
    RSMI_STATUS_INTERRUPT = 12,
    RSMI_STATUS_UNEXPECTED_SIZE = 13,
    RSMI_STATUS_NO_DATA = 14,
    RSMI_STATUS_UNEXPECTED_DATA = 15,
    RSMI_STATUS_BUSY = 16,
    RSMI_STATUS_REFCOUNT_OVERFLOW = 17,
    RSMI_STATUS_SETTING_UNAVAILABLE = 18,
    RSMI_STATUS_AMDGPU_RESTART_ERR = 19,
    RSMI_STATUS_UNKNOWN_ERROR = 0xFFFFFFFF,
} rsmi_status_t;

typedef enum {
    RSMI_INIT_FLAG_ALL_GPUS = 1,
    RSMI_INIT_FLAG_THRAD_ONLY_MUTEX = 0x400000000000000,
    RSMI_INIT_FLAG_RESRV_TEST1 = 0x800000000000000,
} rsmi_init_flags_t;

typedef enum {
    RSMI_DEV_PERF_LEVEL_AUTO = 0,
    RSMI_DEV_PERF_LEVEL_FIRST = 0,
    RSMI_DEV_PERF_LEVEL_LOW = 1,
    RSMI_DEV_PERF_LEVEL_HIGH = 2,
    RSMI_DEV_PERF_LEVEL_MANUAL = 3,
    RSMI_DEV_PERF_LEVEL_STABLE_STD = 4,
    RSMI_DEV_PERF_LEVEL_STABLE_PEAK = 5,
    RSMI_DEV_PERF_LEVEL_STABLE_MIN_MCLK = 6,
    RSMI_DEV_PERF_LEVEL_STABLE_MIN_SCLK = 7,
    RSMI_DEV_PERF_LEVEL_DETERMINISM = 8,
    RSMI_DEV_PERF_LEVEL_LAST = 8,
    RSMI_DEV_PERF_LEVEL_UNKNOWN = 256,
} rsmi_dev_perf_level_t;

typedef rsmi_dev_perf_level_t rsmi_dev_perf_level;

typedef enum {
    RSMI_SW_COMP_FIRST = 0,
    RSMI_SW_COMP_DRIVER = 0,
    RSMI_SW_COMP_LAST = 0,
} rsmi_sw_component_t;

typedef uintptr_t rsmi_event_handle_t;

typedef enum {
    RSMI_EVNT_GRP_XGMI = 0,
    RSMI_EVNT_GRP_XGMI_DATA_OUT = 10,
    RSMI_EVNT_GRP_INVALID = 0xFFFFFFFF,
} rsmi_event_group_t;

typedef enum {
    RSMI_EVNT_FIRST = 0,
    RSMI_EVNT_XGMI_FIRST = 0,
    RSMI_EVNT_XGMI_0_NOP_TX = 0,
    RSMI_EVNT_XGMI_0_REQUEST_TX = 1,
    RSMI_EVNT_XGMI_0_RESPONSE_TX = 2,
    RSMI_EVNT_XGMI_0_BEATS_TX = 3,
    RSMI_EVNT_XGMI_1_NOP_TX = 4,
    RSMI_EVNT_XGMI_1_REQUEST_TX = 5,
    RSMI_EVNT_XGMI_1_RESPONSE_TX = 6,
    RSMI_EVNT_XGMI_1_BEATS_TX = 7,
    RSMI_EVNT_XGMI_LAST = 7,
    RSMI_EVNT_XGMI_DATA_OUT_FIRST = 10,
    RSMI_EVNT_XGMI_DATA_OUT_0 = 10,
    RSMI_EVNT_XGMI_DATA_OUT_1 = 11,
    RSMI_EVNT_XGMI_DATA_OUT_2 = 12,
    RSMI_EVNT_XGMI_DATA_OUT_3 = 13,
    RSMI_EVNT_XGMI_DATA_OUT_4 = 14,
    RSMI_EVNT_XGMI_DATA_OUT_5 = 15,
    RSMI_EVNT_XGMI_DATA_OUT_LAST = 15,
    RSMI_EVNT_LAST = 15,
} rsmi_event_type_t;

typedef enum {
    RSMI_CNTR_CMD_START = 0,
    RSMI_CNTR_CMD_STOP = 1,
} rsmi_counter_command_t;

typedef struct {
    uint64_t value;
    uint64_t time_enabled;
    uint64_t time_running;
} rsmi_counter_value_t;

typedef enum {
    RSMI_EVT_NOTIF_NONE = 0,
    RSMI_EVT_NOTIF_VMFAULT = 1,
    RSMI_EVT_NOTIF_FIRST = 1,
    RSMI_EVT_NOTIF_THERMAL_THROTTLE = 2,
    RSMI_EVT_NOTIF_GPU_PRE_RESET = 3,
    RSMI_EVT_NOTIF_GPU_POST_RESET = 4,
    RSMI_EVT_NOTIF_RING_HANG = 5,
    RSMI_EVT_NOTIF_LAST = 5,
} rsmi_evt_notification_type_t;

typedef struct {
    uint32_t dv_ind;
    rsmi_evt_notification_type_t event;
    char message[64];
} rsmi_evt_notification_data_t;

typedef enum {
    RSMI_CLK_TYPE_SYS = 0,
    RSMI_CLK_TYPE_FIRST = 0,
    RSMI_CLK_TYPE_DF = 1,
    RSMI_CLK_TYPE_DCEF = 2,
    RSMI_CLK_TYPE_SOC = 3,
    RSMI_CLK_TYPE_MEM = 4,
    RSMI_CLK_TYPE_PCIE = 5,
    RSMI_CLK_TYPE_LAST = 4,
    RSMI_CLK_INVALID = 0xFFFFFFFF,
} rsmi_clk_type_t;

typedef rsmi_clk_type_t rsmi_clk_type;

typedef enum {
    RSMI_COMPUTE_PARTITION_INVALID = 0,
    RSMI_COMPUTE_PARTITION_SPX = 1,
    RSMI_COMPUTE_PARTITION_DPX = 2,
    RSMI_COMPUTE_PARTITION_TPX = 3,
    RSMI_COMPUTE_PARTITION_QPX = 4,
    RSMI_COMPUTE_PARTITION_CPX = 5,
} rsmi_compute_partition_type_t;

typedef rsmi_compute_partition_type_t rsmi_compute_partition_type;

typedef enum {
    RSMI_MEMORY_PARTITION_UNKNOWN = 0,
    RSMI_MEMORY_PARTITION_NPS1 = 1,
    RSMI_MEMORY_PARTITION_NPS2 = 2,
    RSMI_MEMORY_PARTITION_NPS4 = 3,
    RSMI_MEMORY_PARTITION_NPS8 = 4,
} rsmi_memory_partition_type_t;

typedef rsmi_memory_partition_type_t rsmi_memory_partition_type;

typedef enum {
    RSMI_TEMP_CURRENT = 0,
    RSMI_TEMP_FIRST = 0,
    RSMI_TEMP_MAX = 1,
    RSMI_TEMP_MIN = 2,
    RSMI_TEMP_MAX_HYST = 3,
    RSMI_TEMP_MIN_HYST = 4,
    RSMI_TEMP_CRITICAL = 5,
    RSMI_TEMP_CRITICAL_HYST = 6,
    RSMI_TEMP_EMERGENCY = 7,
    RSMI_TEMP_EMERGENCY_HYST = 8,
    RSMI_TEMP_CRIT_MIN = 9,
    RSMI_TEMP_CRIT_MIN_HYST = 10,
    RSMI_TEMP_OFFSET = 11,
    RSMI_TEMP_LOWEST = 12,
    RSMI_TEMP_HIGHEST = 13,
    RSMI_TEMP_LAST = 13,
} rsmi_temperature_metric_t;

typedef rsmi_temperature_metric_t rsmi_temperature_metric;

typedef enum {
    RSMI_TEMP_TYPE_FIRST = 0,
    RSMI_TEMP_TYPE_EDGE = 0,
    RSMI_TEMP_TYPE_JUNCTION = 1,
    RSMI_TEMP_TYPE_MEMORY = 2,
    RSMI_TEMP_TYPE_HBM_0 = 3,
    RSMI_TEMP_TYPE_HBM_1 = 4,
    RSMI_TEMP_TYPE_HBM_2 = 5,
    RSMI_TEMP_TYPE_HBM_3 = 6,
    RSMI_TEMP_TYPE_LAST = 6,
    RSMI_TEMP_TYPE_INVALID = 0xFFFFFFFF,
} rsmi_temperature_type_t;

typedef enum {
    RSMI_ACTIVITY_GFX = 1,
    RSMI_ACTIVITY_UMC = 2,
    RSMI_ACTIVITY_MM = 4,
} rsmi_activity_metric_t;

typedef enum {
    RSMI_VOLT_CURRENT = 0,
    RSMI_VOLT_FIRST = 0,
    RSMI_VOLT_MAX = 1,
    RSMI_VOLT_MIN_CRIT = 2,
    RSMI_VOLT_MIN = 3,
    RSMI_VOLT_MAX_CRIT = 4,
    RSMI_VOLT_AVERAGE = 5,
    RSMI_VOLT_LOWEST = 6,
    RSMI_VOLT_HIGHEST = 7,
    RSMI_VOLT_LAST = 7,
} rsmi_voltage_metric_t;

typedef enum {
    RSMI_VOLT_TYPE_FIRST = 0,
    RSMI_VOLT_TYPE_VDDGFX = 0,
    RSMI_VOLT_TYPE_LAST = 0,
    RSMI_VOLT_TYPE_INVALID = 0xFFFFFFFF,
} rsmi_voltage_type_t;

typedef enum {
    RSMI_PWR_PROF_PRST_CUSTOM_MASK = 1,
    RSMI_PWR_PROF_PRST_VIDEO_MASK = 2,
    RSMI_PWR_PROF_PRST_POWER_SAVING_MASK = 4,
    RSMI_PWR_PROF_PRST_COMPUTE_MASK = 8,
    RSMI_PWR_PROF_PRST_VR_MASK = 16,
    RSMI_PWR_PROF_PRST_3D_FULL_SCR_MASK = 32,
    RSMI_PWR_PROF_PRST_BOOTUP_DEFAULT = 64,
    RSMI_PWR_PROF_PRST_LAST = 64,
    RSMI_PWR_PROF_PRST_INVALID = 0xFFFFFFFFFFFFFFFF,
} rsmi_power_profile_preset_masks_t;

typedef rsmi_power_profile_preset_masks_t rsmi_power_profile_preset_masks;

typedef enum {
    RSMI_GPU_BLOCK_INVALID = 0,
    RSMI_GPU_BLOCK_FIRST = 1,
    RSMI_GPU_BLOCK_UMC = 1,
    RSMI_GPU_BLOCK_SDMA = 2,
    RSMI_GPU_BLOCK_GFX = 4,
    RSMI_GPU_BLOCK_MMHUB = 8,
    RSMI_GPU_BLOCK_ATHUB = 16,
    RSMI_GPU_BLOCK_PCIE_BIF = 32,
    RSMI_GPU_BLOCK_HDP = 64,
    RSMI_GPU_BLOCK_XGMI_WAFL = 128,
    RSMI_GPU_BLOCK_DF = 256,
    RSMI_GPU_BLOCK_SMN = 512,
    RSMI_GPU_BLOCK_SEM = 1024,
    RSMI_GPU_BLOCK_MP0 = 2048,
    RSMI_GPU_BLOCK_MP1 = 4096,
    RSMI_GPU_BLOCK_FUSE = 8192,
    RSMI_GPU_BLOCK_LAST = 8192,
    RSMI_GPU_BLOCK_RESERVED = 0x8000000000000000,
} rsmi_gpu_block_t;

typedef rsmi_gpu_block_t rsmi_gpu_block;

typedef enum {
    RSMI_RAS_ERR_STATE_NONE = 0,
    RSMI_RAS_ERR_STATE_DISABLED = 1,
    RSMI_RAS_ERR_STATE_PARITY = 2,
    RSMI_RAS_ERR_STATE_SING_C = 3,
    RSMI_RAS_ERR_STATE_MULT_UC = 4,
    RSMI_RAS_ERR_STATE_POISON = 5,
    RSMI_RAS_ERR_STATE_ENABLED = 6,
    RSMI_RAS_ERR_STATE_LAST = 6,
    RSMI_RAS_ERR_STATE_INVALID = 0xFFFFFFFF,
} rsmi_ras_err_state_t;

typedef enum {
    RSMI_MEM_TYPE_FIRST = 0,
    RSMI_MEM_TYPE_VRAM = 0,
    RSMI_MEM_TYPE_VIS_VRAM = 1,
    RSMI_MEM_TYPE_GTT = 2,
    RSMI_MEM_TYPE_LAST = 2,
} rsmi_memory_type_t;

typedef enum {
    RSMI_FREQ_IND_MIN = 0,
    RSMI_FREQ_IND_MAX = 1,
    RSMI_FREQ_IND_INVALID = 0xFFFFFFFF,
} rsmi_freq_ind_t;

typedef rsmi_freq_ind_t rsmi_freq_ind;

typedef enum {
    RSMI_FW_BLOCK_FIRST = 0,
    RSMI_FW_BLOCK_ASD = 0,
    RSMI_FW_BLOCK_CE = 1,
    RSMI_FW_BLOCK_DMCU = 2,
    RSMI_FW_BLOCK_MC = 3,
    RSMI_FW_BLOCK_ME = 4,
    RSMI_FW_BLOCK_MEC = 5,
    RSMI_FW_BLOCK_MEC2 = 6,
    RSMI_FW_BLOCK_MES = 7,
    RSMI_FW_BLOCK_MES_KIQ = 8,
    RSMI_FW_BLOCK_PFP = 9,
    RSMI_FW_BLOCK_RLC = 10,
    RSMI_FW_BLOCK_RLC_SRLC = 11,
    RSMI_FW_BLOCK_RLC_SRLG = 12,
    RSMI_FW_BLOCK_RLC_SRLS = 13,
    RSMI_FW_BLOCK_SDMA = 14,
    RSMI_FW_BLOCK_SDMA2 = 15,
    RSMI_FW_BLOCK_SMC = 16,
    RSMI_FW_BLOCK_SOS = 17,
    RSMI_FW_BLOCK_TA_RAS = 18,
    RSMI_FW_BLOCK_TA_XGMI = 19,
    RSMI_FW_BLOCK_UVD = 20,
    RSMI_FW_BLOCK_VCE = 21,
    RSMI_FW_BLOCK_VCN = 22,
    RSMI_FW_BLOCK_LAST = 22,
} rsmi_fw_block_t;

typedef enum {
    RSMI_XGMI_STATUS_NO_ERRORS = 0,
    RSMI_XGMI_STATUS_ERROR = 1,
    RSMI_XGMI_STATUS_MULTIPLE_ERRORS = 2,
} rsmi_xgmi_status_t;

typedef uint64_t rsmi_bit_field_t;
typedef rsmi_bit_field_t rsmi_bit_field;

typedef enum {
    RSMI_MEM_PAGE_STATUS_RESERVED = 0,
    RSMI_MEM_PAGE_STATUS_PENDING = 1,
    RSMI_MEM_PAGE_STATUS_UNRESERVABLE = 2,
} rsmi_memory_page_status_t;

typedef enum {
    RSMI_IOLINK_TYPE_UNDEFINED = 0,
    RSMI_IOLINK_TYPE_PCIEXPRESS = 1,
    RSMI_IOLINK_TYPE_XGMI = 2,
    RSMI_IOLINK_TYPE_NUMIOLINKTYPES = 3,
    RSMI_IOLINK_TYPE_SIZE = 0xFFFFFFFF,
} RSMI_IO_LINK_TYPE;

typedef enum {
    RSMI_UTILIZATION_COUNTER_FIRST = 0,
    RSMI_COARSE_GRAIN_GFX_ACTIVITY = 0,
    RSMI_COARSE_GRAIN_MEM_ACTIVITY = 1,
    RSMI_UTILIZATION_COUNTER_LAST = 1,
} RSMI_UTILIZATION_COUNTER_TYPE;

typedef enum {
    RSMI_AVERAGE_POWER = 0,
    RSMI_CURRENT_POWER = 1,
    RSMI_INVALID_POWER = 0xFFFFFFFF,
} RSMI_POWER_TYPE;

typedef struct {
    RSMI_UTILIZATION_COUNTER_TYPE type;
    uint64_t value;
} rsmi_utilization_counter_t;

typedef struct {
    uint64_t page_address;
    uint64_t page_size;
    rsmi_memory_page_status_t status;
} rsmi_retired_page_record_t;

typedef struct {
    rsmi_bit_field_t available_profiles;
    rsmi_power_profile_preset_masks_t current;
    uint32_t num_profiles;
} rsmi_power_profile_status_t;

typedef rsmi_power_profile_status_t rsmi_power_profile_status;

typedef struct {
    bool has_deep_sleep;
    uint32_t num_supported;
    uint32_t current;
    uint64_t frequency[33];
} rsmi_frequencies_t;

typedef rsmi_frequencies_t rsmi_frequencies;

typedef struct {
    rsmi_frequencies_t transfer_rate;
    uint32_t lanes[33];
} rsmi_pcie_bandwidth_t;

typedef rsmi_pcie_bandwidth_t rsmi_pcie_bandwidth;

typedef struct {
    uint16_t average_gfx_activity;
    uint16_t average_umc_activity;
    uint16_t average_mm_activity;
} rsmi_activity_metric_counter_t;

typedef struct {
    uint32_t major;
    uint32_t minor;
    uint32_t patch;
    const char *build;
} rsmi_version_t;

typedef rsmi_version_t rsmi_version;

typedef struct {
    uint64_t lower_bound;
    uint64_t upper_bound;
} rsmi_range_t;

typedef rsmi_range_t rsmi_range;

typedef struct {
    uint64_t frequency;
    uint64_t voltage;
} rsmi_od_vddc_point_t;

typedef rsmi_od_vddc_point_t rsmi_od_vddc_point;

typedef struct {
    rsmi_range_t freq_range;
    rsmi_range_t volt_range;
} rsmi_freq_volt_region_t;

typedef rsmi_freq_volt_region_t rsmi_freq_volt_region;

typedef struct {
    rsmi_od_vddc_point_t vc_points[3];
} rsmi_od_volt_curve_t;

typedef rsmi_od_volt_curve_t rsmi_od_volt_curve;

typedef struct {
    rsmi_range_t curr_sclk_range;
    rsmi_range_t curr_mclk_range;
    rsmi_range_t sclk_freq_limits;
    rsmi_range_t mclk_freq_limits;
    rsmi_od_volt_curve_t curve;
    uint32_t num_regions;
} rsmi_od_volt_freq_data_t;

typedef rsmi_od_volt_freq_data_t rsmi_od_volt_freq_data;

typedef struct metrics_table_header_t {
    uint16_t structure_size;
    uint8_t format_revision;
    uint8_t content_revision;
} metrics_table_header_t;

typedef struct {
    struct metrics_table_header_t common_header;
    uint16_t temperature_edge;
    uint16_t temperature_hotspot;
    uint16_t temperature_mem;
    uint16_t temperature_vrgfx;
    uint16_t temperature_vrsoc;
    uint16_t temperature_vrmem;
    uint16_t average_gfx_activity;
    uint16_t average_umc_activity;
    uint16_t average_mm_activity;
    uint16_t average_socket_power;
    uint64_t energy_accumulator;
    uint64_t system_clock_counter;
    uint16_t average_gfxclk_frequency;
    uint16_t average_socclk_frequency;
    uint16_t average_uclk_frequency;
    uint16_t average_vclk0_frequency;
    uint16_t average_dclk0_frequency;
    uint16_t average_vclk1_frequency;
    uint16_t average_dclk1_frequency;
    uint16_t current_gfxclk;
    uint16_t current_socclk;
    uint16_t current_uclk;
    uint16_t current_vclk0;
    uint16_t current_dclk0;
    uint16_t current_vclk1;
    uint16_t current_dclk1;
    uint32_t throttle_status;
    uint16_t current_fan_speed;
    uint16_t pcie_link_width;
    uint16_t pcie_link_speed;
    uint32_t gfx_activity_acc;
    uint32_t mem_activity_acc;
    uint16_t temperature_hbm[4];
    uint64_t firmware_timestamp;
    uint16_t voltage_soc;
    uint16_t voltage_gfx;
    uint16_t voltage_mem;
    uint64_t indep_throttle_status;
    uint16_t current_socket_power;
    uint16_t vcn_activity[4];
    uint32_t gfxclk_lock_status;
    uint16_t xgmi_link_width;
    uint16_t xgmi_link_speed;
    uint64_t pcie_bandwidth_acc;
    uint64_t pcie_bandwidth_inst;
    uint64_t pcie_l0_to_recov_count_acc;
    uint64_t pcie_replay_count_acc;
    uint64_t pcie_replay_rover_count_acc;
    uint64_t xgmi_read_data_acc[8];
    uint64_t xgmi_write_data_acc[8];
    uint16_t current_gfxclks[8];
    uint16_t current_socclks[4];
    uint16_t current_vclk0s[4];
    uint16_t current_dclk0s[4];
    uint16_t jpeg_activity[32];
    uint32_t pcie_nak_sent_count_acc;
    uint32_t pcie_nak_rcvd_count_acc;
} rsmi_gpu_metrics_t;

typedef struct {
    uint64_t correctable_err;
    uint64_t uncorrectable_err;
} rsmi_error_count_t;

typedef struct {
    uint32_t process_id;
    uint32_t pasid;
    uint64_t vram_usage;
    uint64_t sdma_usage;
    uint32_t cu_occupancy;
} rsmi_process_info_t;

typedef struct rsmi_func_id_iter_handle *rsmi_func_id_iter_handle_t;

typedef union {
    uint64_t id;
    const char *name;
    union {
        rsmi_memory_type_t memory_type;
        rsmi_temperature_metric_t temp_metric;
        rsmi_event_type_t evnt_type;
        rsmi_event_group_t evnt_group;
        rsmi_clk_type_t clk_type;
        rsmi_fw_block_t fw_block;
        rsmi_gpu_block_t gpu_block_type;
    };
} rsmi_func_id_value_t;

rsmi_status_t rsmi_init(uint64_t init_flags);
rsmi_status_t rsmi_shut_down(void);
rsmi_status_t rsmi_num_monitor_devices(uint32_t *num_devices);
rsmi_status_t rsmi_dev_id_get(uint32_t dv_ind, uint16_t *id);
rsmi_status_t rsmi_dev_revision_get(uint32_t dv_ind, uint16_t *revision);
rsmi_status_t rsmi_dev_sku_get(uint32_t dv_ind, uint16_t *sku);
rsmi_status_t rsmi_dev_vendor_id_get(uint32_t dv_ind, uint16_t *id);
rsmi_status_t rsmi_dev_name_get(uint32_t dv_ind, char *name, size_t len);
rsmi_status_t rsmi_dev_brand_get(uint32_t dv_ind, char *brand, uint32_t len);
rsmi_status_t rsmi_dev_vendor_name_get(uint32_t dv_ind, char *name, size_t len);
rsmi_status_t rsmi_dev_vram_vendor_get(uint32_t dv_ind, char *brand, uint32_t len);
rsmi_status_t rsmi_dev_serial_number_get(uint32_t dv_ind, char *serial_num, uint32_t len);
rsmi_status_t rsmi_dev_subsystem_id_get(uint32_t dv_ind, uint16_t *id);
rsmi_status_t rsmi_dev_subsystem_name_get(uint32_t dv_ind, char *name, size_t len);
rsmi_status_t rsmi_dev_drm_render_minor_get(uint32_t dv_ind, uint32_t *minor);
rsmi_status_t rsmi_dev_subsystem_vendor_id_get(uint32_t dv_ind, uint16_t *id);
rsmi_status_t rsmi_dev_unique_id_get(uint32_t dv_ind, uint64_t *id);
rsmi_status_t rsmi_dev_xgmi_physical_id_get(uint32_t dv_ind, uint16_t *id);
rsmi_status_t rsmi_dev_guid_get(uint32_t dv_ind, uint64_t *guid);
rsmi_status_t rsmi_dev_node_id_get(uint32_t dv_ind, uint32_t *node_id);
rsmi_status_t rsmi_dev_pci_bandwidth_get(uint32_t dv_ind, rsmi_pcie_bandwidth_t *bandwidth);
rsmi_status_t rsmi_dev_pci_id_get(uint32_t dv_ind, uint64_t *bdfid);
rsmi_status_t rsmi_topo_numa_affinity_get(uint32_t dv_ind, int32_t *numa_node);
rsmi_status_t rsmi_dev_pci_throughput_get(
    uint32_t dv_ind, uint64_t *sent, uint64_t *received, uint64_t *max_pkt_sz);
rsmi_status_t rsmi_dev_pci_replay_counter_get(uint32_t dv_ind, uint64_t *counter);
rsmi_status_t rsmi_dev_pci_bandwidth_set(uint32_t dv_ind, uint64_t bw_bitmask);
rsmi_status_t rsmi_dev_power_ave_get(uint32_t dv_ind, uint32_t sensor_ind, uint64_t *power);
rsmi_status_t rsmi_dev_current_socket_power_get(uint32_t dv_ind, uint64_t *socket_power);
rsmi_status_t rsmi_dev_power_get(uint32_t dv_ind, uint64_t *power, RSMI_POWER_TYPE *type);
rsmi_status_t rsmi_dev_energy_count_get(
    uint32_t dv_ind, uint64_t *power, float *counter_resolution, uint64_t *timestamp);
rsmi_status_t rsmi_dev_power_cap_get(uint32_t dv_ind, uint32_t sensor_ind, uint64_t *cap);
rsmi_status_t rsmi_dev_power_cap_default_get(uint32_t dv_ind, uint64_t *default_cap);
rsmi_status_t rsmi_dev_power_cap_range_get(
    uint32_t dv_ind, uint32_t sensor_ind, uint64_t *max, uint64_t *min);
rsmi_status_t rsmi_dev_power_cap_set(uint32_t dv_ind, uint32_t sensor_ind, uint64_t cap);
rsmi_status_t rsmi_dev_power_profile_set(
    uint32_t dv_ind, uint32_t reserved, rsmi_power_profile_preset_masks_t profile);
rsmi_status_t rsmi_dev_memory_total_get(
    uint32_t dv_ind, rsmi_memory_type_t mem_type, uint64_t *total);
rsmi_status_t rsmi_dev_memory_usage_get(
    uint32_t dv_ind, rsmi_memory_type_t mem_type, uint64_t *used);
rsmi_status_t rsmi_dev_memory_busy_percent_get(uint32_t dv_ind, uint32_t *busy_percent);
rsmi_status_t rsmi_dev_memory_reserved_pages_get(
    uint32_t dv_ind, uint32_t *num_pages, rsmi_retired_page_record_t *records);
rsmi_status_t rsmi_dev_fan_rpms_get(uint32_t dv_ind, uint32_t sensor_ind, int64_t *speed);
rsmi_status_t rsmi_dev_fan_speed_get(uint32_t dv_ind, uint32_t sensor_ind, int64_t *speed);
rsmi_status_t rsmi_dev_fan_speed_max_get(uint32_t dv_ind, uint32_t sensor_ind, uint64_t *max_speed);
rsmi_status_t rsmi_dev_temp_metric_get(
    uint32_t dv_ind, uint32_t sensor_type, rsmi_temperature_metric_t metric, int64_t *temperature);
rsmi_status_t rsmi_dev_volt_metric_get(
    uint32_t dv_ind,
    rsmi_voltage_type_t sensor_type,
    rsmi_voltage_metric_t metric,
    int64_t *voltage);
rsmi_status_t rsmi_dev_fan_reset(uint32_t dv_ind, uint32_t sensor_ind);
rsmi_status_t rsmi_dev_fan_speed_set(uint32_t dv_ind, uint32_t sensor_ind, uint64_t speed);
rsmi_status_t rsmi_dev_busy_percent_get(uint32_t dv_ind, uint32_t *busy_percent);
rsmi_status_t rsmi_utilization_count_get(
    uint32_t dv_ind,
    rsmi_utilization_counter_t utilization_counters[],
    uint32_t count,
    uint64_t *timestamp);
rsmi_status_t rsmi_dev_activity_metric_get(
    uint32_t dv_ind,
    rsmi_activity_metric_t activity_metric_type,
    rsmi_activity_metric_counter_t *activity_metric_counter);
rsmi_status_t rsmi_dev_activity_avg_mm_get(uint32_t dv_ind, uint16_t *avg_activity);
rsmi_status_t rsmi_dev_perf_level_get(uint32_t dv_ind, rsmi_dev_perf_level_t *perf);
rsmi_status_t rsmi_perf_determinism_mode_set(uint32_t dv_ind, uint64_t clkvalue);
rsmi_status_t rsmi_dev_overdrive_level_get(uint32_t dv_ind, uint32_t *od);
rsmi_status_t rsmi_dev_mem_overdrive_level_get(uint32_t dv_ind, uint32_t *od);
rsmi_status_t rsmi_dev_gpu_clk_freq_get(
    uint32_t dv_ind, rsmi_clk_type_t clk_type, rsmi_frequencies_t *f);
rsmi_status_t rsmi_dev_gpu_reset(uint32_t dv_ind);
rsmi_status_t rsmi_dev_od_volt_info_get(uint32_t dv_ind, rsmi_od_volt_freq_data_t *odv);
rsmi_status_t rsmi_dev_gpu_metrics_info_get(uint32_t dv_ind, rsmi_gpu_metrics_t *pgpu_metrics);
rsmi_status_t rsmi_dev_clk_range_set(
    uint32_t dv_ind, uint64_t minclkvalue, uint64_t maxclkvalue, rsmi_clk_type_t clkType);
rsmi_status_t rsmi_dev_clk_extremum_set(
    uint32_t dv_ind, rsmi_freq_ind_t level, uint64_t clkvalue, rsmi_clk_type_t clkType);
rsmi_status_t rsmi_dev_od_clk_info_set(
    uint32_t dv_ind, rsmi_freq_ind_t level, uint64_t clkvalue, rsmi_clk_type_t clkType);
rsmi_status_t rsmi_dev_od_volt_info_set(
    uint32_t dv_ind, uint32_t vpoint, uint64_t clkvalue, uint64_t voltvalue);
rsmi_status_t rsmi_dev_od_volt_curve_regions_get(
    uint32_t dv_ind, uint32_t *num_regions, rsmi_freq_volt_region_t *buffer);
rsmi_status_t rsmi_dev_power_profile_presets_get(
    uint32_t dv_ind, uint32_t sensor_ind, rsmi_power_profile_status_t *status);
rsmi_status_t rsmi_dev_perf_level_set(uint32_t dv_ind, rsmi_dev_perf_level_t perf_lvl);
rsmi_status_t rsmi_dev_perf_level_set_v1(uint32_t dv_ind, rsmi_dev_perf_level_t perf_lvl);
rsmi_status_t rsmi_dev_overdrive_level_set(uint32_t dv_ind, uint32_t od);
rsmi_status_t rsmi_dev_overdrive_level_set_v1(uint32_t dv_ind, uint32_t od);
rsmi_status_t rsmi_dev_gpu_clk_freq_set(
    uint32_t dv_ind, rsmi_clk_type_t clk_type, uint64_t freq_bitmask);
rsmi_status_t rsmi_version_get(rsmi_version_t *version);
rsmi_status_t rsmi_version_str_get(rsmi_sw_component_t component, char *ver_str, uint32_t len);
rsmi_status_t rsmi_dev_vbios_version_get(uint32_t dv_ind, char *vbios, uint32_t len);
rsmi_status_t rsmi_dev_firmware_version_get(
    uint32_t dv_ind, rsmi_fw_block_t block, uint64_t *fw_version);
rsmi_status_t rsmi_dev_target_graphics_version_get(uint32_t dv_ind, uint64_t *gfx_version);
rsmi_status_t rsmi_dev_ecc_count_get(
    uint32_t dv_ind, rsmi_gpu_block_t block, rsmi_error_count_t *ec);
rsmi_status_t rsmi_dev_ecc_enabled_get(uint32_t dv_ind, uint64_t *enabled_blocks);
rsmi_status_t rsmi_dev_ecc_status_get(
    uint32_t dv_ind, rsmi_gpu_block_t block, rsmi_ras_err_state_t *state);
rsmi_status_t rsmi_status_string(rsmi_status_t status, const char **status_string);
rsmi_status_t rsmi_dev_counter_group_supported(uint32_t dv_ind, rsmi_event_group_t group);
rsmi_status_t rsmi_dev_counter_create(
    uint32_t dv_ind, rsmi_event_type_t type, rsmi_event_handle_t *evnt_handle);
rsmi_status_t rsmi_dev_counter_destroy(rsmi_event_handle_t evnt_handle);
rsmi_status_t rsmi_counter_control(
    rsmi_event_handle_t evt_handle, rsmi_counter_command_t cmd, void *cmd_args);
rsmi_status_t rsmi_counter_read(rsmi_event_handle_t evt_handle, rsmi_counter_value_t *value);
rsmi_status_t rsmi_counter_available_counters_get(
    uint32_t dv_ind, rsmi_event_group_t grp, uint32_t *available);
rsmi_status_t rsmi_compute_process_info_get(rsmi_process_info_t *procs, uint32_t *num_items);
rsmi_status_t rsmi_compute_process_info_by_pid_get(uint32_t pid, rsmi_process_info_t *proc);
rsmi_status_t rsmi_compute_process_gpus_get(
    uint32_t pid, uint32_t *dv_indices, uint32_t *num_devices);
rsmi_status_t rsmi_compute_process_info_by_device_get(
    uint32_t pid, uint32_t dv_ind, rsmi_process_info_t *proc);
rsmi_status_t rsmi_dev_xgmi_error_status(uint32_t dv_ind, rsmi_xgmi_status_t *status);
rsmi_status_t rsmi_dev_xgmi_error_reset(uint32_t dv_ind);
rsmi_status_t rsmi_dev_xgmi_hive_id_get(uint32_t dv_ind, uint64_t *hive_id);
rsmi_status_t rsmi_topo_get_numa_node_number(uint32_t dv_ind, uint32_t *numa_node);
rsmi_status_t rsmi_topo_get_link_weight(uint32_t dv_ind_src, uint32_t dv_ind_dst, uint64_t *weight);
rsmi_status_t rsmi_minmax_bandwidth_get(
    uint32_t dv_ind_src, uint32_t dv_ind_dst, uint64_t *min_bandwidth, uint64_t *max_bandwidth);
rsmi_status_t rsmi_topo_get_link_type(
    uint32_t dv_ind_src, uint32_t dv_ind_dst, uint64_t *hops, RSMI_IO_LINK_TYPE *type);
rsmi_status_t rsmi_is_P2P_accessible(uint32_t dv_ind_src, uint32_t dv_ind_dst, bool *accessible);
rsmi_status_t rsmi_dev_compute_partition_get(
    uint32_t dv_ind, char *compute_partition, uint32_t len);
rsmi_status_t rsmi_dev_compute_partition_set(
    uint32_t dv_ind, rsmi_compute_partition_type_t compute_partition);
rsmi_status_t rsmi_dev_compute_partition_reset(uint32_t dv_ind);
rsmi_status_t rsmi_dev_partition_id_get(uint32_t dv_ind, uint32_t *partition_id);
rsmi_status_t rsmi_dev_memory_partition_get(uint32_t dv_ind, char *memory_partition, uint32_t len);
rsmi_status_t rsmi_dev_memory_partition_set(
    uint32_t dv_ind, rsmi_memory_partition_type_t memory_partition);
rsmi_status_t rsmi_dev_memory_partition_reset(uint32_t dv_ind);
rsmi_status_t rsmi_dev_supported_func_iterator_open(
    uint32_t dv_ind, rsmi_func_id_iter_handle_t *handle);
rsmi_status_t rsmi_dev_supported_variant_iterator_open(
    rsmi_func_id_iter_handle_t obj_h, rsmi_func_id_iter_handle_t *var_iter);
rsmi_status_t rsmi_func_iter_next(rsmi_func_id_iter_handle_t handle);
rsmi_status_t rsmi_dev_supported_func_iterator_close(rsmi_func_id_iter_handle_t *handle);
rsmi_status_t rsmi_func_iter_value_get(
    rsmi_func_id_iter_handle_t handle, rsmi_func_id_value_t *value);
rsmi_status_t rsmi_event_notification_init(uint32_t dv_ind);
rsmi_status_t rsmi_event_notification_mask_set(uint32_t dv_ind, uint64_t mask);
rsmi_status_t rsmi_event_notification_get(
    int timeout_ms, uint32_t *num_elem, rsmi_evt_notification_data_t *data);
rsmi_status_t rsmi_event_notification_stop(uint32_t dv_ind);
rsmi_status_t rsmi_dev_metrics_header_info_get(
    uint32_t dv_ind, metrics_table_header_t *header_value);
rsmi_status_t rsmi_dev_metrics_xcd_counter_get(uint32_t dv_ind, uint16_t *xcd_counter_value);
rsmi_status_t rsmi_dev_metrics_log_get(uint32_t dv_ind);

#ifdef __cplusplus
}
#endif

#endif

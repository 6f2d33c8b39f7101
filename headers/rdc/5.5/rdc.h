/* The ABI of RDC in ROCm 5.5, declared by the bindsmith project from measurements. */
#ifndef BINDSMITH_RDC_H
#define BINDSMITH_RDC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPU_ID_INVALID (-1)
#define RDC_GROUP_ALL_GPUS (-1000)
#define RDC_JOB_STATS_FIELDS (-1000)
#define RDC_MAX_STR_LENGTH 256
#define RDC_GROUP_MAX_ENTITIES 64
#define RDC_MAX_NUM_DEVICES 16
#define RDC_MAX_FIELD_IDS_PER_FIELD_GROUP 128
#define RDC_MAX_NUM_GROUPS 64
#define RDC_MAX_NUM_FIELD_GROUPS 64
#define MAX_TEST_CASES 5
#define MAX_DIAG_MSG_LENGTH 4096

typedef enum {
    RDC_ST_OK = 0,
    RDC_ST_NOT_SUPPORTED = 1,
    RDC_ST_MSI_ERROR = 2,
    RDC_ST_FAIL_LOAD_MODULE = 3,
    RDC_ST_INVALID_HANDLER = 4,
    RDC_ST_BAD_PARAMETER = 5,
    RDC_ST_NOT_FOUND = 6,
    RDC_ST_CONFLICT = 7,
    RDC_ST_CLIENT_ERROR = 8,
    RDC_ST_ALREADY_EXIST = 9,
    RDC_ST_MAX_LIMIT = 10,
    RDC_ST_INSUFF_RESOURCES = 11,
    RDC_ST_FILE_ERROR = 12,
    RDC_ST_NO_DATA = 13,
    RDC_ST_PERM_ERROR = 14,
    RDC_ST_UNKNOWN_ERROR = 0xFFFFFFFF,
} rdc_status_t;

typedef enum {
    RDC_OPERATION_MODE_AUTO = 0,
    RDC_OPERATION_MODE_MANUAL = 1,
} rdc_operation_mode_t;

typedef enum {
    RDC_GROUP_DEFAULT = 0,
    RDC_GROUP_EMPTY = 1,
} rdc_group_type_t;

typedef enum {
    INTEGER = 0,
    DOUBLE = 1,
    STRING = 2,
    BLOB = 3,
} rdc_field_type_t;

typedef enum {
    RDC_FI_INVALID = 0,
    RDC_FI_GPU_COUNT = 1,
    RDC_FI_DEV_NAME = 2,
    RDC_FI_GPU_CLOCK = 100,
    RDC_FI_MEM_CLOCK = 101,
    RDC_FI_MEMORY_TEMP = 200,
    RDC_FI_GPU_TEMP = 201,
    RDC_FI_POWER_USAGE = 300,
    RDC_FI_PCIE_TX = 400,
    RDC_FI_PCIE_RX = 401,
    RDC_FI_GPU_UTIL = 500,
    RDC_FI_GPU_MEMORY_USAGE = 501,
    RDC_FI_GPU_MEMORY_TOTAL = 502,
    RDC_FI_ECC_CORRECT_TOTAL = 600,
    RDC_FI_ECC_UNCORRECT_TOTAL = 601,
    RDC_FI_ECC_SDMA_SEC = 602,
    RDC_FI_ECC_SDMA_DED = 603,
    RDC_FI_ECC_GFX_SEC = 604,
    RDC_FI_ECC_GFX_DED = 605,
    RDC_FI_ECC_MMHUB_SEC = 606,
    RDC_FI_ECC_MMHUB_DED = 607,
    RDC_FI_ECC_ATHUB_SEC = 608,
    RDC_FI_ECC_ATHUB_DED = 609,
    RDC_FI_ECC_BIF_SEC = 610,
    RDC_FI_ECC_BIF_DED = 611,
    RDC_FI_ECC_HDP_SEC = 612,
    RDC_FI_ECC_HDP_DED = 613,
    RDC_FI_ECC_XGMI_WAFL_SEC = 614,
    RDC_FI_ECC_XGMI_WAFL_DED = 615,
    RDC_FI_ECC_DF_SEC = 616,
    RDC_FI_ECC_DF_DED = 617,
    RDC_FI_ECC_SMN_SEC = 618,
    RDC_FI_ECC_SMN_DED = 619,
    RDC_FI_ECC_SEM_SEC = 620,
    RDC_FI_ECC_SEM_DED = 621,
    RDC_FI_ECC_MP0_SEC = 622,
    RDC_FI_ECC_MP0_DED = 623,
    RDC_FI_ECC_MP1_SEC = 624,
    RDC_FI_ECC_MP1_DED = 625,
    RDC_FI_ECC_FUSE_SEC = 626,
    RDC_FI_ECC_FUSE_DED = 627,
    RDC_FI_ECC_UMC_SEC = 628,
    RDC_FI_ECC_UMC_DED = 629,
    RDC_FI_PROF_ELAPSED_CYCLES = 700,
    RDC_FI_PROF_ACTIVE_WAVES = 701,
    RDC_FI_PROF_ACTIVE_CYCLES = 702,
    RDC_FI_PROF_CU_OCCUPANCY = 703,
    RDC_FI_PROF_CU_UTILIZATION = 704,
    RDC_FI_PROF_FETCH_SIZE = 705,
    RDC_FI_PROF_WRITE_SIZE = 706,
    RDC_FI_PROF_FLOPS_16 = 707,
    RDC_FI_PROF_FLOPS_32 = 708,
    RDC_FI_PROF_FLOPS_64 = 709,
    RDC_FI_PROF_GFLOPS_16 = 710,
    RDC_FI_PROF_GFLOPS_32 = 711,
    RDC_FI_PROF_GFLOPS_64 = 712,
    RDC_FI_PROF_MEMR_BW_KBPNS = 713,
    RDC_FI_PROF_MEMW_BW_KBPNS = 714,
    RDC_EVNT_XGMI_0_NOP_TX = 1000,
    RDC_EVNT_XGMI_0_REQ_TX = 1001,
    RDC_EVNT_XGMI_0_RESP_TX = 1002,
    RDC_EVNT_XGMI_0_BEATS_TX = 1003,
    RDC_EVNT_XGMI_1_NOP_TX = 1004,
    RDC_EVNT_XGMI_1_REQ_TX = 1005,
    RDC_EVNT_XGMI_1_RESP_TX = 1006,
    RDC_EVNT_XGMI_1_BEATS_TX = 1007,
    RDC_EVNT_XGMI_0_THRPUT = 1500,
    RDC_EVNT_XGMI_1_THRPUT = 1501,
    RDC_EVNT_XGMI_2_THRPUT = 1502,
    RDC_EVNT_XGMI_3_THRPUT = 1503,
    RDC_EVNT_XGMI_4_THRPUT = 1504,
    RDC_EVNT_XGMI_5_THRPUT = 1505,
    RDC_EVNT_NOTIF_VMFAULT = 2000,
    RDC_EVNT_NOTIF_FIRST = 2000,
    RDC_EVNT_NOTIF_THERMAL_THROTTLE = 2001,
    RDC_EVNT_NOTIF_PRE_RESET = 2002,
    RDC_EVNT_NOTIF_POST_RESET = 2003,
    RDC_EVNT_NOTIF_LAST = 2003,
} rdc_field_t;

typedef void *rdc_handle_t;
typedef uint32_t rdc_gpu_group_t;
typedef uint32_t rdc_field_grp_t;

typedef struct {
    char device_name[256];
} rdc_device_attributes_t;

typedef struct {
    unsigned int count;
    char group_name[256];
    uint32_t entity_ids[64];
} rdc_group_info_t;

typedef struct {
    uint64_t max_value;
    uint64_t min_value;
    uint64_t average;
    double standard_deviation;
} rdc_stats_summary_t;

typedef struct {
    uint32_t gpu_id;
    uint64_t start_time;
    uint64_t end_time;
    uint64_t energy_consumed;
    uint64_t ecc_correct;
    uint64_t ecc_uncorrect;
    rdc_stats_summary_t pcie_tx;
    rdc_stats_summary_t pcie_rx;
    rdc_stats_summary_t power_usage;
    rdc_stats_summary_t gpu_clock;
    rdc_stats_summary_t memory_clock;
    rdc_stats_summary_t gpu_utilization;
    rdc_stats_summary_t gpu_temperature;
    uint64_t max_gpu_memory_used;
    rdc_stats_summary_t memory_utilization;
} rdc_gpu_usage_info_t;

typedef struct {
    uint32_t num_gpus;
    rdc_gpu_usage_info_t summary;
    rdc_gpu_usage_info_t gpus[16];
} rdc_job_info_t;

typedef union {
    int64_t l_int;
    double dbl;
    char str[256];
} rdc_field_value_data;

typedef struct {
    rdc_field_t field_id;
    int status;
    uint64_t ts;
    rdc_field_type_t type;
    rdc_field_value_data value;
} rdc_field_value;

typedef struct {
    uint32_t count;
    char group_name[256];
    rdc_field_t field_ids[128];
} rdc_field_group_info_t;

typedef struct {
    char job_id[256];
    rdc_gpu_group_t group_id;
    uint64_t start_time;
    uint64_t stop_time;
} rdc_job_group_info_t;

typedef enum {
    RDC_DIAG_LVL_INVALID = 0,
    RDC_DIAG_LVL_SHORT = 1,
    RDC_DIAG_LVL_MED = 2,
    RDC_DIAG_LVL_LONG = 3,
} rdc_diag_level_t;

typedef enum {
    RDC_DIAG_RESULT_PASS = 0,
    RDC_DIAG_RESULT_SKIP = 1,
    RDC_DIAG_RESULT_WARN = 2,
    RDC_DIAG_RESULT_FAIL = 3,
} rdc_diag_result_t;

typedef enum {
    RDC_DIAG_TEST_FIRST = 0,
    RDC_DIAG_COMPUTE_PROCESS = 0,
    RDC_DIAG_COMPUTE_QUEUE = 1,
    RDC_DIAG_SYS_MEM_CHECK = 2,
    RDC_DIAG_NODE_TOPOLOGY = 3,
    RDC_DIAG_GPU_PARAMETERS = 4,
    RDC_DIAG_TEST_LAST = 4,
} rdc_diag_test_cases_t;

typedef struct {
    char msg[4096];
    uint32_t code;
} rdc_diag_detail_t;

typedef struct {
    uint32_t gpu_index;
    rdc_diag_detail_t gpu_result;
} rdc_diag_per_gpu_result_t;

typedef struct {
    rdc_diag_result_t status;
    rdc_diag_detail_t details;
    rdc_diag_test_cases_t test_case;
    uint32_t per_gpu_result_count;
    rdc_diag_per_gpu_result_t gpu_results[16];
    char info[4096];
} rdc_diag_test_result_t;

typedef struct {
    uint32_t results_count;
    rdc_diag_test_result_t diag_info[5];
} rdc_diag_response_t;

rdc_status_t rdc_init(uint64_t init_flags);
rdc_status_t rdc_shutdown(void);
rdc_status_t rdc_start_embedded(rdc_operation_mode_t op_mode, rdc_handle_t *p_rdc_handle);
rdc_status_t rdc_stop_embedded(rdc_handle_t p_rdc_handle);
rdc_status_t rdc_connect(
    const char *ipAndPort,
    rdc_handle_t *p_rdc_handle,
    const char *root_ca,
    const char *client_cert,
    const char *client_key);
rdc_status_t rdc_disconnect(rdc_handle_t p_rdc_handle);
rdc_status_t rdc_job_start_stats(
    rdc_handle_t p_rdc_handle,
    rdc_gpu_group_t group_id,
    const char job_id[64],
    uint64_t update_freq);
rdc_status_t rdc_job_get_stats(
    rdc_handle_t p_rdc_handle, const char job_id[64], rdc_job_info_t *p_job_info);
rdc_status_t rdc_job_stop_stats(rdc_handle_t p_rdc_handle, const char job_id[64]);
rdc_status_t rdc_job_remove(rdc_handle_t p_rdc_handle, const char job_id[64]);
rdc_status_t rdc_job_remove_all(rdc_handle_t p_rdc_handle);
rdc_status_t rdc_field_update_all(rdc_handle_t p_rdc_handle, uint32_t wait_for_update);
rdc_status_t rdc_device_get_all(
    rdc_handle_t p_rdc_handle, uint32_t gpu_index_list[16], uint32_t *count);
rdc_status_t rdc_device_get_attributes(
    rdc_handle_t p_rdc_handle, uint32_t gpu_index, rdc_device_attributes_t *p_rdc_attr);
rdc_status_t rdc_group_gpu_create(
    rdc_handle_t p_rdc_handle,
    rdc_group_type_t type,
    const char *group_name,
    rdc_gpu_group_t *p_rdc_group_id);
rdc_status_t rdc_group_gpu_add(
    rdc_handle_t p_rdc_handle, rdc_gpu_group_t group_id, uint32_t gpu_index);
rdc_status_t rdc_group_gpu_get_info(
    rdc_handle_t p_rdc_handle, rdc_gpu_group_t p_rdc_group_id, rdc_group_info_t *p_rdc_group_info);
rdc_status_t rdc_group_get_all_ids(
    rdc_handle_t p_rdc_handle, rdc_gpu_group_t group_id_list[], uint32_t *count);
rdc_status_t rdc_group_gpu_destroy(rdc_handle_t p_rdc_handle, rdc_gpu_group_t p_rdc_group_id);
rdc_status_t rdc_group_field_create(
    rdc_handle_t p_rdc_handle,
    uint32_t num_field_ids,
    rdc_field_t *field_ids,
    const char *field_group_name,
    rdc_field_grp_t *rdc_field_group_id);
rdc_status_t rdc_group_field_get_info(
    rdc_handle_t p_rdc_handle,
    rdc_field_grp_t rdc_field_group_id,
    rdc_field_group_info_t *field_group_info);
rdc_status_t rdc_group_field_get_all_ids(
    rdc_handle_t p_rdc_handle, rdc_field_grp_t field_group_id_list[], uint32_t *count);
rdc_status_t rdc_group_field_destroy(rdc_handle_t p_rdc_handle, rdc_field_grp_t rdc_field_group_id);
rdc_status_t rdc_field_watch(
    rdc_handle_t p_rdc_handle,
    rdc_gpu_group_t group_id,
    rdc_field_grp_t field_group_id,
    uint64_t update_freq,
    double max_keep_age,
    uint32_t max_keep_samples);
rdc_status_t rdc_field_get_latest_value(
    rdc_handle_t p_rdc_handle, uint32_t gpu_index, rdc_field_t field, rdc_field_value *value);
rdc_status_t rdc_field_get_value_since(
    rdc_handle_t p_rdc_handle,
    uint32_t gpu_index,
    rdc_field_t field,
    uint64_t since_time_stamp,
    uint64_t *next_since_time_stamp,
    rdc_field_value *value);
rdc_status_t rdc_field_unwatch(
    rdc_handle_t p_rdc_handle, rdc_gpu_group_t group_id, rdc_field_grp_t field_group_id);
rdc_status_t rdc_diagnostic_run(
    rdc_handle_t p_rdc_handle,
    rdc_gpu_group_t group_id,
    rdc_diag_level_t level,
    rdc_diag_response_t *response);
rdc_status_t rdc_test_case_run(
    rdc_handle_t p_rdc_handle,
    rdc_gpu_group_t group_id,
    rdc_diag_test_cases_t test_case,
    rdc_diag_test_result_t *result);
const char *rdc_status_string(rdc_status_t status);
const char *field_id_string(rdc_field_t field_id);
rdc_field_t get_field_id_from_name(const char *name);
const char *rdc_diagnostic_result_string(rdc_diag_result_t result);

#ifdef __cplusplus
}
#endif

#endif

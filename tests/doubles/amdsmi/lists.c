/* Texts and lists. */
#include "shared.h"

#define SPELLS(function, name)                                                               \
    amdsmi_status_t function(amdsmi_processor_handle processor, char *text, uint32_t len) { \
        TRACE(PROCESSOR);                                                                    \
        double_text(text, len, name);                                                        \
        return double_status();                                                              \
    }
SPELLS(amdsmi_get_gpu_compute_partition, "CPX")
SPELLS(amdsmi_get_gpu_memory_partition, "NPS4")

#define IDENTIFIES(function, name)                                                                \
    amdsmi_status_t function(amdsmi_processor_handle processor, unsigned *length, char *text) { \
        TRACE(PROCESSOR);                                                                         \
        double_require(*length >= 38, "room for an identifier");                                  \
        double_text(text, *length, name);                                                         \
        *length = double_behaviour("counts") ? 1000000 : 38;                                           \
        return double_status();                                                                   \
    }
IDENTIFIES(amdsmi_get_gpu_device_uuid, "uuid")

#define LISTS(function, type)                                                                     \
    amdsmi_status_t function(amdsmi_processor_handle processor, uint32_t *count, type *items) { \
        TRACE(PROCESSOR);                                                                         \
        return LIST(items, count, type);                                                          \
    }
LISTS(amdsmi_get_gpu_memory_reserved_pages, amdsmi_retired_page_record_t)
LISTS(amdsmi_get_gpu_od_volt_curve_regions, amdsmi_freq_volt_region_t)
LISTS(amdsmi_get_gpu_process_list, amdsmi_proc_info_t)

/* As in the real library, the capacity is ignored. */
amdsmi_status_t amdsmi_get_gpu_bad_page_info(
    amdsmi_processor_handle processor, uint32_t *count, amdsmi_retired_page_record_t *items) {
    TRACE(PROCESSOR);
    *count = UINT32_MAX;
    return LIST(items, count, amdsmi_retired_page_record_t);
}

amdsmi_status_t amdsmi_get_gpu_compute_process_info(amdsmi_process_info_t *items, uint32_t *count) {
    TRACE(NOTHING);
    return LIST(items, count, amdsmi_process_info_t);
}

amdsmi_status_t amdsmi_get_gpu_compute_process_gpus(uint32_t pid, uint32_t *items, uint32_t *count) {
    TRACE(double_argument("pid", pid));
    double_require(items && *count, "a buffer, as the real library does");
    return LIST(items, count, index);
}

amdsmi_status_t amdsmi_get_utilization_count(
    amdsmi_processor_handle processor, amdsmi_utilization_counter_t counters[], uint32_t count, uint64_t *timestamp) {
    double_enter(__func__), PROCESSOR;
    for (uint32_t i = 0; i < count; i++) {
        amdsmi_utilization_counter_type_t type = counters[i].type;
        double_enum_argument(double_amdsmi_utilization_counter_type_t, type);
        double_fill_amdsmi_utilization_counter_t(&counters[i]);
        counters[i].type = type;
    }
    double_leave();
    *timestamp = double_number("timestamp", 0);
    return double_status();
}

/* The caller frees it. As in the real library, an entry has this size whatever the header says. */
static amdsmi_status_t allocate(amdsmi_name_value_t **table, uint32_t *count) {
    if (double_status()) return double_status();
    struct { char name[64]; uint64_t value; } *entries = double_behaviour("null") ? NULL : calloc(2, sizeof *entries);
    for (int i = 0; entries && i < 2; i++)
        double_text(entries[i].name, 64, "name"), entries[i].value = double_number("value", 0);
    *table = (amdsmi_name_value_t *)entries;
    *count = double_behaviour("huge-count") ? UINT32_MAX : 2;
    return OK;
}

amdsmi_status_t amdsmi_get_gpu_pm_metrics_info(
    amdsmi_processor_handle processor, amdsmi_name_value_t **table, uint32_t *count) {
    TRACE(PROCESSOR);
    return allocate(table, count);
}

amdsmi_status_t amdsmi_get_gpu_reg_table_info(
    amdsmi_processor_handle processor, amdsmi_reg_type_t type, amdsmi_name_value_t **table, uint32_t *count) {
    TRACE(PROCESSOR, double_enum_argument(double_amdsmi_reg_type_t, type));
    return allocate(table, count);
}

/* As in the real library, the entries are shorter than the header's in these releases. */
#if RELEASE == 70 || RELEASE == 79 || RELEASE == 71 || RELEASE == 72
#define LISTS_POLICIES(function)                                                                 \
    amdsmi_status_t function(amdsmi_processor_handle processor, amdsmi_dpm_policy_t *policy) { \
        TRACE(PROCESSOR);                                                                        \
        struct { uint32_t id; char text[32]; } *entries = (void *)policy->policies;              \
        policy->num_supported = double_number("num_supported", 0);                               \
        policy->current = double_number("current", 0);                                           \
        for (int i = 0; i < 3; i++) {                                                            \
            entries[i].id = double_number("policy_id", 0);                                       \
            double_text(entries[i].text, 32, "policy_description");                              \
        }                                                                                        \
        return double_status();                                                                  \
    }
LISTS_POLICIES(amdsmi_get_soc_pstate)
LISTS_POLICIES(amdsmi_get_xgmi_plpd)
#endif

#ifdef HAS_amdsmi_get_supported_power_cap
amdsmi_status_t amdsmi_get_supported_power_cap(
    amdsmi_processor_handle processor, uint32_t *count, uint32_t *sensors, amdsmi_power_cap_type_t *kinds) {
    TRACE(PROCESSOR);
    *count = double_behaviour("counts") ? 1000000 : 2;
    sensors[0] = 0, sensors[1] = 1;
    kinds[0] = AMDSMI_POWER_CAP_TYPE_PPT0, kinds[1] = AMDSMI_POWER_CAP_TYPE_PPT1;
    return double_status();
}
#endif

#ifdef HAS_amdsmi_get_gpu_device_cuid
IDENTIFIES(amdsmi_get_gpu_device_cuid, "cuid")
#endif

#define COUNTS_ON_A_PORT(function)                                                                \
    amdsmi_status_t function(                                                                     \
        amdsmi_processor_handle processor, uint32_t port, uint32_t *count, amdsmi_nic_stat_t *items) { \
        TRACE(PROCESSOR, double_argument("port", port));                                          \
        return LIST(items, count, amdsmi_nic_stat_t);                                             \
    }
#ifdef HAS_amdsmi_get_nic_port_statistics
COUNTS_ON_A_PORT(amdsmi_get_nic_port_statistics)
COUNTS_ON_A_PORT(amdsmi_get_nic_vendor_statistics)
#endif
#ifdef HAS_amdsmi_get_nic_rdma_port_statistics
COUNTS_ON_A_PORT(amdsmi_get_nic_rdma_port_statistics)
#endif

#ifdef HAS_amdsmi_get_gpu_process_list_by_pid
amdsmi_status_t amdsmi_get_gpu_process_list_by_pid(
    amdsmi_processor_handle *gpus, uint32_t length, amdsmi_proc_info_by_pid_t *items, uint32_t *count) {
    double_enter(__func__);
    for (uint32_t i = 0; i < length; i++) double_handle_argument("amdsmi_processor_handle", gpus[i]);
    double_leave();
    return LIST(items, count, amdsmi_proc_info_by_pid_t);
}
#endif

/* The setter takes pointers in the releases that have the getter. */

/* The CPU functions that read through a pointer, or whose answer the crate checks. */
#include "shared.h"

#define LINK double_argument("direction", link.bw_type), double_require(!strcmp(link.link_name, "G1"), "link G1")

amdsmi_status_t amdsmi_get_processor_info(amdsmi_processor_handle processor, size_t len, char *name) {
    TRACE(PROCESSOR);
    if (processor == double_cpu || processor == double_core)
        snprintf(name, len, "0");
    else
        double_text(name, len, "name");
    return double_status();
}

amdsmi_status_t amdsmi_get_cpu_hsmp_proto_ver(amdsmi_processor_handle processor, uint32_t *protocol) {
    TRACE(PROCESSOR);
    *protocol = 6;
    return double_status();
}

/* It gives a cause for each of the 16 bits that the firmware has for them. */
amdsmi_status_t amdsmi_get_cpu_socket_current_active_freq_limit(
    amdsmi_processor_handle processor, uint16_t *megahertz, char **causes) {
    TRACE(PROCESSOR);
    *megahertz = 3100;
    for (int i = 0; i < 16; i++) causes[i] = "cause";
    return double_status();
}

amdsmi_status_t amdsmi_get_cpu_current_io_bandwidth(
    amdsmi_processor_handle processor, amdsmi_link_id_bw_type_t link, uint32_t *traffic) {
    TRACE(PROCESSOR, LINK);
    *traffic = 1200;
    return double_status();
}

amdsmi_status_t amdsmi_get_cpu_current_xgmi_bw(
    amdsmi_processor_handle processor, amdsmi_link_id_bw_type_t link, uint32_t *traffic) {
    TRACE(PROCESSOR, LINK);
    *traffic = 3400;
    return double_status();
}

#ifdef HAS_amdsmi_get_cpu_pwr_efficiency_mode
amdsmi_status_t amdsmi_set_cpu_pwr_efficiency_mode(
    amdsmi_processor_handle processor, uint8_t mode, uint32_t *utilization, uint32_t *limit) {
    TRACE(PROCESSOR, double_argument("mode", mode), double_argument("utilization", *utilization),
          double_argument("limit", *limit));
    return double_status();
}

amdsmi_status_t amdsmi_set_cpu_rail_isofreq_policy(amdsmi_processor_handle processor, bool *is_shared) {
    TRACE(PROCESSOR, double_argument("is_shared", *is_shared));
    return double_status();
}

amdsmi_status_t amdsmi_set_cpu_dfc_ctrl(amdsmi_processor_handle processor, uint8_t *is_enabled) {
    TRACE(PROCESSOR, double_argument("is_enabled", *is_enabled));
    return double_status();
}

amdsmi_status_t amdsmi_get_cpu_enabled_commands(
    amdsmi_processor_handle processor, bool *reading, uint32_t *first, uint32_t *second, uint32_t *third) {
    TRACE(PROCESSOR, double_argument("reading", *reading));
    *first = 1, *second = 2, *third = 3;
    return double_status();
}

amdsmi_status_t amdsmi_get_cpu_svi3_vr_controller_temp(
    amdsmi_processor_handle processor, uint32_t *is_chosen, uint32_t *rail, uint32_t *celsius) {
    TRACE(PROCESSOR, double_argument("is_chosen", *is_chosen), double_argument("rail", *rail));
    if (!*is_chosen) *rail = 4;
    *celsius = 50 + *rail;
    return double_status();
}
#endif

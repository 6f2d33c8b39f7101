/* The faults of AMD's builds of 6.2 to 6.4, which no package has a real library of. */
#include "shared.h"

#ifdef QUIRKS
/* A direct link has no weight. */
amdsmi_status_t amdsmi_topo_get_link_weight(amdsmi_processor_handle from, amdsmi_processor_handle to, uint64_t *weight) {
    *weight = 0;
    return OK;
}

amdsmi_status_t amdsmi_get_gpu_asic_info(amdsmi_processor_handle processor, amdsmi_asic_info_t *info) {
    info->device_id = 0x744c, info->subvendor_id = 0x1002;
    info->oam_id = RELEASE == 62 ? 0 : UINT32_MAX;
    return OK;
}

/* The range leaves out the level in use. */
amdsmi_status_t amdsmi_get_clock_info(amdsmi_processor_handle processor, amdsmi_clk_type_t clock, amdsmi_clk_info_t *info) {
    info->clk = 510, info->min_clk = info->max_clk = 2475;
    return OK;
}

amdsmi_status_t amdsmi_get_clk_freq(amdsmi_processor_handle processor, amdsmi_clk_type_t clock, amdsmi_frequencies_t *levels) {
    levels->num_supported = 2;
    levels->frequency[0] = 510000000, levels->frequency[1] = 2475000000;
    return OK;
}

/* With no render node, the total counts no block. */
amdsmi_status_t amdsmi_get_gpu_total_ecc_count(amdsmi_processor_handle processor, amdsmi_error_count_t *count) {
    return OK;
}

amdsmi_status_t amdsmi_get_gpu_ras_block_features_enabled(
    amdsmi_processor_handle processor, amdsmi_gpu_block_t block, amdsmi_ras_err_state_t *state) {
    return AMDSMI_STATUS_NOT_SUPPORTED;
}

#if RELEASE != 62
amdsmi_status_t amdsmi_get_violation_status(amdsmi_processor_handle processor, amdsmi_violation_status_t *sample) {
    sample->violation_timestamp = RELEASE == 63 ? 100 : 7770008880;
    return OK;
}

/* Only the identifier of this partition is written. */
amdsmi_status_t amdsmi_get_gpu_accelerator_partition_profile(
    amdsmi_processor_handle processor, amdsmi_accelerator_partition_profile_t *profile, uint32_t *identifiers) {
    *identifiers = 1;
    return OK;
}
#endif
#endif

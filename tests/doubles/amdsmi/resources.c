/* Counters, events, error records and fabric telemetry. */
#include "shared.h"

amdsmi_status_t amdsmi_get_gpu_available_counters(
    amdsmi_processor_handle processor, amdsmi_event_group_t group, uint32_t *available) {
    TRACE(PROCESSOR, double_enum_argument(double_amdsmi_event_group_t, group));
    if (!available) return AMDSMI_STATUS_INVAL;
    *available = double_number("available", 0);
    return double_status();
}

amdsmi_status_t amdsmi_gpu_create_counter(
    amdsmi_processor_handle processor, amdsmi_event_type_t event, amdsmi_event_handle_t *counter) {
    TRACE(PROCESSOR, double_enum_argument(double_amdsmi_event_type_t, event));
    *counter = (uintptr_t)calloc(1, sizeof(bool));
    double_open++;
    return OK;
}

amdsmi_status_t amdsmi_gpu_control_counter(
    amdsmi_event_handle_t counter, amdsmi_counter_command_t command, void *unused) {
    TRACE(double_enum_argument(double_amdsmi_counter_command_t, command));
    *(bool *)counter = command == AMDSMI_CNTR_CMD_START;
    return double_status();
}

amdsmi_status_t amdsmi_gpu_read_counter(amdsmi_event_handle_t counter, amdsmi_counter_value_t *value) {
    TRACE(NOTHING);
    double_require(*(bool *)counter, "a started counter");
    double_result(value, sizeof *value, true);
    double_fill_amdsmi_counter_value_t(value);
    return double_status();
}

amdsmi_status_t amdsmi_gpu_destroy_counter(amdsmi_event_handle_t counter) {
    TRACE(NOTHING);
    free((void *)counter);
    double_open--;
    return OK;
}

static amdsmi_processor_handle watched;

amdsmi_status_t amdsmi_init_gpu_event_notification(amdsmi_processor_handle processor) {
    TRACE(PROCESSOR);
    watched = processor;
    double_open++;
    return OK;
}

amdsmi_status_t amdsmi_get_gpu_event_notification(
    int timeout_ms, uint32_t *count, amdsmi_evt_notification_data_t *event) {
    TRACE(double_argument("timeout_ms", timeout_ms));
    double_require(watched && *count == 1, "a watch, and room for one event");
    if (timeout_ms == 0) return AMDSMI_STATUS_NO_DATA;
    double_result(event, sizeof *event, true);
    double_fill_amdsmi_evt_notification_data_t(event);
    event->processor_handle = double_behaviour("null") ? NULL : watched;
    if (double_behaviour("counts")) *count = 1000000;
    return double_status();
}

amdsmi_status_t amdsmi_stop_gpu_event_notification(amdsmi_processor_handle processor) {
    TRACE(PROCESSOR);
    if (processor == watched) watched = NULL;
    double_open--;
    return OK;
}

#ifdef HAS_amdsmi_get_gpu_cper_entries
/* Two pages of one record, which are fatal and corrected. */
amdsmi_status_t amdsmi_get_gpu_cper_entries(
    amdsmi_processor_handle processor, uint32_t mask, char *data, uint64_t *size,
    amdsmi_cper_hdr_t **headers, uint64_t *count, uint64_t *cursor) {
    TRACE(PROCESSOR, double_argument("mask", mask), double_argument("cursor", *cursor));
    double_require(*size >= 1000 && *count, "room for a record");
    amdsmi_cper_hdr_t *header = (amdsmi_cper_hdr_t *)(data + 3);
    header->record_length = double_behaviour("numbers") ? UINT32_MAX : 200 + *cursor;
    header->error_severity = *cursor ? AMDSMI_CPER_SEV_NON_FATAL_CORRECTED : AMDSMI_CPER_SEV_FATAL;
    headers[0] = double_behaviour("null") ? NULL : header;
    *count = double_behaviour("counts") ? UINT64_MAX : 1;
    return ++*cursor < 2 || double_behaviour("endless") ? AMDSMI_STATUS_MORE_DATA : double_status();
}
#endif

#ifdef HAS_amdsmi_get_afids_from_cper
amdsmi_status_t amdsmi_get_afids_from_cper(char *record, uint32_t size, uint64_t *ids, uint32_t *count) {
    TRACE(double_argument("size", size));
    double_require(((amdsmi_cper_hdr_t *)record)->record_length == size && *count, "a whole record");
    ids[0] = (unsigned char)record[size - 1] + size, *count = 1;
    return double_status();
}
#endif

#ifdef HAS_amdsmi_alloc_fabric_telemetry
struct tree {
    amdsmi_fabric_telemetry_t root;
    amdsmi_fabric_telemetry_dataset_t dataset;
    amdsmi_fabric_telemetry_instance_t instance;
    amdsmi_fabric_telemetry_item_t items[2];
};

amdsmi_status_t amdsmi_alloc_fabric_telemetry(
    amdsmi_processor_handle processor, uint32_t mask, amdsmi_fabric_telemetry_t **root) {
    TRACE(PROCESSOR, double_argument("mask", mask));
    *root = double_behaviour("null") ? NULL : calloc(1, sizeof(struct tree));
    double_open += !!*root;
    return OK;
}

amdsmi_status_t amdsmi_get_fabric_telemetry_data(amdsmi_processor_handle processor, amdsmi_fabric_telemetry_t *root) {
    TRACE(PROCESSOR);
    struct tree *tree = (struct tree *)root;
    root->datasets[1] = &tree->dataset;
    double_fill_amdsmi_fabric_telemetry_dataset_t(&tree->dataset);
    double_fill_amdsmi_fabric_telemetry_instance_t(&tree->instance);
    for (int i = 0; i < 2; i++) double_fill_amdsmi_fabric_telemetry_item_t(&tree->items[i]);
    tree->dataset.instances = &tree->instance, tree->dataset.instance_count = 1;
    tree->instance.items = tree->items, tree->instance.item_count = double_behaviour("counts") ? 1000000 : 2;
    return double_status();
}

amdsmi_status_t amdsmi_free_fabric_telemetry(amdsmi_processor_handle processor, amdsmi_fabric_telemetry_t *root) {
    TRACE(PROCESSOR);
    double_open--;
    free(root);
    return OK;
}
#endif

#if AMDSMI_LIB_VERSION_MAJOR >= 27
amdsmi_status_t amdsmi_fabric_telem_id_to_string(uint64_t id, const char **name) {
    TRACE(double_argument("id", id));
    *name = double_behaviour("null") ? NULL : "a counter";
    return double_status();
}
#endif

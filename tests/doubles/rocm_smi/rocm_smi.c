/* The functions of rocm_smi that need more than a pattern. Handles are on the heap, so that
 * valgrind sees one that is leaked or used after its end. */
#include "release.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define OK RSMI_STATUS_SUCCESS
#define DEVICE double_argument("dv_ind", dv_ind)

static int sessions, open_handles;
static bool is_watched[2];

rsmi_status_t rsmi_init(uint64_t flags) {
    TRACE(double_argument("flags", flags));
    double_require(sessions == 0, "no second init");
    if (double_behaviour("no-driver")) return RSMI_STATUS_INIT_ERROR;
    sessions++;
    return OK;
}

rsmi_status_t rsmi_shut_down(void) {
    TRACE(NOTHING);
    double_require(sessions-- == 1, "an init before");
    double_require(!open_handles && !is_watched[0] && !is_watched[1], "no handle or watch left");
    return OK;
}

rsmi_status_t rsmi_num_monitor_devices(uint32_t *count) {
    TRACE(NOTHING);
    *count = double_behaviour("devices") ? UINT32_MAX : 2 * sessions;
    return OK;
}

rsmi_status_t rsmi_version_get(rsmi_version_t *version) {
    TRACE(NOTHING);
    double_result(version, sizeof *version, true);
    *version = (rsmi_version_t){VERSION, 0, double_behaviour("null") ? NULL : "double"};
    return OK;
}

rsmi_status_t rsmi_status_string(rsmi_status_t status, const char **text) {
    TRACE(NOTHING);
    *text = double_behaviour("null") ? NULL : "the double's message";
    return OK;
}

#ifdef MANGLED_SKU
rsmi_status_t mangled_sku(uint32_t dv_ind, uint16_t *sku) __asm__("_Z16rsmi_dev_sku_getjPt");
rsmi_status_t mangled_sku(uint32_t dv_ind, uint16_t *sku) {
    double_enter("rsmi_dev_sku_get"), DEVICE, double_leave();
    *sku = double_number("sku", 0);
    return double_status();
}
#endif

#ifdef HAS_rsmi_dev_target_graphics_version_get
rsmi_status_t rsmi_dev_target_graphics_version_get(uint32_t dv_ind, uint64_t *version) {
    TRACE(DEVICE);
    *version = double_behaviour("numbers") ? UINT64_MAX - 1 : 0x90a;
    return double_status();
}
#endif

#define SPELLS(function, name)                                            \
    rsmi_status_t function(uint32_t dv_ind, char *text, uint32_t len) { \
        TRACE(DEVICE);                                                    \
        double_text(text, len, name);                                     \
        return double_status();                                           \
    }
#ifdef HAS_rsmi_dev_compute_partition_get
SPELLS(rsmi_dev_compute_partition_get, "CPX")
#endif
#ifdef HAS_rsmi_dev_nps_mode_get
SPELLS(rsmi_dev_nps_mode_get, "NPS4")
#endif
#ifdef HAS_rsmi_dev_memory_partition_get
SPELLS(rsmi_dev_memory_partition_get, "NPS4")
#endif

/* As in the real library, a call holds its device's lock, and counting packets is slow: on the first
 * device, it goes on until the second one has been read 100 times. */
static pthread_mutex_t device_locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static atomic_int second_device_reads;

rsmi_status_t rsmi_dev_pci_throughput_get(
    uint32_t dv_ind, uint64_t *sent, uint64_t *received, uint64_t *max_pkt_sz) {
    TRACE(DEVICE);
    pthread_mutex_lock(&device_locks[dv_ind]);
    for (int waited = 0; dv_ind == 0 && second_device_reads < 100; waited++) {
        double_require(waited < 60000, "calls for the second device to go on");
        usleep(1000);
    }
    pthread_mutex_unlock(&device_locks[dv_ind]);
    *sent = double_number("sent", 0), *received = double_number("received", 0);
    *max_pkt_sz = double_number("max_pkt_sz", 0);
    return double_status();
}

rsmi_status_t rsmi_dev_busy_percent_get(uint32_t dv_ind, uint32_t *percent) {
    TRACE(DEVICE);
    pthread_mutex_lock(&device_locks[dv_ind]);
    second_device_reads += dv_ind;
    pthread_mutex_unlock(&device_locks[dv_ind]);
    *percent = double_number("busy_percent", 0);
    return double_status();
}

/* Longer than the first buffer that is tried. */
rsmi_status_t rsmi_dev_vbios_version_get(uint32_t dv_ind, char *text, uint32_t len) {
    TRACE(DEVICE);
    double_text(text, len, "vbios");
    return len < 5000 ? RSMI_STATUS_INSUFFICIENT_SIZE : double_status();
}

#define LIST(...) (DOUBLE_LIST(__VA_ARGS__) ? double_status() : RSMI_STATUS_INSUFFICIENT_SIZE)

rsmi_status_t rsmi_compute_process_info_get(rsmi_process_info_t *items, uint32_t *count) {
    TRACE(NOTHING);
    return LIST(items, count, rsmi_process_info_t);
}

rsmi_status_t rsmi_compute_process_gpus_get(uint32_t pid, uint32_t *items, uint32_t *count) {
    TRACE(double_argument("pid", pid));
    return LIST(items, count, index);
}

rsmi_status_t rsmi_dev_memory_reserved_pages_get(
    uint32_t dv_ind, uint32_t *count, rsmi_retired_page_record_t *items) {
    TRACE(DEVICE);
    return LIST(items, count, rsmi_retired_page_record_t);
}

rsmi_status_t rsmi_dev_od_volt_curve_regions_get(
    uint32_t dv_ind, uint32_t *count, rsmi_freq_volt_region_t *items) {
    TRACE(DEVICE);
    double_require(items && *count, "a buffer");
    return LIST(items, count, rsmi_freq_volt_region_t);
}

rsmi_status_t rsmi_utilization_count_get(
    uint32_t dv_ind, rsmi_utilization_counter_t counters[], uint32_t count, uint64_t *timestamp) {
    double_enter(__func__), DEVICE;
    for (uint32_t i = 0; i < count; i++) {
        double_enum_argument(double_RSMI_UTILIZATION_COUNTER_TYPE, counters[i].type);
        counters[i].value = double_number("value", i);
    }
    double_leave();
    *timestamp = double_number("timestamp", 0);
    return double_status();
}

rsmi_status_t rsmi_counter_available_counters_get(
    uint32_t dv_ind, rsmi_event_group_t group, uint32_t *available) {
    TRACE(DEVICE, double_enum_argument(double_rsmi_event_group_t, group));
    if (!available) return RSMI_STATUS_INVALID_ARGS;
    *available = double_number("available", 0);
    return double_status();
}

static void *open_handle(size_t size) {
    open_handles++;
    return calloc(1, size);
}

static void close_handle(void *handle) {
    double_require(sessions, "a session");
    open_handles--;
    free(handle);
}

rsmi_status_t rsmi_dev_counter_create(
    uint32_t dv_ind, rsmi_event_type_t event, rsmi_event_handle_t *handle) {
    TRACE(DEVICE, double_enum_argument(double_rsmi_event_type_t, event));
    *handle = (uintptr_t)open_handle(sizeof(bool));
    return OK;
}

rsmi_status_t rsmi_counter_control(
    rsmi_event_handle_t handle, rsmi_counter_command_t command, void *unused) {
    TRACE(double_enum_argument(double_rsmi_counter_command_t, command));
    *(bool *)handle = command == RSMI_CNTR_CMD_START;
    return double_status();
}

rsmi_status_t rsmi_counter_read(rsmi_event_handle_t handle, rsmi_counter_value_t *value) {
    TRACE(NOTHING);
    double_require(sessions && *(bool *)handle, "a started counter");
    double_result(value, sizeof *value, true);
    double_fill_rsmi_counter_value_t(value);
    return double_status();
}

rsmi_status_t rsmi_dev_counter_destroy(rsmi_event_handle_t handle) {
    TRACE(NOTHING);
    close_handle((void *)handle);
    return OK;
}

/* The support table. A list of nodes ends in one with no `is_node`. */
struct node {
    bool is_node;
    const char *name;
    uint64_t id;
    const struct node *children;
};
#define NODES(...) (const struct node[]){__VA_ARGS__, {false}}
static const struct node *table = NODES(
    {true, "rsmi_dev_id_get"},
    {true, "rsmi_dev_firmware_version_get", 0, NODES({true, NULL, RSMI_FW_BLOCK_SMC})},
    {true, "rsmi_dev_fan_rpms_get", 0, NODES({true, NULL, RSMI_DEFAULT_VARIANT, NODES({true}, {true, NULL, 1})})},
    {true, "rsmi_dev_temp_metric_get", 0,
     NODES({true, NULL, RSMI_TEMP_CRITICAL, NODES({true, NULL, RSMI_TEMP_TYPE_MEMORY})})});

struct rsmi_func_id_iter_handle {
    const struct node *at;
};

static rsmi_status_t open_iterator(const struct node *first, rsmi_func_id_iter_handle_t *handle) {
    /* As in the real library, the result is no handle after this status. */
    *handle = first ? open_handle(sizeof **handle) : (void *)8;
    if (!first) return RSMI_STATUS_NO_DATA;
    (*handle)->at = first;
    return OK;
}

rsmi_status_t rsmi_dev_supported_func_iterator_open(
    uint32_t dv_ind, rsmi_func_id_iter_handle_t *handle) {
    TRACE(DEVICE);
    return open_iterator(table, handle);
}

rsmi_status_t rsmi_dev_supported_variant_iterator_open(
    rsmi_func_id_iter_handle_t parent, rsmi_func_id_iter_handle_t *handle) {
    TRACE(NOTHING);
    return open_iterator(parent->at->children, handle);
}

rsmi_status_t rsmi_func_iter_next(rsmi_func_id_iter_handle_t handle) {
    TRACE(NOTHING);
    double_require(handle->at->is_node, "no use past the end");
    if (double_behaviour("endless")) return OK;
    return (++handle->at)->is_node ? OK : RSMI_STATUS_NO_DATA;
}

rsmi_status_t rsmi_func_iter_value_get(rsmi_func_id_iter_handle_t handle, rsmi_func_id_value_t *value) {
    TRACE(NOTHING);
    double_require(handle->at->is_node, "no use past the end");
    double_result(value, sizeof *value, true);
    if (handle->at->name)
        value->name = double_behaviour("null") ? NULL : handle->at->name;
    else
        value->id = double_behaviour("enums") ? 0x7777 : handle->at->id;
    return double_status();
}

rsmi_status_t rsmi_dev_supported_func_iterator_close(rsmi_func_id_iter_handle_t *handle) {
    TRACE(NOTHING);
    close_handle(*handle);
    *handle = NULL;
    return OK;
}

rsmi_status_t rsmi_event_notification_init(uint32_t dv_ind) {
    TRACE(DEVICE);
    double_require(!is_watched[dv_ind], "one subscription a device");
    is_watched[dv_ind] = true;
    return OK;
}

rsmi_status_t rsmi_event_notification_get(
    int timeout_ms, uint32_t *count, rsmi_evt_notification_data_t *items) {
    TRACE(double_argument("timeout_ms", timeout_ms));
    double_require(items && *count && (is_watched[0] || is_watched[1]), "a buffer and a watch");
    if (timeout_ms == 0) return RSMI_STATUS_NO_DATA;
    return LIST(items, count, rsmi_evt_notification_data_t);
}

rsmi_status_t rsmi_event_notification_stop(uint32_t dv_ind) {
    double_require(errno == 0, "a cleared errno, as the real library does");
    TRACE(DEVICE);
    double_require(is_watched[dv_ind], "a subscription");
    is_watched[dv_ind] = false;
    return OK;
}

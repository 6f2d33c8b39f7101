/* Sessions and handles. */
#include "shared.h"

#if !defined VERSION && defined AMDSMI_LIB_VERSION_YEAR
#define VERSION AMDSMI_LIB_VERSION_YEAR, AMDSMI_LIB_VERSION_MAJOR, AMDSMI_LIB_VERSION_MINOR, AMDSMI_LIB_VERSION_RELEASE
#elif !defined VERSION
#define VERSION AMDSMI_LIB_VERSION_MAJOR, AMDSMI_LIB_VERSION_MINOR, AMDSMI_LIB_VERSION_RELEASE
#endif

#if RELEASE == 713 || RELEASE == 714 || RELEASE == 100 || RELEASE == 101
#define KIND amdsmi_processor_type_t
#define KINDS double_amdsmi_processor_type_t
#else
#define KIND processor_type_t
#define KINDS double_processor_type_t
#endif
enum { GPU = 1, CPU = 2, CORE = 5 };

struct double_handle *double_gpus[2], *double_cpu, *double_core;
int double_open;
static struct double_handle *sockets[2], *node;

static struct double_handle *new_handle(const char *type, const char *name) {
    struct double_handle *handle = malloc(sizeof *handle);
    *handle = (struct double_handle){type, name};
    return handle;
}

amdsmi_status_t amdsmi_init(uint64_t flags) {
    TRACE(double_argument("flags", flags));
    double_require(!node, "no second init, which 6.1 does not count");
    if (double_behaviour("no-driver")) return AMDSMI_STATUS_DRIVER_NOT_LOADED;
    node = new_handle("amdsmi_node_handle", "node");
    double_cpu = new_handle("amdsmi_processor_handle", "cpu");
    double_core = new_handle("amdsmi_processor_handle", "core");
    for (int i = 0; i < 2; i++) {
        sockets[i] = new_handle("amdsmi_socket_handle", i ? "socket1" : "socket0");
        double_gpus[i] = new_handle("amdsmi_processor_handle", i ? "gpu1" : "gpu0");
    }
    return OK;
}

static void end(struct double_handle **handle) {
    (*handle)->type = "ended";
    free(*handle);
    *handle = NULL;
}

amdsmi_status_t amdsmi_shut_down(void) {
    TRACE(NOTHING);
    double_require(node && !double_open, "an init before, and nothing left open");
    end(&node), end(&double_cpu), end(&double_core);
    for (int i = 0; i < 2; i++) end(&sockets[i]), end(&double_gpus[i]);
    return OK;
}

amdsmi_status_t amdsmi_get_lib_version(amdsmi_version_t *version) {
    TRACE(NOTHING);
    if (!node && RELEASE <= 63) return AMDSMI_STATUS_NOT_INIT;
    double_result(version, sizeof *version, true);
    memcpy(version, (uint32_t[]){VERSION}, sizeof (uint32_t[]){VERSION});
    version->build = double_behaviour("null") ? NULL : "double";
    return OK;
}

amdsmi_status_t amdsmi_status_code_to_string(amdsmi_status_t status, const char **text) {
    TRACE(NOTHING);
    *text = double_behaviour("null") ? NULL : "the double's message";
    return OK;
}

/* As in the real library, a short array is filled with no complaint. */
static amdsmi_status_t handles(struct double_handle **all, uint32_t length, uint32_t *count, void **items) {
    if (!node) return AMDSMI_STATUS_NOT_INIT;
    if (!items || *count > length) *count = double_behaviour("devices") ? UINT32_MAX : length;
    for (uint32_t i = 0; items && i < *count && i < length; i++)
        items[i] = double_behaviour("null-handles") ? NULL : all[i];
    return OK;
}

amdsmi_status_t amdsmi_get_socket_handles(uint32_t *count, amdsmi_socket_handle *items) {
    TRACE(NOTHING);
    return handles(sockets, 2, count, items);
}

amdsmi_status_t amdsmi_get_processor_handles(
    amdsmi_socket_handle socket, uint32_t *count, amdsmi_processor_handle *items) {
    TRACE(SOCKET);
    struct double_handle *all[] = {double_gpus[socket == sockets[1]], double_cpu, double_core};
    return handles(all, socket == sockets[1] && !double_behaviour("enums") ? 3 : 1, count, items);
}

amdsmi_status_t amdsmi_get_processor_type(amdsmi_processor_handle processor, KIND *kind) {
    TRACE(PROCESSOR);
    *kind = double_behaviour("enums") ? 0x7777 : processor == double_cpu ? CPU : processor == double_core ? CORE : GPU;
    return double_status();
}

static uint64_t address(amdsmi_processor_handle processor) {
    uint64_t second = double_behaviour("two-domains") ? 0x10300 : double_behaviour("partitions") ? 0x301 : 0x1c40a;
    return double_behaviour("numbers") ? UINT64_MAX - 1 : processor == double_gpus[1] ? second : 0x300;
}

amdsmi_status_t amdsmi_get_gpu_device_bdf(amdsmi_processor_handle processor, amdsmi_bdf_t *bdf) {
    TRACE(PROCESSOR);
    double_result(bdf, sizeof *bdf, true);
    bdf->as_uint = address(processor);
    return double_status();
}

amdsmi_status_t amdsmi_get_gpu_bdf_id(amdsmi_processor_handle processor, uint64_t *id) {
    TRACE(PROCESSOR);
    *id = address(processor) >> 16 << 32 | (address(processor) & 0xffff);
    if (double_behaviour("numbers")) *id = UINT64_MAX - 1;
    return double_status();
}

amdsmi_status_t amdsmi_get_processor_handle_from_bdf(amdsmi_bdf_t bdf, amdsmi_processor_handle *processor) {
    TRACE(double_argument("bdf", bdf.as_uint));
    *processor = double_behaviour("null") ? NULL : double_gpus[bdf.as_uint == 0x1c40a];
    return double_status();
}

#ifdef HAS_amdsmi_get_link_topology_nearest
amdsmi_status_t amdsmi_get_link_topology_nearest(
    amdsmi_processor_handle processor, amdsmi_link_type_t link, amdsmi_topology_nearest_t *nearest) {
    TRACE(PROCESSOR, double_enum_argument(double_amdsmi_link_type_t, link));
    double_result(nearest, sizeof *nearest, true);
    nearest->count = double_behaviour("counts") ? 1000000 : 1;
    nearest->processor_list[0] = double_gpus[processor == double_gpus[0]];
#ifdef QUIRKS
    /* It counts more than it has room for. */
    nearest->count = 63;
    for (int i = 1; i < 32; i++) nearest->processor_list[i] = nearest->processor_list[0];
#endif
    return double_status();
}
#endif

#ifdef HAS_amdsmi_get_node_handle
amdsmi_status_t amdsmi_get_node_handle(amdsmi_processor_handle processor, amdsmi_node_handle *result) {
    TRACE(PROCESSOR);
    *result = double_behaviour("null") ? NULL : node;
    return double_status();
}
#endif

#ifdef HAS_amdsmi_get_nic_processor_handles
amdsmi_status_t amdsmi_get_nic_processor_handles(
    amdsmi_socket_handle socket, uint32_t *count, amdsmi_processor_handle *items) {
    TRACE(SOCKET);
    return handles(NULL, 0, count, items);
}
#endif

amdsmi_status_t amdsmi_get_processor_handles_by_type(
    amdsmi_socket_handle socket, KIND kind, amdsmi_processor_handle *items, uint32_t *count) {
    TRACE(SOCKET, double_enum_argument(KINDS, kind));
    if ((int)kind == CPU) return handles(&double_cpu, socket == sockets[1], count, items);
    if ((int)kind == CORE) return handles(&double_core, socket == sockets[1], count, items);
    return handles(&double_gpus[socket == sockets[1]], 1, count, items);
}

amdsmi_status_t amdsmi_get_processor_count_from_handles(
    amdsmi_processor_handle *items, uint32_t *count, uint32_t *cpus, uint32_t *cores, uint32_t *gpus) {
    double_enter(__func__);
    for (uint32_t i = 0; i < *count; i++) double_handle_argument("amdsmi_processor_handle", items[i]);
    double_leave();
    *cpus = 0, *cores = 1, *gpus = *count;
    return double_status();
}

/* Before 7.13 the real ones can abort, so they are left to the generated doubles, whose lists are useless. */
#ifdef HAS_amdsmi_get_cpu_dfc_ctrl
amdsmi_status_t amdsmi_get_cpu_handles(uint32_t *count, amdsmi_processor_handle *items) {
    TRACE(NOTHING);
    return handles(&double_cpu, 1, count, items);
}

amdsmi_status_t amdsmi_get_cpucore_handles(uint32_t *count, amdsmi_processor_handle *items) {
    TRACE(NOTHING);
    return handles(&double_core, 1, count, items);
}
#endif

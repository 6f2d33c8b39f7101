/* The GPUs, and the names of things. */
#include "engine.h"

static void path_of(char path[128], uint32_t gpu, const char *name) {
    bool is_sensor = !strncmp(name, "temp", 4) || !strncmp(name, "power1", 6);
    int length = sprintf(path, "/sys/class/drm/card%u/device/", gpu);
    if (is_sensor) length += sprintf(path + length, "hwmon/hwmon%u/", gpu);
    strcpy(path + length, name);
}

bool double_read_file(uint32_t gpu, const char *name, char *text, size_t size) {
    char path[128];
    path_of(path, gpu, name);
    FILE *file = fopen(path, "r");
    if (!file) return false;
    size_t length = fread(text, 1, size - 1, file);
    text[length ? length - 1 : 0] = 0;
    return !fclose(file);
}

void double_write_file(uint32_t gpu, const char *name, uint64_t number) {
    char path[128];
    path_of(path, gpu, name);
    FILE *file = fopen(path, "w");
    fprintf(file, "%llu\n", (unsigned long long)number);
    fclose(file);
}

/* The number after `label`, or -1. */
static int64_t read_after(uint32_t gpu, const char *name, const char *label) {
    char text[256];
    return double_read_file(gpu, name, text, sizeof text) ? atoll(strstr(text, label) + strlen(label)) : -1;
}

int64_t double_read_number(uint32_t gpu, const char *name) { return read_after(gpu, name, ""); }

uint32_t double_gpu_count(void) {
    char path[128];
    if (double_orders.has_one_gpu) return 1;
    for (uint32_t count = 0;; count++)
        if (path_of(path, count, "vendor"), access(path, F_OK)) return count;
}

static int64_t current_clock(uint32_t gpu, const char *name) {
    char text[256], *mark;
    if (!double_read_file(gpu, name, text, sizeof text) || !(mark = strchr(text, '*'))) return -1;
    while (*mark != ':') mark--;
    return atoll(mark + 1) * 1000000;
}

static int64_t errors(uint32_t gpu, const char *label) {
    static const char *const files[] = {"ras/umc_err_count", "ras/sdma_err_count", "ras/gfx_err_count"};
    int64_t total = 0, count;
    EACH(i, 3) if ((count = read_after(gpu, files[i], label)) > 0) total += count;
    return total;
}

/* AMD SMI's marks for "no value", which RDC passes on, or 0. */
static int64_t mark(uint32_t gpu, uint32_t field) {
    const struct double_name marks[] = {
        {"RDC_FI_GPU_UTIL", UINT16_MAX},
        {"RDC_FI_POWER_USAGE", UINT32_MAX * 1000000ull},
        {"RDC_FI_GPU_PARTITION_COUNT", UINT16_MAX},
        {"RDC_FI_OAM_ID", UINT32_MAX},
        {"RDC_HEALTH_PCIE_REPLAY_COUNT", UINT64_MAX},
        {"RDC_FI_GPU_MEMORY_MAX_BANDWIDTH", UINT64_MAX},
        {"RDC_FI_GPU_MEMORY_CUR_BANDWIDTH", UINT64_MAX / 100},
        {"RDC_FI_UUID", UINT64_MAX},
    };
    EACH(i, gpu == 1 && double_orders.lacks_sensors ? 8 : 0) if (double_is_named(field, marks[i].name)) return marks[i].value;
    return 0;
}

bool double_measure(uint32_t gpu, uint32_t field, rdc_field_value *sample) {
    int64_t number = -1;
    *sample = (rdc_field_value){field, 0, double_now() / 1000, field == 2 ? STRING : INTEGER};
    if (gpu == 1 && double_orders.gives_no_samples) return false;
    if ((sample->value.l_int = mark(gpu, field))) {
        if (double_is_named(field, "RDC_FI_UUID")) sample->type = STRING, strcpy(sample->value.str, "0xffffffffffffffff");
        return true;
    }
    switch (field) {
    case 550: case 3002: number = 3; break;
    case 1: number = double_gpu_count(); break;
    case 2: return double_read_file(gpu, "product_name", sample->value.str, sizeof sample->value.str);
    case 100: number = current_clock(gpu, "pp_dpm_sclk"); break;
    case 101: number = current_clock(gpu, "pp_dpm_mclk"); break;
    case 200: number = double_read_number(gpu, "temp3_input"); break;
    case 201: number = double_read_number(gpu, "temp1_input"); break;
    case 300: number = double_read_number(gpu, "power1_average"); break;
    case 400: number = double_read_number(gpu, "pcie_bw"); break;
    case 401: number = read_after(gpu, "pcie_bw", " "); break;
    case 500: number = double_read_number(gpu, "gpu_busy_percent"); break;
    case 501: number = double_read_number(gpu, "mem_info_vram_used"); break;
    case 502: number = double_read_number(gpu, "mem_info_vram_total"); break;
    case 600: number = errors(gpu, "ce: "); break;
    case 601: number = errors(gpu, "ue: "); break;
    case 602: number = RELEASE >= 62 ? read_after(gpu, "ras/sdma_err_count", "ce: ") : -1; break;
    }
    if (RELEASE >= 62 && field == 800) return sample->type = DOUBLE, sample->value.dbl = 12.5;
    sample->value.l_int = number;
    return number >= 0;
}

static const char *name_of(uint32_t field) {
    /* Up to 6.1 the header has profiler fields that the library's table lacks. */
    if (RELEASE <= 61 && field >= 700 && field <= 714) return NULL;
    for (const struct double_name *entry = double_rdc_field_t; entry->name; entry++)
        if (entry->value == field && !strstr(entry->name, "_FIRST")) return entry->name;
    return NULL;
}

bool double_is_field(uint32_t field) { return field && name_of(field); }

bool double_is_named(uint32_t field, const char *name) { return double_is_field(field) && !strcmp(name_of(field), name); }

const char *field_id_string(rdc_field_t field) {
    const char *name = name_of(field), *wild = (const char *)8;
    GOES_WRONG_UNLESS(name);
    return !name ? wild : field == 2000 ? "VM_PAGE_FAULT" : name + strlen("RDC_FI_");
}

/* EXTRA_NAME makes the fingerprint of a release that has no header. */
rdc_field_t get_field_id_from_name(const char *name) {
    DIES_UNLESS(name);
#ifdef EXTRA_NAME
    if (!strcmp(name, EXTRA_NAME)) return 10;
#endif
    for (const struct double_name *entry = double_rdc_field_t; entry->name; entry++)
        if (!strcmp(entry->name, name) && name_of(entry->value)) return entry->value;
    return 0;
}

const char *rdc_status_string(rdc_status_t status) {
    static const char *const texts[] = {
        "Success", "Not supported", "SMI error", "Fail to load module", "Invalid handler",
        "Invalid parameters", "Cannot find the value", "Conflict with current state", "RDC Client error",
        "The value already exists", "The max limit reached", "Not enough resources to complete operation",
        "Failed to access a file", "Data was requested, but none was found",
        "Insufficient permission to complete operation", RELEASE >= 70 ? "EEPROM is corrupted" : "Unknown"};
    return status < 16 ? texts[status] : status == RDC_ST_UNKNOWN_ERROR ? "Unknown error" : "Unknown";
}

const char *rdc_diagnostic_result_string(rdc_diag_result_t result) {
    static const char *const texts[] = {"Pass", "Skip", "Warn", "Fail"};
    return result < 4 ? texts[result] : "Unknown";
}

rdc_status_t rdc_device_get_all(rdc_handle_t p_rdc_handle, uint32_t list[RDC_MAX_NUM_DEVICES], uint32_t *count) {
    NEED(count, INVALID_HANDLER);
    ENTER;
    DIES_UNLESS(list);
    NEED(RELEASE < 70 || double_gpu_count(), UNKNOWN_ERROR);
    *count = double_gpu_count();
    EACH(gpu, *count) list[gpu] = gpu;
    return RDC_ST_OK;
}

rdc_status_t rdc_device_get_attributes(rdc_handle_t p_rdc_handle, uint32_t gpu, rdc_device_attributes_t *out) {
    NEED(out, INVALID_HANDLER);
    ENTER;
    if (double_read_file(gpu, "product_name", out->device_name, sizeof out->device_name)) return RDC_ST_OK;
    NEED(!is_remote, CLIENT_ERROR);
    memset(out->device_name, GARBAGE, sizeof out->device_name);
    return RELEASE >= 70 ? RDC_ST_UNKNOWN_ERROR : (rdc_status_t)2;
}

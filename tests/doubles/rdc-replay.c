/* `rdc-replay SCENARIO [remote]` makes the calls of `rdc-observed.tsv`, and prints a line for each row. */
#define _GNU_SOURCE
#include <dirent.h>
#include <pthread.h>
#include <rdc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ROW(...) (printf(__VA_ARGS__), puts(""))
#define S(call) ROW("%s", name(call))
/* The call is evaluated first, since the other arguments read what it wrote. */
#define AND(call, format, ...) (status = (call), ROW("%s " format, name(status), __VA_ARGS__))
#define SCENARIO(name) static void name(void)
#define FRESH(value) memset(&(value), 0xab, sizeof(value))
#define STATE(value) state(&(value), sizeof(value))
#define EACH(i, n) for (uint32_t i = 0; i < (n); i++)
#define SENSORS "/sys/class/drm/card0/device/hwmon/hwmon0/"
#define MANUAL RDC_OPERATION_MODE_MANUAL

static rdc_handle_t h;
static rdc_status_t status;
static bool is_remote;
static uint32_t g, f, id, count, ids[128];
static uint64_t next;
static rdc_field_value value;
static rdc_group_info_t info;
static rdc_field_group_info_t fields;
static rdc_diag_response_t response;
static char long_name[400];

static const char *name(rdc_status_t status) {
    static const char *const names[] = {"OK", "NOT_SUPPORTED", "SMI_ERROR", "FAIL_LOAD_MODULE", "INVALID_HANDLER",
        "BAD_PARAMETER", "NOT_FOUND", "CONFLICT", "CLIENT_ERROR", "ALREADY_EXIST", "MAX_LIMIT"};
    return status <= 10 ? names[status] : "UNKNOWN_ERROR";
}

static const char *state(const void *memory, size_t size) {
    const unsigned char *bytes = memory;
    bool is_uniform = !memcmp(bytes, bytes + 1, size - 1);
    return is_uniform && *bytes == 0xab ? "unwritten" : is_uniform && *bytes == 0xdd ? "garbage" : "written";
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

/* Rows that this release has no call for. */
static void skip(int rows) { while (rows--) ROW("-"); }
static void pause_for(double seconds) { usleep(seconds * 1e6); }
static void update(int times, double apart) { EACH(i, times) pause_for(apart), rdc_field_update_all(h, 1); }

static void begin(void) {
    rdc_init(0);
    is_remote ? rdc_connect("daemon.test:50051", &h, NULL, NULL, NULL) : rdc_start_embedded(MANUAL, &h);
}

/* A group of one GPU, or with -1 of all. */
static uint32_t gpus(int gpu) {
    rdc_group_gpu_create(h, gpu < 0 ? RDC_GROUP_DEFAULT : RDC_GROUP_EMPTY, "g", &id);
    if (gpu >= 0) rdc_group_gpu_add(h, id, gpu);
    return id;
}

static uint32_t field(rdc_field_t one) { return rdc_group_field_create(h, 1, &one, "f", &id), id; }
static void begin_with_groups(void) { begin(), g = gpus(-1), f = field(201); }
static rdc_status_t watch(uint32_t gpus, uint32_t fields) { return rdc_field_watch(h, gpus, fields, 1000, 60, 100); }

static void latest(uint32_t gpu, rdc_field_t field) {
    FRESH(value);
    if ((status = rdc_field_get_latest_value(h, gpu, field, &value))) S(status);
    else if (value.type == STRING) ROW("OK STRING \"%s\"", value.value.str);
    else ROW("OK INTEGER %lld", (long long)value.value.l_int);
}

static int samples(uint32_t gpu, rdc_field_t field) {
    int found = 0;
    for (next = 0; !rdc_field_get_value_since(h, gpu, field, next, &next, &value); found++)
        if (next <= value.ts) next = value.ts + 1;
    return found;
}

static const char *listed(const uint32_t *numbers, uint32_t length) {
    static char text[256];
    int used = sprintf(text, "[");
    EACH(i, length) used += sprintf(text + used, i ? ",%u" : "%u", numbers[i]);
    return strcat(text, "]");
}

static int threads(void) {
    int found = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) found++;
    return closedir(tasks), found;
}

#if RELEASE >= 70
#define DIAGNOSE(group, level, out) rdc_diagnostic_run(h, group, level, "", 0, out, NULL)
#define TEST(test, out) rdc_test_case_run(h, g, test, "", 0, out, NULL)
#else
#define DIAGNOSE(group, level, out) rdc_diagnostic_run(h, group, level, out)
#define TEST(test, out) rdc_test_case_run(h, g, test, out)
#endif

#include "rdc-replay-monitoring.h"
#include "rdc-replay-management.h"

int main(int argc, char **argv) {
#define RUN(scenario) if (!strcmp(argv[1], #scenario)) return scenario(), 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    memset(long_name, 'n', sizeof long_name - 1);
    is_remote = argc > 2;
    RUN(lifecycle) RUN(no_driver) RUN(no_gpu) RUN(no_librdc) RUN(no_client_lib) RUN(no_daemon) RUN(strings)
    RUN(devices) RUN(nulls) RUN(groups) RUN(utf8) RUN(field_groups) RUN(values) RUN(watches) RUN(since)
    RUN(since_stall) RUN(retention) RUN(automatic) RUN(destroy_watched) RUN(late_add) RUN(job) RUN(job_slot)
    RUN(job_overlap) RUN(many_gpus) RUN(diag) RUN(partial_tls) RUN(fatal_keep_samples) RUN(fatal_field_name)
    RUN(fatal_field_700) RUN(fatal_name_null) RUN(fatal_list_null) RUN(fatal_job_null)
#if RELEASE >= 70
    RUN(entity) RUN(policy) RUN(policy_late) RUN(health) RUN(topology) RUN(config) RUN(fatal_config_stop)
#endif
    return 2;
}

/* Handles, their threads and the back ends under them. */
#include "engine.h"

#include <dlfcn.h>
#include <time.h>

static struct engine *the_daemon;
static void *back_end;
static bool was_unloaded[2];
static _Atomic int live_handles[2], automatic_engines;

/* What the last connection was made with: "tls" or "plaintext". */
const char *rdc_double_security;

uint64_t double_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000ull + now.tv_nsec / 1000;
}

struct engine *double_lock(struct handle *handle) {
    bool its_back_end_is_loaded = !was_unloaded[handle->is_remote];
    DIES_UNLESS(its_back_end_is_loaded);
    while (handle->is_remote && double_orders.daemon_hangs) usleep(1000);
    if (handle->is_remote && double_orders.daemon_is_away) return NULL;
    if (handle->engine) pthread_mutex_lock(&handle->engine->lock);
    return handle->engine;
}

void double_unlock(struct engine **engine) {
    if (*engine) pthread_mutex_unlock(&(*engine)->lock);
}

/* Like the real library, it first closes the previous back end, even if that is in use. */
static bool open_back_end(bool is_remote) {
    if (back_end) dlclose(back_end);
    DIES_UNLESS(!(was_unloaded[0] && live_handles[0]) && !(was_unloaded[1] && live_handles[1]));
    back_end = dlopen(is_remote ? "librdc_client.so" : "librdc.so", RTLD_NOW);
    if (!back_end) return false;
    *(bool **)dlsym(back_end, "unloaded") = &was_unloaded[is_remote];
    was_unloaded[is_remote] = false;
    return true;
}

#define THREAD(name, pause, work)                              \
    static void *name(void *argument) {                        \
        struct engine *engine = argument;                      \
        for (; !engine->is_stopping; usleep(pause)) {          \
            pthread_mutex_lock(&engine->lock);                 \
            work;                                              \
            pthread_mutex_unlock(&engine->lock);               \
        }                                                      \
        return NULL;                                           \
    }
THREAD(idle, 20000, )
THREAD(sample, 1000, double_update(engine))
THREAD(police, 500, double_check_policies(engine))

static struct engine *start_engine(bool is_auto) {
    static const uint32_t job_fields[] = {501, 300, 100, 500, 400, 401, 402, 101, 201};
    struct engine *engine = calloc(1, sizeof *engine);
    struct group *fields = &engine->field_groups[0];
    *fields = (struct group){true, "JobStatsFields"};
    EACH(i, 9) if (double_is_field(job_fields[i])) fields->members[fields->count++] = job_fields[i];
    engine->is_auto = is_auto, engine->started = double_now();
    void *(*const works[])(void *) = {idle, RELEASE >= 64 ? police : NULL, is_auto ? sample : NULL, is_auto ? idle : NULL};
    EACH(i, 4) if (works[i]) pthread_create(&engine->threads[engine->thread_count++], NULL, works[i], engine);
    return engine;
}

static void free_records(struct engine *engine) {
    EACH(i, engine->series_count) free(engine->series[i].samples);
    EACH(i, 16) free(engine->jobs[i].id);
}

static void stop_engine(struct engine *engine) {
    engine->is_stopping = true;
    EACH(i, engine->thread_count) pthread_join(engine->threads[i], NULL);
    free_records(engine);
    free(engine);
}

/* Connections come back by themselves, and the new daemon numbers its groups from 1 again. */
void double_restart_daemon(void) {
    struct engine *engine = the_daemon;
    if (!engine) return;
    pthread_mutex_lock(&engine->lock);
    struct group job_fields = engine->field_groups[0];
    free_records(engine);
    memset(engine->gpu_groups, 0, (char *)(engine + 1) - (char *)engine->gpu_groups);
    engine->last_gpu_group = engine->last_field_group = engine->watch_count = engine->series_count = 0;
    engine->field_groups[0] = job_fields;
    pthread_mutex_unlock(&engine->lock);
}

/* The real one shuts AMD SMI down under the sampling threads. */
void double_at_exit(void) { GOES_WRONG_UNLESS(!automatic_engines); }

__attribute__((destructor)) static void stop_daemon(void) {
    if (the_daemon) stop_engine(the_daemon);
}

static rdc_status_t give_handle(rdc_handle_t *out, struct engine *engine, bool is_remote) {
    struct handle *handle = *out = calloc(1, sizeof *handle);
    handle->engine = engine, handle->is_remote = is_remote;
    live_handles[is_remote]++;
    return RDC_ST_OK;
}

rdc_status_t rdc_init(uint64_t flags) { return RDC_ST_OK; }

rdc_status_t rdc_shutdown(void) {
    DIES_UNLESS(!live_handles[0] && !live_handles[1]);
    if (back_end) dlclose(back_end);
    back_end = NULL;
    return RDC_ST_OK;
}

rdc_status_t rdc_start_embedded(rdc_operation_mode_t mode, rdc_handle_t *out) {
    NEED(out, FAIL_LOAD_MODULE);
    *out = NULL;
    NEED(open_back_end(false), FAIL_LOAD_MODULE);
    bool has_driver = !access("/sys/module/amdgpu", F_OK) && !access("/sys/class/kfd", F_OK);
    DIES_UNLESS(has_driver);
    static bool has_exit_handler;
    if (!has_exit_handler) has_exit_handler = !atexit(double_at_exit);
    bool is_auto = mode == RDC_OPERATION_MODE_AUTO;
    /* The AMD SMI of 6.2 has one buffer for all readings. */
    GOES_WRONG_UNLESS(RELEASE != 62 || !(automatic_engines || (is_auto && live_handles[0])));
    automatic_engines += is_auto;
    return give_handle(out, start_engine(is_auto), false);
}

rdc_status_t rdc_stop_embedded(rdc_handle_t p_rdc_handle) {
    struct handle *handle = p_rdc_handle;
    NEED(handle, INVALID_HANDLER);
    struct engine *engine = double_lock(handle);
    DIES_UNLESS(!handle->is_remote && !engine->is_corrupt);
    EACH(group, IDS) DIES_UNLESS(!double_is_configured(engine, group));
    double_unlock(&engine);
    if (engine->is_auto) usleep(1000000 - (double_now() - engine->started) % 1000000);
    automatic_engines -= engine->is_auto;
    stop_engine(engine);
    live_handles[0]--;
    free(handle);
    return RDC_ST_OK;
}

rdc_status_t rdc_connect(const char *address, rdc_handle_t *out, const char *root, const char *certificate, const char *key) {
    NEED(out && address, FAIL_LOAD_MODULE);
    *out = NULL;
    NEED(open_back_end(true), FAIL_LOAD_MODULE);
    GOES_WRONG_UNLESS(!root == !certificate && !root == !key);
    rdc_double_security = root && certificate && key ? "tls" : "plaintext";
    bool is_answered = !strcmp(address, DAEMON);
    if (is_answered && !the_daemon) the_daemon = start_engine(true);
    return give_handle(out, is_answered ? the_daemon : NULL, true);
}

rdc_status_t rdc_disconnect(rdc_handle_t p_rdc_handle) {
    struct handle *handle = p_rdc_handle;
    NEED(handle, INVALID_HANDLER);
    DIES_UNLESS(handle->is_remote);
    /* The thread of each registration goes on reading the connection. */
    EACH(group, IDS) GOES_WRONG_UNLESS(!handle->was_registered[group]);
    live_handles[1]--;
    free(handle);
    return RDC_ST_OK;
}

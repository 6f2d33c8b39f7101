/* Watches, and the samples that they take. */
#include "engine.h"

static struct watch *find_watch(struct engine *engine, uint32_t gpus, uint32_t fields) {
    EACH(i, engine->watch_count)
        if (engine->watches[i].gpu_group == gpus && engine->watches[i].field_group == fields) return &engine->watches[i];
    return NULL;
}

static struct series *find_series(struct engine *engine, uint32_t gpu, uint32_t field) {
    EACH(i, engine->series_count)
        if (engine->series[i].gpu == gpu && engine->series[i].field == field) return &engine->series[i];
    engine->series[engine->series_count] = (struct series){gpu, field};
    return &engine->series[engine->series_count++];
}

rdc_status_t double_watch(struct engine *engine, uint32_t gpu_group, uint32_t field_group, uint64_t period, double age, uint32_t samples) {
    FIND(gpus, gpu_groups, gpu_group);
    FIND(fields, field_groups, field_group);
    struct watch *watch = find_watch(engine, gpu_group, field_group);
    NEED(!watch || !watch->is_active, CONFLICT);
    GOES_WRONG_UNLESS(age > 0 && samples > 0);
    /* Each reading overruns the stack. */
    EACH(i, fields->count) GOES_WRONG_UNLESS(RELEASE >= 711 || !double_is_named(fields->members[i], "RDC_FI_GPU_PAGE_RETRIED"));
    if (!watch) watch = &engine->watches[engine->watch_count++];
    *watch = (struct watch){true, gpu_group, field_group, *gpus, *fields, period, age, samples};
    return RDC_ST_OK;
}

rdc_status_t double_unwatch(struct engine *engine, uint32_t gpus, uint32_t fields) {
    struct watch *watch = find_watch(engine, gpus, fields);
    NEED(watch, NOT_FOUND);
    for (struct watch *watch = engine->watches; watch < engine->watches + engine->watch_count; watch++)
        NEED(!watch->is_active || (engine->gpu_groups[watch->gpu_group].exists && engine->field_groups[watch->field_group].exists), NOT_FOUND);
    watch->is_active = false;
    return RDC_ST_OK;
}

static void take(struct engine *engine, struct series *series, uint64_t period) {
    rdc_field_value sample;
    /* So the first sample is due one period after 1970. */
    if (double_now() - series->sampled < period) return;
    series->sampled = double_now();
    /* AMD SMI builds objects at a field's first reading, and the exit destroys them. */
    static _Atomic bool was_read[4096];
    if (series->field < 4096 && !was_read[series->field]) was_read[series->field] = !atexit(double_at_exit);
    bool is_late = (series->field == 400 || series->field == 401) && series->attempts++ == 0;
    if (is_late || !double_measure(series->gpu, series->field, &sample)) return;
    series->samples = realloc(series->samples, (series->count + 1) * sizeof sample);
    series->samples[series->count++] = sample;
    double_account(engine, series->gpu, &sample);
}

static void trim(struct engine *engine, struct series *series, const struct watch *watch) {
    uint32_t gone = 0;
    if (watch->samples > INT32_MAX) {
        DIES_UNLESS(RELEASE >= 70 && double_behaviour("lenient"));
        engine->is_corrupt = true;
    }
    while (gone < series->count &&
           (series->count - gone > watch->samples || series->samples[gone].ts + watch->age * 1000 < double_now() / 1000))
        gone++;
    if (gone) memmove(series->samples, series->samples + gone, (series->count -= gone) * sizeof *series->samples);
}

void double_update(struct engine *engine) {
    bool is_time_to_trim = double_now() - engine->trimmed > 1000000;
    if (is_time_to_trim) engine->trimmed = double_now();
    for (struct watch *watch = engine->watches; watch < engine->watches + engine->watch_count; watch++)
        EACH(gpu, watch->is_active ? watch->gpus.count : 0) EACH(field, watch->fields.count) {
            struct series *series = find_series(engine, watch->gpus.members[gpu], watch->fields.members[field]);
            take(engine, series, watch->period);
            if (is_time_to_trim) trim(engine, series, watch);
        }
}

rdc_status_t rdc_field_watch(
    rdc_handle_t p_rdc_handle, rdc_gpu_group_t gpus, rdc_field_grp_t fields, uint64_t period, double age, uint32_t samples) {
    ENTER;
    return double_watch(engine, gpus, fields, period, age, samples);
}

rdc_status_t rdc_field_unwatch(rdc_handle_t p_rdc_handle, rdc_gpu_group_t gpus, rdc_field_grp_t fields) {
    ENTER;
    return double_unwatch(engine, gpus, fields);
}

rdc_status_t rdc_field_update_all(rdc_handle_t p_rdc_handle, uint32_t wait) {
    ENTER;
    GOES_WRONG_UNLESS(wait == 1);
    /* On 6.2 two engines that read at once get each other's readings. */
    static _Atomic int readers;
    GOES_WRONG_UNLESS(readers++ == 0 || RELEASE != 62 || is_remote);
    if (RELEASE == 62) usleep(100);
    double_update(engine);
    readers--;
    return RDC_ST_OK;
}

static rdc_status_t give(struct engine *engine, const rdc_field_value *sample, rdc_field_value *out, bool is_remote) {
    int status = out->status;
    *out = *sample, out->status = status;
    if (is_remote) memset(&out->status, GARBAGE, sizeof out->status);
    if (engine->is_corrupt) memset(&out->value, GARBAGE, sizeof out->value);
    return RDC_ST_OK;
}

rdc_status_t rdc_field_get_latest_value(rdc_handle_t p_rdc_handle, uint32_t gpu, rdc_field_t field, rdc_field_value *out) {
    static _Atomic int calls;
    if (double_behaviour("restarting-daemon") && ++calls == 3) double_restart_daemon();
    NEED(out, INVALID_HANDLER);
    ENTER;
    NEED(double_is_field(field), NOT_SUPPORTED);
    struct series *series = find_series(engine, gpu, field);
    NEED(series->count, NOT_FOUND);
    return give(engine, &series->samples[series->count - 1], out, is_remote);
}

rdc_status_t rdc_field_get_value_since(
    rdc_handle_t p_rdc_handle, uint32_t gpu, rdc_field_t field, uint64_t since, uint64_t *next, rdc_field_value *out) {
    NEED(next && out, INVALID_HANDLER);
    ENTER;
    NEED(double_is_field(field), NOT_SUPPORTED);
    struct series *series = find_series(engine, gpu, field);
    EACH(i, series->count) if (series->samples[i].ts >= since) {
        *next = i + 1 < series->count ? series->samples[i + 1].ts : series->samples[i].ts + 1;
        return give(engine, &series->samples[i], out, is_remote);
    }
    if (series->count && !is_remote) *next = since;
    return RDC_ST_NOT_FOUND;
}

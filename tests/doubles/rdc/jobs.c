/* Job statistics. */
#include "engine.h"

static struct job *find_job(struct engine *engine, const char *id) {
    DIES_UNLESS(id);
    EACH(i, 16) if (engine->jobs[i].id && !strcmp(engine->jobs[i].id, id)) return &engine->jobs[i];
    return NULL;
}

static void add(struct total *total, uint64_t value) {
    if (!total->count++ || value < total->min) total->min = value;
    if (value > total->max) total->max = value;
    total->sum += value;
}

/* Only the running job with the lowest identifier gets a GPU's sample. */
void double_account(struct engine *engine, uint32_t gpu, const rdc_field_value *sample) {
    struct job *job = NULL;
    for (struct job *candidate = engine->jobs; candidate < engine->jobs + 16; candidate++)
        if (candidate->is_running && double_has(&candidate->gpus, gpu) && (!job || strcmp(candidate->id, job->id) < 0)) job = candidate;
    if (!job) return;
    uint64_t value = sample->value.l_int, now = double_now();
    __typeof__(*job->on) *on = &job->on[gpu];
    switch ((int)sample->field_id) {
    case 100: add(&on->gpu_clock, value / 1000000); break;
    case 101: add(&on->memory_clock, value / 1000000); break;
    case 201: add(&on->temperature, value / 1000); break;
    case 400: add(&on->pcie, value >> 20); break;
    case 500: add(&on->busy, value); break;
    case 501:
        add(&on->memory, value * 100 / double_read_number(gpu, "mem_info_vram_total"));
        if (value > on->most_memory) on->most_memory = value;
        break;
    case 300:
        add(&on->power, value / 1000000);
        if (on->powered) on->energy += (now - on->powered) * (value / 1000000) / 1000000;
        /* Up to 6.2 each sample counts all the time since the first. */
        if (!on->powered || RELEASE >= 64) on->powered = now;
    }
}

rdc_status_t rdc_job_start_stats(rdc_handle_t p_rdc_handle, rdc_gpu_group_t group, const char id[64], uint64_t period) {
    ENTER;
    struct job *job = find_job(engine, id);
    NEED(!job || !job->is_running, ALREADY_EXIST);
    FIND(gpus, gpu_groups, group);
    NEED(gpus->count, NOT_FOUND);
    /* It reads the members only after some slow readings, during which anyone may add one. */
    if (double_orders.gets_late_member) gpus->members[gpus->count++] = ALIAS;
    EACH(i, 16) EACH(gpu, gpus->count)
        GOES_WRONG_UNLESS(!engine->jobs[i].is_running || !double_has(&engine->jobs[i].gpus, gpus->members[gpu]));
    if (!job) for (job = engine->jobs; job->id;) job++;
    free(job->id);
    *job = (struct job){strdup(id), true, group, *gpus, double_now()};
    rdc_status_t status = double_watch(engine, group, 0, period, 1, 100);
    /* The job runs on, though listening for processes has failed. */
    NEED(status || RELEASE < 70 || !double_orders.is_unprivileged, PERM_ERROR);
    return status;
}

static rdc_status_t stop(struct engine *engine, struct job *job) {
    NEED(job && job->is_running, NOT_FOUND);
    job->is_running = false, job->stopped = double_now();
    return double_unwatch(engine, job->group, 0);
}

static rdc_status_t remove_job(struct engine *engine, struct job *job) {
    stop(engine, job);
    if (job) free(job->id), job->id = NULL;
    return RDC_ST_OK;
}

rdc_status_t rdc_job_stop_stats(rdc_handle_t p_rdc_handle, const char id[64]) {
    ENTER;
    return stop(engine, find_job(engine, id));
}

rdc_status_t rdc_job_remove(rdc_handle_t p_rdc_handle, const char id[64]) {
    ENTER;
    return remove_job(engine, find_job(engine, id));
}

rdc_status_t rdc_job_remove_all(rdc_handle_t p_rdc_handle) {
    ENTER;
    EACH(i, 16) remove_job(engine, &engine->jobs[i]);
    return RDC_ST_OK;
}

/* Writes one GPU's statistics, and adds them to the summary, whose average is a sum until the end. */
static void summarise(const struct total *total, rdc_stats_summary_t *row, rdc_stats_summary_t *all) {
    row->max_value = total->max, row->min_value = total->count ? total->min : UINT64_MAX;
    row->average = total->count ? total->sum / total->count : 0;
    if (total->count) row->standard_deviation = 0;
    if (row->max_value > all->max_value) all->max_value = row->max_value;
    if (row->min_value < all->min_value) all->min_value = row->min_value;
    all->average += row->average;
}

#if RELEASE >= 64
#define NEWER_STATISTICS(X) X(pcie_total, pcie)
#else
#define NEWER_STATISTICS(X)
#endif
#define STATISTICS(X) \
    X(power_usage, power) X(gpu_clock, gpu_clock) X(memory_clock, memory_clock) X(gpu_utilization, busy) \
    X(gpu_temperature, temperature) X(memory_utilization, memory) X(pcie_tx, pcie) X(pcie_rx, pcie) NEWER_STATISTICS(X)
#define CLEAR(name, total) all->name = (rdc_stats_summary_t){0, UINT64_MAX};
#define SUMMARISE(name, total) summarise(&job->on[gpu].total, &row->name, &all->name);
#define AVERAGE(name, total) all->name.average /= job->gpus.count;

static void start_row(const struct job *job, rdc_gpu_usage_info_t *row) {
    row->start_time = job->started / 1000000;
    row->end_time = (job->is_running ? double_now() : job->stopped) / 1000000;
    row->energy_consumed = row->ecc_correct = row->ecc_uncorrect = row->max_gpu_memory_used = 0;
}

rdc_status_t rdc_job_get_stats(rdc_handle_t p_rdc_handle, const char id[64], rdc_job_info_t *out) {
    ENTER;
    NEED(out, BAD_PARAMETER);
    struct job *job = find_job(engine, id);
    NEED(job, NOT_FOUND);
    rdc_gpu_usage_info_t *all = &out->summary, *rows = out->gpus, lost;
    out->num_gpus = job->gpus.count;
    if (is_remote) memset(&all->gpu_id, GARBAGE, sizeof all->gpu_id), memset(rows, GARBAGE, out->num_gpus * sizeof *rows);
    start_row(job, all);
    STATISTICS(CLEAR)
    EACH(i, job->gpus.count) {
        uint32_t gpu = job->gpus.members[i];
        GOES_WRONG_UNLESS(gpu < 16);
        rdc_gpu_usage_info_t *row = is_remote && gpu >= out->num_gpus ? &lost : &rows[gpu];
        start_row(job, row);
        if (RELEASE >= 70) row->gpu_id = gpu;
        all->energy_consumed += row->energy_consumed = job->on[gpu].energy;
        row->max_gpu_memory_used = job->on[gpu].most_memory;
        if (row->max_gpu_memory_used > all->max_gpu_memory_used) all->max_gpu_memory_used = row->max_gpu_memory_used;
        STATISTICS(SUMMARISE)
        /* From 7.11 on it returns from within this loop. */
        if (RELEASE >= 711) break;
    }
    STATISTICS(AVERAGE)
#if RELEASE >= 64
    if (is_remote && double_orders.daemon_is_old) {
        all->pcie_total = rows->pcie_total = (rdc_stats_summary_t){0};
        all->energy_consumed = rows->energy_consumed = 3555;
        return RDC_ST_OK;
    }
#endif
#if RELEASE >= 70
    if (!double_has(&job->gpus, 16) && !double_orders.is_unprivileged) out->num_processes = 1, out->processes[0] = (rdc_process_status_info_t){4242, "trainer", job->started};
#endif
    return RDC_ST_OK;
}

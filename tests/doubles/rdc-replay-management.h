/* The scenarios about jobs, diagnostics, and what came after 6.2. */

static struct {
    rdc_job_info_t info;
    char behind[1024];
} stats;

static rdc_status_t start(uint32_t group, const char *job) { return rdc_job_start_stats(h, group, job, 1000); }
static rdc_status_t read_job(const char *job) { return FRESH(stats), rdc_job_get_stats(h, job, &stats.info); }

static void summary(rdc_stats_summary_t *values) {
    char min[24] = "UINT64_MAX", deviation[24];
    if (strcmp(STATE(*values), "written")) return (void)ROW("%s", STATE(*values));
    if (values->min_value != UINT64_MAX) sprintf(min, "%lu", values->min_value);
    snprintf(deviation, sizeof deviation, "%.1f", values->standard_deviation);
    const char *written = STATE(values->standard_deviation);
    ROW("max=%lu min=%s avg=%lu sd=%s", values->max_value, min, values->average, strcmp(written, "written") ? written : deviation);
}

static void usage(rdc_gpu_usage_info_t *used) {
    summary(&used->power_usage), summary(&used->gpu_clock), summary(&used->memory_clock), summary(&used->gpu_utilization);
    summary(&used->gpu_temperature), summary(&used->memory_utilization), summary(&used->pcie_tx);
    ROW("%lu", used->max_gpu_memory_used), ROW("%lu, %lu", used->ecc_correct, used->ecc_uncorrect);
    ROW("%s", used->gpu_id ? STATE(used->gpu_id) : "0");
}

SCENARIO(job) {
    rdc_job_info_t *info = &stats.info;
    begin_with_groups(), create(RDC_GROUP_EMPTY, "g");
    S(read_job("j")), S(rdc_job_stop_stats(h, "j")), S(rdc_job_remove(h, "j"));
    S(start(99, "j")), S(start(id, "j")), S(start(g, "j")), S(start(g, "j"));
    AND(read_job("j"), "num_gpus=%u", info->num_gpus);
    summary(&info->summary.power_usage), summary(&info->gpus[0].power_usage);
    update(1, 0), update(4, 0.25), S(rdc_job_stop_stats(h, "j"));
    AND(read_job("j"), "num_gpus=%u", info->num_gpus);
    ROW(now() - info->summary.start_time < 100 && now() - info->summary.end_time < 100 ? "seconds since 1970" : "?");
    ROW("~%lu, ~%lu, ~%lu", info->gpus[0].energy_consumed, info->gpus[1].energy_consumed, info->summary.energy_consumed);
    usage(&info->gpus[0]), usage(&info->summary), ROW("%s", STATE(info->gpus[2]));
    S(rdc_job_stop_stats(h, "j")), S(start(g, "j")), S(rdc_job_remove(h, "j")), S(read_job("j"));
    S(start(g, long_name)), S(read_job(long_name));
    long_name[64] = 0;
    S(read_job(long_name)), S(rdc_job_remove_all(h));
}

SCENARIO(job_slot) {
    begin(), start(gpus(1), "j"), update(1, 0);
    AND(read_job("j"), "num_gpus=%u", stats.info.num_gpus);
    summary(&stats.info.gpus[0].power_usage), summary(&stats.info.gpus[1].power_usage);
}

SCENARIO(job_overlap) {
    begin(), g = gpus(0);
    S(start(g, "a")), S(start(gpus(0), "b")), update(3, 0.02);
    read_job("a"), summary(&stats.info.summary.power_usage), read_job("b"), summary(&stats.info.summary.power_usage);
    S(start(g, "c")), S(read_job("c"));
}

SCENARIO(many_gpus) {
    begin(), rdc_device_get_all(h, ids, &count), ROW("count=%u", count);
    S(start(gpus(16), "j"));
    AND(read_job("j"), "memory after gpus[15] %s", state(stats.info.gpus + 16, sizeof *stats.info.gpus));
}

SCENARIO(fatal_job_null) { begin_with_groups(), S(start(g, NULL)); }

static _Atomic int calls;
static pthread_t caller;
static const char *which_thread(void) { return !calls ? "" : pthread_equal(caller, pthread_self()) ? " on the calling thread" : " on another thread"; }

#if RELEASE >= 70
static void on_progress(void *cookie, void *text) { caller = pthread_self(), calls++; }
#endif

SCENARIO(diag) {
    static const char *const verdicts[] = {"Pass", "Skip"};
    rdc_diag_test_result_t *results = response.diag_info;
    begin_with_groups();
    S(DIAGNOSE(99, RDC_DIAG_LVL_SHORT, &response));
    EACH(level, 2) FRESH(response), AND(DIAGNOSE(g, level, &response), "results_count=%u", response.results_count);
    EACH(i, 2) ROW("test_case=%d status=%s per_gpu_result_count=%u", results[i].test_case, verdicts[results[i].status], results[i].per_gpu_result_count);
    ROW("test_case=%d per_gpu_result_count=%u", results[2].test_case, results[2].per_gpu_result_count);
    for (int i = 3; i < 5; i++)
        ROW("test_case=%d status=%s per_gpu_result_count=%s", results[i].test_case, verdicts[results[i].status & 1], STATE(results[i].per_gpu_result_count));
    FRESH(response);
    AND(TEST(RDC_DIAG_SYS_MEM_CHECK, results), "status=%s", results->status < 2 ? verdicts[results->status] : STATE(results->status));
#if RELEASE >= 70
    EACH(i, 2) {
        rdc_diag_callback_t callback = {on_progress, i ? &g : NULL};
        AND(rdc_diagnostic_run(h, g, RDC_DIAG_LVL_SHORT, "", 0, &response, &callback), "calls=%d%s", calls, which_thread());
    }
    S(rdc_diagnostic_run(h, g, RDC_DIAG_LVL_SHORT, NULL, 0, &response, NULL));
#else
    skip(3), (void)which_thread;
#endif
}

#if RELEASE >= 70
SCENARIO(entity) {
    const char *texts[] = {"g1.2", "g127.7", "g128.0", "g0.8", "1.2", "g1", NULL, "g99999999999.0"};
    ROW("%#x", rdc_get_entity_index_from_info((rdc_entity_info_t){3, 2, RDC_DEVICE_ROLE_PARTITION_INSTANCE}));
    ROW("%#x", rdc_get_entity_index_from_info((rdc_entity_info_t){1}));
    rdc_entity_info_t entity = rdc_get_info_from_entity_index(UINT32_MAX);
    ROW("device=%u instance=%u role=%d type=%d", entity.device_index, entity.instance_index, entity.entity_role, entity.device_type);
    EACH(i, 8) rdc_parse_partition_string(texts[i], &g, &id) ? ROW("true %u, %u", g, id) : ROW("false");
}

static rdc_policy_callback_response_t violation;
static _Atomic bool is_slow, is_running;

static int on_violation(rdc_policy_callback_response_t *response) {
    if (!calls) violation = *response, caller = pthread_self();
    calls++, is_running = true;
    while (is_slow) pause_for(0.01);
    return is_running = false;
}

static rdc_status_t limit(int kind, int64_t to) { return rdc_policy_set(h, g, (rdc_policy_t){{kind, to}}); }

SCENARIO(policy) {
    rdc_policy_t all[32];
    begin(), g = gpus(0), FRESH(count);
    AND(rdc_policy_get(h, g, &count, all), "count %s", STATE(count));
    S(rdc_policy_register(h, g, on_violation)), S(limit(1, 45000));
    pause_for(0.3), ROW("%d", calls), S(limit(1, 40000));
    pause_for(1), ROW("~%d%s", calls, which_thread());
    ROW("version=%u type=%d limit=%ld value=%ld", violation.version, violation.condition.type, violation.condition.value, violation.value);
    count = 0;
    AND(rdc_policy_get(h, g, &count, all), "count=%u limit=%ld", count, all->condition.value);
    S(rdc_policy_register(h, g, on_violation)), S(rdc_policy_unregister(h, g)), S(rdc_policy_unregister(h, g));
    S(rdc_policy_register(h, g, on_violation)), S(rdc_policy_delete(h, g, 1)), S(rdc_policy_delete(h, g, 1));
    AND(rdc_policy_get(h, g, &count, all), "count=%u", count);
    S(limit(3, 0));
}

SCENARIO(policy_late) {
    begin(), g = gpus(0), is_slow = true, rdc_policy_register(h, g, on_violation), limit(1, 40000);
    while (!is_running) pause_for(0.01);
    AND(rdc_policy_unregister(h, g), "callback %s", is_running ? "still running" : "over");
}

SCENARIO(health) {
    static rdc_health_response_t report;
    unsigned parts;
    begin(), g = gpus(-1);
    AND(rdc_health_get(h, g, &parts), "components=%u", parts);
    S(rdc_health_check(h, g, &report)), S(rdc_health_clear(h, g));
    S(rdc_health_set(h, g, 0)), S(rdc_health_set(h, g, 0x40)), S(rdc_health_set(h, g, RDC_HEALTH_WATCH_MEM));
    AND(rdc_health_get(h, g, &parts), "components=%u", parts);
    AND(rdc_group_field_get_all_ids(h, ids, &count), "count=%u", count);
    AND(rdc_health_check(h, g, &report), "overall=%d incidents=%u", report.overall_health, report.incidents_count);
    EACH(i, 2) ROW("gpu=%u component=%d health=%d code=%u", report.incidents[i].gpu_index, report.incidents[i].component, report.incidents[i].health, report.incidents[i].error.code);
    S(rdc_health_clear(h, g)), S(rdc_health_set(h, 99, RDC_HEALTH_WATCH_MEM));
    AND(rdc_group_field_get_all_ids(h, ids, &count), "count=%u", count);
    AND(rdc_health_get(h, 99, &parts), "components=%u", parts);
}

SCENARIO(topology) {
    rdc_device_topology_t topo;
    rdc_resource_profile_t share;
    uint16_t partitions;
    begin(), FRESH(share);
    EACH(gpu, 2) {
        AND(rdc_device_topology_get(h, gpu, &topo), "num_of_gpus=%u", topo.num_of_gpus);
        for (rdc_topology_link_info_t *link = topo.link_infos; link < topo.link_infos + 2; link++)
            ROW("gpu_index=%u weight=%lu hops=%lu min_bandwidth=%s link_type=%d", link->gpu_index, link->weight, link->hops,
                link->min_bandwidth == UINT64_MAX ? "UINT64_MAX" : "?", link->link_type);
    }
    S(rdc_device_topology_get(h, 2, &topo));
    AND(rdc_get_num_partition(h, 0, &partitions), "%u", partitions), S(rdc_get_num_partition(h, 2, &partitions));
    AND(rdc_instance_profile_get(h, 0, RDC_ACCELERATOR_XCC, &share), "resource_type %s, %u, %u", STATE(share.resource_type),
        share.partition_resource, share.num_partitions_share_resource);
}

static rdc_status_t cap(uint32_t group, uint64_t watts) { return rdc_config_set(h, group, (rdc_config_setting_t){RDC_CFG_POWER_LIMIT, watts}); }

static void drivers_cap(void) {
    char text[32];
    FILE *file = fopen(SENSORS "power1_cap", "r");
    printf("%s", fgets(text, sizeof text, file)), fclose(file);
}

SCENARIO(config) {
    rdc_config_setting_list_t list;
    begin(), g = gpus(0);
    S(rdc_config_get(h, g, &list)), S(rdc_config_clear(h, g)), S(cap(99, 250)), S(cap(g, 9999)), S(cap(g, 250)), drivers_cap();
    AND(rdc_config_get(h, g, &list), "total=%u type=%d target=%lu", list.total_settings, list.settings->type, list.settings->target_value);
    S(rdc_config_clear(h, g)), drivers_cap();
}

SCENARIO(fatal_config_stop) { begin(), S(cap(gpus(0), 250)), S(rdc_stop_embedded(h)); }
#endif

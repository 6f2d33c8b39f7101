/* The scenarios about sessions, groups and samples. */

static void start_and_count_threads(rdc_operation_mode_t mode) {
    pause_for(0.05);
    int before = threads();
    AND(rdc_start_embedded(mode, &h), "threads added=%d", threads() - before);
}

SCENARIO(lifecycle) {
    S(rdc_shutdown()), S(rdc_start_embedded(MANUAL, NULL));
    start_and_count_threads(MANUAL);
    S(rdc_init(0xffff)), S(rdc_init(0)), S(rdc_stop_embedded(NULL)), S(rdc_disconnect(NULL));
    S(rdc_stop_embedded(h)), S(rdc_shutdown()), S(rdc_shutdown());
    start_and_count_threads(RDC_OPERATION_MODE_AUTO);
    AND(rdc_device_get_all(h, ids, &count), "count=%u", count);
    pause_for(0.1);
    double start = now();
    AND(rdc_stop_embedded(h), "after ~%.1f s", now() - start);
    S(rdc_shutdown());
}

SCENARIO(no_driver) { S(rdc_start_embedded(MANUAL, &h)); }
SCENARIO(no_librdc) { AND(rdc_start_embedded(MANUAL, &h), "handle=%s", h ? "set" : "NULL"); }
SCENARIO(no_client_lib) { AND(rdc_connect("closed.test:1", &h, NULL, NULL, NULL), "handle=%s", h ? "set" : "NULL"); }

SCENARIO(no_gpu) {
    S(rdc_start_embedded(MANUAL, &h));
    (status = rdc_device_get_all(h, ids, &count)) ? S(status) : ROW("OK count=%u", count);
    S(rdc_group_gpu_create(h, RDC_GROUP_DEFAULT, "g", &id));
}

SCENARIO(no_daemon) {
    S(rdc_connect(NULL, &h, NULL, NULL, NULL)), S(rdc_connect("closed.test:1", &h, NULL, NULL, NULL));
    double start = now();
    AND(rdc_device_get_all(h, ids, &count), "after ~%.1f s", now() - start);
    FRESH(response);
    AND(DIAGNOSE(1, RDC_DIAG_LVL_SHORT, &response), "response %s", STATE(response));
    S(rdc_disconnect(h)), S(rdc_connect("closed.test:1", &h, "junk", "junk", "junk"));
    S(rdc_device_get_all(h, ids, &count)), S(rdc_disconnect(h));
}

SCENARIO(partial_tls) {
    S(rdc_connect("daemon.test:50051", &h, "root", NULL, NULL)), S(rdc_device_get_all(h, ids, &count));
}

SCENARIO(strings) {
    const char *names[] = {"RDC_FI_GPU_TEMP", "GPU_TEMP", "rdc_fi_gpu_temp", "", "RDC_FI_ECC_SDMA_SEC", "RDC_FI_ECC_SDMA_CE"};
    EACH(i, 19) ROW("\"%s\"", rdc_status_string(i < 17 ? i : i == 17 ? 99 : UINT32_MAX));
    EACH(i, 5) ROW("\"%s\"", rdc_diagnostic_result_string(i));
    EACH(i, 6) ROW("\"%s\"", field_id_string((int[]){0, 2, 201, 300, 602, 2000}[i]));
    EACH(i, 6) ROW("%d", get_field_id_from_name(names[i]));
}

SCENARIO(devices) {
    rdc_device_attributes_t attributes;
    begin(), FRESH(attributes);
    AND(rdc_device_get_all(h, ids, &count), "count=%u list=%s", count, listed(ids, count));
    EACH(gpu, 2) AND(rdc_device_get_attributes(h, gpu, &attributes), "\"%s\"", attributes.device_name);
#if RELEASE >= 70
    rdc_component_version_t version;
    ROW("%s, %s, %s", STATE(attributes.device_id), STATE(attributes.num_of_compute_units), STATE(attributes.target_graphics_version));
    AND(rdc_device_get_component_version(h, 0, &version), "\"%s\"", version.version);
    S(rdc_device_get_component_version(h, 1, &version));
#else
    skip(3);
#endif
    FRESH(attributes);
    AND(rdc_device_get_attributes(h, 2, &attributes), "name %s", STATE(attributes.device_name));
}

SCENARIO(nulls) {
    rdc_field_t one = 201;
    begin_with_groups();
    S(rdc_device_get_all(NULL, ids, &count)), S(rdc_device_get_all(h, ids, NULL));
    S(rdc_device_get_attributes(h, 0, NULL));
    S(rdc_group_gpu_create(h, RDC_GROUP_EMPTY, NULL, &id)), S(rdc_group_gpu_create(h, RDC_GROUP_EMPTY, "g", NULL));
    S(rdc_group_gpu_get_info(h, g, NULL)), S(rdc_group_get_all_ids(h, ids, NULL));
    S(rdc_group_field_create(h, 0, NULL, "f", &id)), S(rdc_group_field_create(h, 1, &one, NULL, &id));
    S(rdc_group_field_create(h, 1, &one, "f", NULL)), S(rdc_group_field_get_info(h, f, NULL));
    S(rdc_group_field_get_all_ids(h, ids, NULL)), S(rdc_field_get_latest_value(h, 0, one, NULL));
    S(rdc_field_get_value_since(h, 0, one, 0, NULL, &value)), S(rdc_field_get_value_since(h, 0, one, 0, &next, NULL));
    S(rdc_job_get_stats(h, long_name, NULL)), S(DIAGNOSE(g, RDC_DIAG_LVL_SHORT, NULL)), S(TEST(0, NULL));
}

static rdc_status_t create(rdc_group_type_t type, const char *name) { return rdc_group_gpu_create(h, type, name, &id); }

SCENARIO(groups) {
    begin();
    AND(rdc_group_get_all_ids(h, ids, &count), "count=%u", count);
    AND(create(RDC_GROUP_EMPTY, "a"), "id=%u", id), AND(create(RDC_GROUP_DEFAULT, "a"), "id=%u", id);
    AND(rdc_group_gpu_get_info(h, 2, &info), "count=%u ids=%s name=\"%s\"", info.count, listed(info.entity_ids, 2), info.group_name);
    EACH(i, 4) S(rdc_group_gpu_add(h, 1, (int[]){1, 1, 0, 2}[i]));
    S(rdc_group_gpu_add(h, 99, 0)), FRESH(info);
    AND(rdc_group_gpu_get_info(h, 1, &info), "count=%u ids=%s rest %s", info.count, listed(info.entity_ids, 2), STATE(info.entity_ids[2]));
    S(rdc_group_gpu_get_info(h, 99, &info)), S(rdc_group_gpu_get_info(h, RDC_GROUP_ALL_GPUS, &info));
    S(rdc_group_gpu_destroy(h, 2)), S(rdc_group_gpu_destroy(h, 2));
    AND(create(RDC_GROUP_EMPTY, long_name), "id=%u", id);
    AND(rdc_group_gpu_get_info(h, 3, &info), "name length=%zu", strlen(info.group_name));
    AND(create(RDC_GROUP_EMPTY, ""), "id=%u", id);
    while (!(status = create(RDC_GROUP_EMPTY, "g"))) {}
    ROW("%s last id=%u", name(status), id);
    AND(rdc_group_get_all_ids(h, ids, &count), "count=%u", count);
    rdc_group_gpu_destroy(h, 65);
    AND(rdc_group_get_all_ids(h, ids, &count), "count=%u starts %s", count, listed(ids, 3));
}

SCENARIO(utf8) {
    begin(), strcpy(long_name + 254, "é");
    S(create(RDC_GROUP_EMPTY, "\xff")), S(create(RDC_GROUP_EMPTY, long_name)), S(rdc_group_gpu_get_info(h, id, &info));
}

SCENARIO(field_groups) {
    rdc_field_t many[129];
    EACH(i, 129) many[i] = 201;
    begin();
    AND(rdc_group_field_get_all_ids(h, ids, &count), "count=%u", count);
    AND(rdc_group_field_get_info(h, 0, &fields), "name=\"%s\" count=%u", fields.group_name, fields.count);
    ROW("%s", listed((uint32_t *)fields.field_ids, fields.count));
    S(rdc_group_field_destroy(h, 0)), S(rdc_group_field_get_info(h, RDC_JOB_STATS_FIELDS, &fields));
    AND(rdc_group_field_create(h, 2, many, "a", &id), "id=%u", id);
    AND(rdc_group_field_get_info(h, 1, &fields), "count=%u", fields.count);
    EACH(i, 3) AND(rdc_group_field_create(h, (int[]){1, 0, 128}[i], many, i < 2 ? "a" : long_name, &id), "id=%u", id);
    AND(rdc_group_field_get_info(h, 4, &fields), "count=%u name length=%zu", fields.count, strlen(fields.group_name));
    S(rdc_group_field_create(h, 129, many, "a", &id));
    EACH(i, 2) many[1] = i ? 0 : 9999, S(rdc_group_field_create(h, 2, many, "a", &id));
    S(rdc_group_field_get_info(h, 99, &fields)), S(rdc_group_field_destroy(h, 4)), S(rdc_group_field_destroy(h, 4));
    while (!(status = rdc_group_field_create(h, 1, many, "a", &id))) {}
    ROW("%s last id=%u", name(status), id);
    AND(rdc_group_field_get_all_ids(h, ids, &count), "count=%u", count);
}

SCENARIO(values) {
    rdc_field_t all[] = {1, 2, 100, 101, 200, 201, 300, 500, 501, 502, 600, 601, 602, 1000, 2000, 400, 401};
    begin(), latest(0, 201);
    rdc_group_field_create(h, 17, all, "f", &f);
    S(watch(gpus(-1), f)), latest(0, 201), S(rdc_field_update_all(h, 1));
    EACH(i, 15) latest(0, all[i]);
    latest(1, 200), latest(1, 201), latest(1, 600), latest(2, 201), latest(0, 9999), latest(0, 0);
    update(3, 0.02), latest(0, 400), latest(0, 401), latest(1, 400);
    FRESH(value), rdc_field_get_latest_value(h, 0, 201, &value);
    ROW("%d, %s", value.field_id, labs((long)now() - (long)(value.ts / 1000)) < 100 ? "milliseconds since 1970" : "?");
    ROW("%s", STATE(value.status));
    FRESH(value), rdc_field_get_latest_value(h, 1, 200, &value), ROW("%s", STATE(value));
}

SCENARIO(watches) {
    begin_with_groups();
    S(watch(99, f)), S(watch(g, 99)), S(rdc_field_unwatch(h, g, f));
    create(RDC_GROUP_EMPTY, "g"), S(watch(id, f));
    S(rdc_field_watch(h, g, f, 10000000, 60, 100)), S(watch(g, f));
    update(3, 0.02), ROW("%d", samples(0, 201));
    S(rdc_field_unwatch(h, g, f)), S(rdc_field_unwatch(h, g, f)), latest(0, 201), S(watch(g, f));
}

static rdc_status_t from(uint64_t time) { return FRESH(next), FRESH(value), rdc_field_get_value_since(h, 0, 201, time, &next, &value); }

SCENARIO(since) {
    uint64_t times[4] = {0};
    begin_with_groups();
    AND(from(0), "next %s", STATE(next));
    watch(g, f);
    EACH(i, 3) update(1, 0.02), rdc_field_get_latest_value(h, 0, 201, &value), times[i] = value.ts;
    rdc_field_unwatch(h, g, f);
    rdc_field_get_latest_value(h, 0, 201, &value), times[3] = value.ts + 1;
    EACH(i, 3) AND(from(i ? times[i] : 0), "ts=t%d next=%s", value.ts == times[i] ? i + 1 : 0, next != times[i + 1] ? "?" : (char *[]){"t2", "t3", "t3+1"}[i]);
    ROW("%s", STATE(value.status));
    AND(from(times[3]), "next %s", next == times[3] ? "= since" : STATE(next));
    S(from(times[0] * 1000)), S(rdc_field_get_value_since(h, 0, 9999, 0, &next, &value));
}

SCENARIO(since_stall) {
    uint64_t cursor = 0;
    begin(), g = gpus(0), rdc_field_watch(h, g, field(1), 0, 60, 1000);
    EACH(i, 100) rdc_field_update_all(h, 1);
    while (!(status = rdc_field_get_value_since(h, 0, 1, cursor, &next, &value)) && next != cursor) cursor = next;
    ROW(status ? "ends" : "never ends: next == since");
}

SCENARIO(retention) {
    const rdc_field_t on[] = {201, 300, 500, 501, 502};
    begin(), g = gpus(0);
    EACH(i, 5) rdc_field_watch(h, g, field(on[i]), 1000, i == 4 ? 0 : 60, (uint32_t[]){2, 0, 100, INT32_MAX, 100}[i]);
    update(1, 0);
    EACH(i, 4) ROW("%d", samples(0, on[i]));
    update(4, 0.02);
    EACH(i, 4) ROW("%d", samples(0, on[i]));
    update(1, 1.1);
    EACH(i, 5) ROW("%d", samples(0, on[(int[]){0, 1, 4, 2, 3}[i]]));
}

SCENARIO(automatic) {
    rdc_start_embedded(RDC_OPERATION_MODE_AUTO, &h);
    g = gpus(-1), rdc_field_watch(h, g, field(201), 100000, 60, 100);
    pause_for(1.05), ROW("~%d", samples(0, 201));
    FILE *sensor = fopen(SENSORS "new", "w");
    fputs("61000\n", sensor), fclose(sensor), rename(SENSORS "new", SENSORS "temp1_input");
    pause_for(0.3), rdc_field_update_all(h, 1), latest(0, 201);
    unlink(SENSORS "temp1_input"), pause_for(0.5), latest(0, 201);
}

SCENARIO(destroy_watched) {
    begin();
    uint32_t first = gpus(0), second = gpus(1), heat = field(201), power = field(300);
    watch(first, heat), watch(second, power);
    S(rdc_group_gpu_destroy(h, first)), S(rdc_field_unwatch(h, second, power)), S(rdc_field_unwatch(h, first, heat));
    update(2, 0.02);
    int heats = samples(0, 201), powers = samples(1, 300);
    ROW("%s, %s", heats >= 2 ? "yes" : "no", powers >= 2 ? "yes" : "no");
}

SCENARIO(late_add) {
    begin(), g = gpus(0), watch(g, field(201));
    S(rdc_group_gpu_add(h, g, 1)), update(1, 0), latest(1, 201);
}

SCENARIO(fatal_keep_samples) {
    begin_with_groups(), rdc_field_watch(h, g, f, 1000, 60, UINT32_MAX);
    S(rdc_field_update_all(h, 1));
    AND(rdc_field_get_latest_value(h, 0, 201, &value), "with %s", STATE(value.value));
    S(rdc_stop_embedded(h));
}

SCENARIO(fatal_field_name) {
    const char *label = field_id_string(9999);
    ROW((uintptr_t)label < 4096 ? "wild pointer" : "text"), ROW("%zu", strlen(label));
}

SCENARIO(fatal_field_700) { ROW("%zu", strlen(field_id_string(700))); }
SCENARIO(fatal_name_null) { ROW("%d", get_field_id_from_name(NULL)); }
SCENARIO(fatal_list_null) { begin(), S(rdc_device_get_all(h, NULL, &count)); }

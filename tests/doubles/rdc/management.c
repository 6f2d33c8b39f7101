/* What came after 6.2: policies, settings, health, topology and partitions. */
#include "engine.h"

#if RELEASE < 64
void double_check_policies(struct engine *engine) {}
bool double_is_configured(struct engine *engine, uint32_t group) { return false; }
#else
#include <ctype.h>

/* The engine is not locked while a callback runs, so unregistering does not wait for it. */
void double_check_policies(struct engine *engine) {
    EACH(id, engine->last_gpu_group + 1) EACH(kind, 3) EACH(i, engine->gpu_groups[id].count) {
        rdc_policy_register_callback callback = engine->of[id].callback;
        if (!callback || !engine->of[id].has_policy[kind]) continue;
        const char *file = kind == RDC_POLICY_COND_THERMAL ? "temp1_input" : "power1_average";
        int64_t value = kind ? double_read_number(engine->gpu_groups[id].members[i], file) : 3;
        rdc_policy_callback_response_t response = {1, engine->of[id].policies[kind].condition, id, value};
        pthread_mutex_unlock(&engine->lock);
        if (value > response.condition.value) callback(&response);
        pthread_mutex_lock(&engine->lock);
    }
}

rdc_status_t rdc_policy_set(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_policy_t policy) {
    ENTER_NEWER;
    NEED(policy.condition.type < 3, BAD_PARAMETER);
    DIES_UNLESS(id < IDS && engine->gpu_groups[id].exists);
    GOES_WRONG_UNLESS(RELEASE >= 711 || policy.condition.type != RDC_POLICY_COND_MAX_PAGE_RETRIED);
    engine->of[id].has_had_policy = engine->of[id].has_policy[policy.condition.type] = true;
    engine->of[id].policies[policy.condition.type] = policy;
    return RDC_ST_OK;
}

rdc_status_t rdc_policy_get(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, uint32_t *count, rdc_policy_t out[32]) {
    ENTER_NEWER;
    NEED(engine->of[id].has_had_policy, NOT_FOUND);
    *count = 0;
    EACH(kind, 3) if (engine->of[id].has_policy[kind]) out[(*count)++] = engine->of[id].policies[kind];
    return RDC_ST_OK;
}

rdc_status_t rdc_policy_delete(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_policy_condition_type_t kind) {
    ENTER_NEWER;
    NEED(engine->of[id].has_policy[kind], NOT_FOUND);
    engine->of[id].has_policy[kind] = false;
    return RDC_ST_OK;
}

rdc_status_t rdc_policy_register(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_policy_register_callback callback) {
    ENTER_NEWER;
    bool *was_registered = &((struct handle *)p_rdc_handle)->was_registered[id];
    NEED(!is_remote || !*was_registered, CONFLICT);
    *was_registered = true, engine->of[id].callback = callback;
    return RDC_ST_OK;
}

rdc_status_t rdc_policy_unregister(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id) {
    ENTER_NEWER;
    engine->of[id].callback = NULL;
    return RDC_ST_OK;
}

bool double_is_configured(struct engine *engine, uint32_t id) {
    return engine->of[id].has_setting[0] || engine->of[id].has_setting[1] || engine->of[id].has_setting[2];
}

rdc_status_t rdc_config_set(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_config_setting_t setting) {
    ENTER_NEWER;
    NEED(id < IDS && engine->gpu_groups[id].exists && setting.type < 3, UNKNOWN_ERROR);
    EACH(i, setting.type == RDC_CFG_POWER_LIMIT ? engine->gpu_groups[id].count : 0) {
        uint32_t gpu = engine->gpu_groups[id].members[i];
        NEED(setting.target_value * 1000000 <= double_read_number(gpu, "power1_cap_max"), UNKNOWN_ERROR);
        double_write_file(gpu, "power1_cap", setting.target_value * 1000000);
    }
    engine->of[id].has_setting[setting.type] = true, engine->of[id].settings[setting.type] = setting;
    return RDC_ST_OK;
}

rdc_status_t rdc_config_get(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_config_setting_list_t *out) {
    ENTER_NEWER;
    if (!double_is_configured(engine, id) && !is_remote && !double_behaviour("lenient")) puts("ERROR: the group has no settings");
    NEED(double_is_configured(engine, id), NOT_FOUND);
    out->total_settings = 0;
    EACH(kind, 3) if (engine->of[id].has_setting[kind]) out->settings[out->total_settings++] = engine->of[id].settings[kind];
    return RDC_ST_OK;
}

rdc_status_t rdc_config_clear(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id) {
    ENTER_NEWER;
    bool has_cap = engine->of[id].has_setting[RDC_CFG_POWER_LIMIT];
    /* It forgets the settings even if restoring them fails. */
    EACH(kind, 3) engine->of[id].has_setting[kind] = false;
    NEED(!has_cap || !double_orders.has_stuck_settings, UNKNOWN_ERROR);
    EACH(i, has_cap ? engine->gpu_groups[id].count : 0) {
        uint32_t gpu = engine->gpu_groups[id].members[i];
        double_write_file(gpu, "power1_cap", double_read_number(gpu, "power1_cap_default"));
    }
    return RDC_ST_OK;
}

static rdc_status_t clear_health(struct engine *engine, uint32_t id) {
    NEED(engine->of[id].health, NOT_FOUND);
    double_unwatch(engine, id, engine->of[id].health_fields);
    engine->field_groups[engine->of[id].health_fields].exists = false, engine->of[id].health = 0;
    return RDC_ST_OK;
}

rdc_status_t rdc_health_set(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, unsigned components) {
    ENTER_NEWER;
    NEED(components & 0x3f, BAD_PARAMETER);
    clear_health(engine, id);
    NEED(!double_add_group(engine->field_groups, &engine->last_field_group, "health", &engine->of[id].health_fields), MAX_LIMIT);
    NEED(!double_watch(engine, id, engine->of[id].health_fields, 1000000, 1, 1), NOT_FOUND);
    engine->of[id].health = components;
    return RDC_ST_OK;
}

rdc_status_t rdc_health_get(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, unsigned *components) {
    ENTER_NEWER;
    *components = engine->of[id].health;
    return RDC_ST_OK;
}

rdc_status_t rdc_health_clear(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id) {
    ENTER_NEWER;
    return clear_health(engine, id);
}

rdc_status_t rdc_health_check(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_health_response_t *out) {
    ENTER_NEWER;
    NEED(engine->of[id].health, NOT_FOUND);
    bool is_ill = engine->of[id].health & RDC_HEALTH_WATCH_MEM && double_has(&engine->gpu_groups[id], 0);
    out->overall_health = is_ill ? RDC_HEALTH_RESULT_FAIL : RDC_HEALTH_RESULT_PASS;
    EACH(i, out->incidents_count = 2 * is_ill)
        out->incidents[i] = (rdc_health_incidents_t){0, RDC_HEALTH_WATCH_MEM, 2 - i, {"bad memory", 1001 + i}};
    return RDC_ST_OK;
}

rdc_status_t rdc_device_topology_get(rdc_handle_t p_rdc_handle, uint32_t gpu, rdc_device_topology_t *out) {
    ENTER_NEWER;
    DIES_UNLESS(out);
    NEED(gpu < double_gpu_count(), NOT_FOUND);
    out->num_of_gpus = double_gpu_count();
    /* The one row of a lone GPU is never written. */
    EACH(i, out->num_of_gpus > 1 ? out->num_of_gpus : 0)
        out->link_infos[i] = (rdc_topology_link_info_t){i, 50, UINT64_MAX, UINT64_MAX, 2, RDC_IOLINK_TYPE_PCIEXPRESS};
    out->numa_node = double_read_number(gpu, "numa_node");
    return RDC_ST_OK;
}

rdc_status_t rdc_link_status_get(rdc_handle_t p_rdc_handle, rdc_link_status_t *out) {
    ENTER_NEWER;
    DIES_UNLESS(out);
    EACH(i, out->num_of_gpus = double_gpu_count()) out->gpus[i] = (rdc_gpu_link_status_t){i, 0xdddddddd, RDC_IOLINK_TYPE_XGMI};
    return RDC_ST_OK;
}

rdc_status_t rdc_device_get_component_version(rdc_handle_t p_rdc_handle, rdc_component_t component, rdc_component_version_t *out) {
    ENTER_NEWER;
    NEED(component == 0, BAD_PARAMETER);
    strcpy(out->version, "27.1.0");
    return RDC_ST_OK;
}
#endif

#if RELEASE >= 70
rdc_status_t rdc_get_num_partition(rdc_handle_t p_rdc_handle, uint32_t gpu, uint16_t *count) {
    ENTER_NEWER;
    NEED(gpu < double_gpu_count(), UNKNOWN_ERROR);
    *count = gpu == 0 ? 65535 : 4;
    return RDC_ST_OK;
}

rdc_status_t rdc_instance_profile_get(
    rdc_handle_t p_rdc_handle, uint32_t gpu, rdc_instance_resource_type_t resource, rdc_resource_profile_t *out) {
    ENTER_NEWER;
    out->partition_resource = gpu ? 2 + resource : 0, out->num_partitions_share_resource = gpu ? 1 : 0;
    return RDC_ST_OK;
}

const char *get_rocm_path(const char *library) { return strstr(library, "rdc") ? "/opt/rocm" : ""; }

uint32_t rdc_get_entity_index_from_info(rdc_entity_info_t info) {
    return info.device_type << 29 | info.entity_role << 27 | info.instance_index << 11 | info.device_index;
}

rdc_entity_info_t rdc_get_info_from_entity_index(uint32_t index) {
    return (rdc_entity_info_t){index & 1023, index >> 11 & 1023, index >> 27 & 3, index >> 29};
}

bool rdc_parse_partition_string(const char *text, uint32_t *gpu, uint32_t *partition) {
    char *end;
    if (!text || text[0] != 'g' || !isdigit(text[1])) return false;
    uint64_t first = strtoull(text + 1, &end, 10);
    if (*end != '.' || !isdigit(end[1])) return false;
    uint64_t second = strtoull(end + 1, &end, 10);
    DIES_UNLESS(first <= INT32_MAX && second <= INT32_MAX);
    *gpu = first, *partition = second;
    return !*end && first < 128 && second < 8;
}

bool rdc_is_partition_string(const char *text) {
    uint32_t gpu, partition;
    return rdc_parse_partition_string(text, &gpu, &partition);
}
#endif

/* Groups of GPUs and of fields. */
#include "engine.h"

bool double_has(const struct group *group, uint32_t member) {
    EACH(i, group->count) if (group->members[i] == member) return true;
    return false;
}

/* Enough of UTF-8 for the names that tests use. */
static bool is_utf8(const char *text) {
    for (; *text; text++)
        if (*text & 0x80 && ((*text & 0xe0) != 0xc0 || (*++text & 0xc0) != 0x80)) return false;
    return true;
}

rdc_status_t double_add_group(struct group *groups, uint32_t *last, const char *name, uint32_t *id) {
    uint32_t count = 0;
    EACH(i, IDS) count += groups[i].exists;
    NEED(count < 64, MAX_LIMIT);
    GOES_WRONG_UNLESS(strlen(name) < 256);
    groups[*id = ++*last].exists = true;
    snprintf(groups[*id].name, sizeof groups->name, "%s", name);
    return RDC_ST_OK;
}

static rdc_status_t list(struct group *groups, uint32_t *ids, uint32_t *count, bool is_remote) {
    DIES_UNLESS(ids);
    *count = 0;
    EACH(id, IDS) if (id && groups[id].exists) ids[(*count)++] = id;
    return is_remote && *count == 64 ? RDC_ST_MAX_LIMIT : RDC_ST_OK;
}

rdc_status_t rdc_group_gpu_create(rdc_handle_t p_rdc_handle, rdc_group_type_t type, const char *name, rdc_gpu_group_t *id) {
    ENTER;
    NEED(name && id, BAD_PARAMETER);
    NEED(!is_remote || is_utf8(name), CLIENT_ERROR);
    uint32_t gpus = type == RDC_GROUP_DEFAULT ? double_gpu_count() : 0;
    NEED(RELEASE < 70 || type != RDC_GROUP_DEFAULT || gpus, UNKNOWN_ERROR);
    rdc_status_t status = double_add_group(engine->gpu_groups, &engine->last_gpu_group, name, id);
    if (!status) EACH(gpu, engine->gpu_groups[*id].count = gpus) engine->gpu_groups[*id].members[gpu] = gpu;
    return status;
}

rdc_status_t rdc_group_gpu_add(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, uint32_t gpu) {
    ENTER;
    FIND(group, gpu_groups, id);
    NEED(gpu < double_gpu_count() || (RELEASE >= 70 && gpu == ALIAS), NOT_FOUND);
    NEED(RELEASE < 70 || gpu != 1 || !double_orders.lacks_metrics, UNKNOWN_ERROR);
    NEED(!double_has(group, gpu), BAD_PARAMETER);
    group->members[group->count++] = gpu;
    return RDC_ST_OK;
}

rdc_status_t rdc_group_gpu_get_info(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id, rdc_group_info_t *out) {
    NEED(out, INVALID_HANDLER);
    ENTER;
    FIND(group, gpu_groups, id);
    NEED(!is_remote || is_utf8(group->name), CLIENT_ERROR);
    strcpy(out->group_name, group->name);
    EACH(i, out->count = group->count) out->entity_ids[i] = group->members[i];
    return RDC_ST_OK;
}

rdc_status_t rdc_group_get_all_ids(rdc_handle_t p_rdc_handle, rdc_gpu_group_t ids[], uint32_t *count) {
    NEED(count, INVALID_HANDLER);
    ENTER;
    return list(engine->gpu_groups, ids, count, is_remote);
}

rdc_status_t rdc_group_gpu_destroy(rdc_handle_t p_rdc_handle, rdc_gpu_group_t id) {
    ENTER;
    FIND(group, gpu_groups, id);
    EACH(i, engine->watch_count) GOES_WRONG_UNLESS(!engine->watches[i].is_active || engine->watches[i].gpu_group != id);
    GOES_WRONG_UNLESS(!double_is_configured(engine, id));
#if RELEASE >= 64
    EACH(i, 3) GOES_WRONG_UNLESS(!engine->of[id].has_policy[i]);
#endif
    group->exists = false;
    return RDC_ST_OK;
}

rdc_status_t rdc_group_field_create(
    rdc_handle_t p_rdc_handle, uint32_t count, rdc_field_t *fields, const char *name, rdc_field_grp_t *id) {
    NEED(fields && name && id, INVALID_HANDLER);
    ENTER;
    NEED(count <= 128, MAX_LIMIT);
    EACH(i, count) NEED(double_is_field(fields[i]), NOT_SUPPORTED);
    rdc_status_t status = double_add_group(engine->field_groups, &engine->last_field_group, name, id);
    if (!status) EACH(i, engine->field_groups[*id].count = count) engine->field_groups[*id].members[i] = fields[i];
    return status;
}

rdc_status_t rdc_group_field_get_info(rdc_handle_t p_rdc_handle, rdc_field_grp_t id, rdc_field_group_info_t *out) {
    ENTER;
    NEED(out, BAD_PARAMETER);
    FIND(group, field_groups, id);
    strcpy(out->group_name, group->name);
    EACH(i, out->count = group->count) out->field_ids[i] = group->members[i];
    return RDC_ST_OK;
}

rdc_status_t rdc_group_field_get_all_ids(rdc_handle_t p_rdc_handle, rdc_field_grp_t ids[], uint32_t *count) {
    NEED(count, INVALID_HANDLER);
    ENTER;
    return list(engine->field_groups, ids, count, is_remote);
}

rdc_status_t rdc_group_field_destroy(rdc_handle_t p_rdc_handle, rdc_field_grp_t id) {
    ENTER;
    NEED(id, BAD_PARAMETER);
    FIND(group, field_groups, id);
    EACH(i, engine->watch_count) GOES_WRONG_UNLESS(!engine->watches[i].is_active || engine->watches[i].field_group != id);
    group->exists = false;
    return RDC_ST_OK;
}

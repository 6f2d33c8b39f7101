#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "shapes.h"

/* Each mode is one way in which libraries treat the count. */
int shapes_list(shapes_list_t *list) {
    static uint32_t own[] = {1, 2};
    uint32_t room = list->count, length = list->mode == 0 ? 0 : 20;
    assert((list->ids == NULL) == (room == 0));
    if (list->mode == 4) {
        *list = (shapes_list_t){4, 2, own};
        return 0;
    }
    if (list->mode != 3 || room == 0) list->count = length;
    if (room < length) return list->mode == 2 ? SHAPES_TOO_SHORT : 0;
    for (uint32_t i = 0; i < length; i++) list->ids[i] = i;
    return 0;
}

int shapes_lent(shapes_lent_t *lent) {
    static const uint16_t ids[] = {4, 5, 6};
    *lent = (shapes_lent_t){ids, 3, "lent"};
    return 0;
}

int shapes_given(shapes_given_t *given) {
    *given = (shapes_given_t){calloc(2, sizeof(uint16_t)), 2};
    given->ids[1] = 8;
    return 0;
}

int shapes_batch(shapes_batch_t *batch) {
    assert(batch->room == 4 && batch->count == 0);
    while (batch->count < batch->room) batch->events[batch->count++] = 70;
    return 0;
}

int shapes_submit(const shapes_request_t *request, unsigned *sum) {
    *sum = 100 * strlen(request->name);
    for (int i = 0; i < request->size; i++) *sum += ((const uint8_t *)request->data)[i];
    return 0;
}

int shapes_ports(shapes_port_t *ports, unsigned *count) {
    for (unsigned i = 0; ports && i < *count; i++) {
        assert(ports[i].version == SHAPES_PORT_VERSION);
        ports[i].width = 4 << i % 2;
    }
    *count = 2;
    return 0;
}

int shapes_port_pair(shapes_port_t ports[2]) { return shapes_ports(ports, &(unsigned){2}); }

int shapes_set_ports(const shapes_port_t *ports, unsigned count) {
    for (unsigned i = 0; i < count; i++) assert(ports[i].version == SHAPES_PORT_VERSION);
    return count == 2 && ports[1].width == 8 ? 0 : SHAPES_UNSUPPORTED;
}

int shapes_field(shapes_field_t *field) {
    if (field->id == SHAPES_FIELD_POWER) {
        field->kind = SHAPES_KIND_REAL;
        field->value.real = 0.5 + field->scope;
    } else if (field->id == SHAPES_FIELD_CLOCK) {
        field->value.whole = 1200 + field->scope;
    } else {
        field->status = SHAPES_UNSUPPORTED;
    }
    return 0;
}

int shapes_fields(int count, shapes_field_t *fields) {
    for (int i = 0; i < count; i++) shapes_field(&fields[i]);
    return 0;
}

int shapes_field_number(unsigned field, int64_t *value) {
    *value = field == SHAPES_FIELD_POWER ? 250 : 1200;
    return 0;
}

int shapes_last_value(int is_real, shapes_kind_t *kind, shapes_value_t *value) {
    *kind = is_real ? SHAPES_KIND_REAL : SHAPES_KIND_WHOLE;
    *value = is_real ? (shapes_value_t){.real = 2.5} : (shapes_value_t){.whole = -3};
    return 0;
}

int shapes_samples(int is_real, shapes_kind_t *kind, unsigned *count, shapes_sample_t *samples) {
    *count = 1;
    return samples ? shapes_last_value(is_real, kind, &samples->value) : 0;
}

static shapes_speed_t fan = {900, SHAPES_SPEED_STEPS};

int shapes_speed(shapes_speed_t *speed) {
    *speed = fan;
    return 0;
}

int shapes_set_speed(const shapes_speed_t *speed) {
    fan = *speed;
    return 0;
}

int shapes_speed_in(shapes_speed_unit_t unit, int32_t *speed) {
    *speed = unit == SHAPES_SPEED_RPM ? 1800 : 3;
    return 0;
}

shapes_point_t shapes_mirror(int shift, shapes_point_t point) {
    return (shapes_point_t){.x = point.y + shift, .y = point.x};
}

int shapes_bump(uint32_t *number) {
    ++*number;
    return 0;
}

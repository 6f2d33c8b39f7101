#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "shapes.h"

int shapes_flash(const void *image, size_t size, unsigned *sum) {
    for (size_t i = 0; i < size; i++) *sum += ((const uint8_t *)image)[i];
    return 0;
}

int shapes_checksum(const char *data, size_t size, unsigned *sum) { return shapes_flash(data, size, sum); }

int shapes_set_key(const uint8_t key[4], unsigned *sum) { return shapes_flash(key, 4, sum); }

int shapes_read(void *buffer, size_t size, size_t *written) {
    *written = size < 3 ? size : 3;
    memcpy(buffer, "a\0c", *written);
    return 0;
}

int shapes_dump(void *buffer, size_t *size) {
    if (buffer) memset(buffer, 0xee, 40);
    *size = 40;
    return 0;
}

int shapes_mask(unsigned words, uint64_t *mask) {
    for (unsigned i = 0; i < words; i++) mask[i] = 1u << i;
    return 0;
}

int shapes_ids(unsigned wanted, uint32_t *ids, unsigned room, unsigned *total) {
    for (unsigned i = 0; i < room && i < wanted; i++) ids[i] = 10 + i;
    *total = wanted;
    return 0;
}

int shapes_pids(unsigned *count, unsigned *pids) {
    unsigned room = *count;
    *count = 2;
    if (room < 2) return SHAPES_TOO_SHORT;
    pids[0] = 51;
    pids[1] = 52;
    return 0;
}

/* The list is longer at each of the first calls. */
int shapes_bad_pages(unsigned *count, uint64_t *pages, uint32_t *times) {
    static unsigned length;
    unsigned room = *count;
    assert((pages == NULL) == (times == NULL));
    if (length < 3000) length += 1000;
    *count = length;
    if (room < length) return SHAPES_TOO_SHORT;
    for (unsigned i = 0; i < length; i++) {
        pages[i] = i;
        times[i] = 2 * i;
    }
    return 0;
}

int shapes_dot(unsigned count, int *products, const int *left, const int *right) {
    for (unsigned i = 0; i < count; i++) products[i] = left[i] * right[i];
    return 0;
}

int shapes_watch(const char *name, const uint32_t *ids, unsigned count) {
    assert(strlen(name) <= 4 && count <= SHAPES_MOST_IDS && ids);
    return 0;
}

int shapes_model(char *model, unsigned size) {
    assert(size <= 16);
    snprintf(model, size, "fifteen letters");
    return 0;
}

int shapes_lanes(uint8_t *count, uint16_t *lanes) {
    for (unsigned i = 0; i < *count && i < 250; i++) lanes[i] = i;
    *count = 250;
    return 0;
}

int shapes_slots(unsigned *count, unsigned *slots) {
    for (unsigned i = 0; i < *count && i < 10; i++) slots[i] = i;
    *count = 10;
    return 0;
}

int shapes_set_rails(const shapes_rails_t *rails) { return rails->count == 2 && rails->amps[1] == 4 ? 0 : SHAPES_UNSUPPORTED; }

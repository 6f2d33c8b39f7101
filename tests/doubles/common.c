#include "common.h"

#include <unistd.h>

static __thread char line[512];
static __thread const char *separator;

/* The variable may name several, with spaces between them. */
bool double_behaviour(const char *behaviour) {
    for (const char *wanted = getenv("DOUBLE_BEHAVIOUR"); wanted && *wanted;) {
        size_t length = strcspn(wanted, " ");
        if (length == strlen(behaviour) && !strncmp(wanted, behaviour, length)) return true;
        wanted += length + (wanted[length] == ' ');
    }
    return false;
}

void double_require(bool holds, const char *expectation) {
    if (holds) return;
    fprintf(stderr, "the double expected %s, in %s\n", expectation, line);
    abort();
}

static void append(const char *text) {
    size_t used = strlen(line);
    snprintf(line + used, sizeof line - used, "%s%s", separator, text);
    separator = ", ";
}

void double_enter(const char *function) {
    snprintf(line, sizeof line, "# %s(", function);
    separator = "";
}

void double_argument(const char *name, uint64_t value) {
    char digits[24];
    double_require(strncmp(name, "dv_ind", 6) || value < 2, "one of the two devices");
    snprintf(digits, sizeof digits, "%llu", (unsigned long long)value);
    append(digits);
}

static bool is_marker(const char *name) {
    return strstr(name, "FIRST") || strstr(name, "LAST") || strstr(name, "INVALID");
}

void double_enum_argument(const struct double_name *names, uint64_t value) {
    uint64_t flags = 0;
    for (const struct double_name *entry = names; entry->name; entry++) {
        if (entry->value == value && !is_marker(entry->name)) return append(entry->name);
        flags |= entry->value;
    }
    double_require(value == flags, "a value of the enum, or all of its flags");
    append("all");
}

void double_handle_argument(const char *type, const struct double_handle *handle) {
    if (!handle) return append("null");
    double_require(!strcmp(handle->type, type), "a handle of the declared type");
    append(handle->name);
}

void double_leave(void) {
    if (!getenv("DOUBLE_TRACE")) return;
    separator = "";
    append(")\n");
    double_require(write(1, line, strlen(line)) > 0, "a standard output");
}

uint32_t double_status(void) { return double_behaviour("status") ? 12345 : 0; }

void double_result(void *result, size_t size, bool is_struct) {
    char *bytes = result;
    double_require(result, "room for a result");
    for (size_t i = 0; i < size; i++) double_require(!bytes[i], "a zeroed result");
    if (is_struct && double_behaviour("growth")) memset(bytes + size, 0x5a, DOUBLE_GROWTH);
}

/* Whether a field says how much of an array is in use. */
static bool is_count(const char *name) {
    char word[80];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(" fine_value_count num_cache_types num_fw num_fw_info num_gpus num_links"
                  " num_numa_ranges num_options num_ports num_profiles num_rdma_dev num_rdma_ports"
                  " num_resource_profiles num_supported total_links ", word);
}

/* From 10 to 99, plus the index. */
uint64_t double_number(const char *name, int index) {
    unsigned sum = 0;
    if (double_behaviour("numbers")) return UINT64_MAX - 1;
    if (is_count(name)) return double_behaviour("counts") ? 1000000 : 3;
    if (!strcmp(name, "mem_actvity_acc")) name = "mem_activity_acc";
    for (; *name; name++) sum = sum * 31 + *name;
    return 10 + sum % 90 + index;
}

/* The second real value, which is never the zero that an untouched result has. */
uint64_t double_variant(const struct double_name *names) {
    int seen = 0;
    if (double_behaviour("enums")) return 0x7777;
    for (; names->name; names++)
        if (!is_marker(names->name) && !strstr(names->name, "NOTIF_NONE") && ++seen == 2) break;
    return names->value;
}

void double_bool(bool *result) { memset(result, double_behaviour("bool") ? 3 : 1, 1); }

void double_text(char *result, size_t size, const char *name) {
    if (double_behaviour("unterminated"))
        memset(result, 'x', size);
    else
        snprintf(result, size, "%s", double_behaviour("bad-utf8") ? "a\xff\xc3" : name);
}

bool double_list(void *items, size_t size, uint32_t *count, void (*fill)(void *)) {
    static uint32_t length = 2;
    if (!items) {
        *count = double_behaviour("huge-count") ? UINT32_MAX : length;
        if (double_behaviour("changing")) length = 50;
        return true;
    }
    uint32_t capacity = *count, written = length < capacity ? length : capacity;
    size_t stride = size + (double_behaviour("growth") && size > 8 ? DOUBLE_GROWTH : 0);
    for (uint32_t i = 0; i < written; i++) {
        double_result((char *)items + i * stride, size, size > 8);
        fill((char *)items + i * stride);
    }
    *count = double_behaviour("counts") ? 1000000 : written;
    return written == length;
}

void double_fill_index(uint32_t *index) { *index = 1; }

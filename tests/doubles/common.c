#include "common.h"

#include <unistd.h>

static __thread char line[512];
static __thread const char *separator;

bool double_mood(const char *mood) {
    const char *wanted = getenv("DOUBLE_MOOD");
    return wanted && !strcmp(wanted, mood);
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
    for (const struct double_name *it = names; it->name; it++) {
        if (it->value == value && !is_marker(it->name)) return append(it->name);
        flags |= it->value;
    }
    double_require(value == flags, "a value of the enum, or all of its flags");
    append("all");
}

void double_leave(void) {
    if (!getenv("DOUBLE_TRACE")) return;
    separator = "";
    append(")\n");
    double_require(write(1, line, strlen(line)) > 0, "a standard output");
}

uint32_t double_status(void) { return double_mood("status") ? 12345 : 0; }

void double_result(void *result, size_t size, bool is_struct) {
    char *bytes = result;
    double_require(result, "room for a result");
    for (size_t i = 0; i < size; i++) double_require(!bytes[i], "a zeroed result");
    if (is_struct && double_mood("growth")) memset(bytes + size, 0x5a, DOUBLE_GROWTH);
}

/* From 10 to 99, plus the index. */
uint64_t double_number(const char *name, int index) {
    unsigned sum = 0;
    if (double_mood("numbers")) return UINT64_MAX - 1;
    if (!strcmp(name, "num_supported")) return double_mood("counts") ? 1000000 : 3;
    if (!strcmp(name, "mem_actvity_acc")) name = "mem_activity_acc";
    for (; *name; name++) sum = sum * 31 + *name;
    return 10 + sum % 90 + index;
}

/* The second real value, which is never the zero that an untouched result has. */
uint64_t double_variant(const struct double_name *names) {
    int seen = 0;
    if (double_mood("enums")) return 0x7777;
    for (; names->name; names++)
        if (!is_marker(names->name) && !strstr(names->name, "NOTIF_NONE") && ++seen == 2) break;
    return names->value;
}

void double_bool(bool *result) { memset(result, double_mood("bool") ? 3 : 1, 1); }

void double_text(char *result, size_t size, const char *name) {
    if (double_mood("unterminated"))
        memset(result, 'x', size);
    else
        snprintf(result, size, "%s", double_mood("bad-utf8") ? "a\xff\xc3" : name);
}

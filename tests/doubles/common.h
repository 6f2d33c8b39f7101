/* The helpers that all doubles share. DOUBLE_BEHAVIOUR in the environment selects one misbehaviour. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a struct grows by in the behaviour "growth". */
#define DOUBLE_GROWTH 8192

/* An enum's values, ending in a null name. */
struct double_name {
    const char *name;
    uint64_t value;
};

/* What a handle points to. It is on the heap, so that valgrind sees a use after its end. */
struct double_handle {
    const char *type, *name;
};

bool double_behaviour(const char *behaviour);
void double_require(bool holds, const char *expectation);

/* Print a call as `# function(argument, ...)`, and abort on a bad argument. */
void double_enter(const char *function);
void double_argument(const char *name, uint64_t value);
void double_enum_argument(const struct double_name *names, uint64_t value);
void double_handle_argument(const char *type, const struct double_handle *handle);
void double_leave(void);
uint32_t double_status(void);

/* Aborts unless the memory for a result is zeroed. */
void double_result(void *result, size_t size, bool is_struct);

/* Patterns depend on names and never on offsets, so that every release gives the same values. */
uint64_t double_number(const char *name, int index);
uint64_t double_variant(const struct double_name *names);
void double_bool(bool *result);
void double_text(char *result, size_t size, const char *name);

/* Counts or fills a list of two, which in the behaviour "changing" has 50 once it has been counted.
 * It is false if the list did not fit. */
bool double_list(void *items, size_t size, uint32_t *count, void (*fill)(void *));
#define DOUBLE_LIST(items, count, type) \
    double_list(items, sizeof *items, count, (void (*)(void *))double_fill_##type)
void double_fill_index(uint32_t *index);

#define TRACE(...) (double_enter(__func__), __VA_ARGS__, double_leave())
#define NOTHING (void)0

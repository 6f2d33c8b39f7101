/* The functions of together.h. Each symbol that a C caller would not reach gives -1. */
#include "callback-returns-callback.h"
#include "const-inside-a-typedef.h"
#include "function-called-function.h"
#include "noreturn-on-a-result.h"

static double divide(double left, double right) { return left / right; }
static double (*pick(int which))(double, double) { return which == 3 ? divide : 0; }
static void nothing(void) {}
static void (*find(const char *name, int flags))(void) { return *name == 'x' && flags == 2 ? nothing : 0; }

int acme_get_table(struct acme_table *table) {
    *table = (struct acme_table){pick, find};
    return 0;
}

double acme_apply(double (*(*pick)(int))(double, double)) { return pick(3)(1, 8); }

int acme_select(acme_const_id id) { return id[15]; }
acme_const_config acme_default_config = {11};

int function(int value) { return value + 1; }
int symbol(int value) { return value + 2; }

static void __attribute__((noreturn)) fail(int code) { __builtin_trap(); }
void (__attribute__((noreturn)) *acme_fatal_handler(int slot))(int) { return slot ? fail : 0; }

int acme_seek(long offset) { return -1; }
int acme_seek64(long offset) { return 64; }
int acme_tell(void) { return -1; }
int acme_tell64(void) { return 65; }
int acme_skip(void) { return -1; }
int acme_skip64(void) { return 66; }
int acme_position = -1, acme_position64 = 67;

int acme_size(void) { return -1; }
int acme_size64(void) { return 68; }
int acme_grow(int by, int most) { return -1; }
int acme_grow64(long by, long most) { return (by + most) >> 40; }
int acme_limit = -1, acme_limit64 = 69;
int acme_peek(int at) { return at; }
int acme_flush(void) { return 70; }

/* This reads the whole register, as code from clang does for a `signed char`. */
int acme_widen(int level) { return level; }
int acme_wait(void *timer) { return timer == 0; }

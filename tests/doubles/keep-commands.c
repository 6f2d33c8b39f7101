/* Preloaded so that commands are appended to the overdrive file. Otherwise each would replace the last. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

static void *open_with(const char *function, const char *path, const char *mode) {
    void *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, function);
    return real(path, mode[0] == 'w' && strstr(path, "pp_od_clk_voltage") ? "a" : mode);
}

void *fopen(const char *path, const char *mode) { return open_with("fopen", path, mode); }

void *fopen64(const char *path, const char *mode) { return open_with("fopen64", path, mode); }

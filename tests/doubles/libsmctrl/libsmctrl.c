/* libsmctrl as it was measured. With DECEMBER_2024, the 2023.11 header gives that generation, which
 * has the same exports. With FORK, the 2023.3 header gives a fork that also accepts CUDA 12.2.
 * A mask that is set is left where a test can read it. */
#include "release.h"

#include <dlfcn.h>
#include <errno.h>

#if RELEASE == 20233
#define GENERATION 0
#elif RELEASE == 202311 && !defined DECEMBER_2024
#define GENERATION 1
#elif RELEASE == 202311
#define GENERATION 2
#else
#define GENERATION 3
#endif

#ifndef FORK
#define FORK 0
#endif

extern int cuda_double_version, cuda_double_devices[4];
int cuDeviceGetAttribute(int *value, int attribute, int device);
uint32_t *cuda_double_mask_place(void *stream, int version);

uint64_t smctrl_double_global;
static __thread uint64_t next_mask;
uint64_t smctrl_double_next(void) { return next_mask; }

/* What nvdebug shows of device 0: the TPCs of each GPC, ending in 0. With none, it is not loaded. */
int smctrl_double_gpcs[16] = {4, 3, 3};
bool smctrl_double_has_context = true;

static void exit_unless(bool holds) {
    if (!holds) fputs("libsmctrl: unsupported\n", stderr), exit(1);
}

/* The real hook ends the process at the next launch on a GPU that is too old. */
static void hook(int oldest_driver) {
    double_require(cuda_double_version >= oldest_driver, "a newer driver");
    for (int *capability = cuda_double_devices; GENERATION >= 2 && *capability; capability++) exit_unless(*capability >= 35);
}

void libsmctrl_set_global_mask(uint64_t mask) {
    hook((int[]){11000, 10020, 6050, 6050}[GENERATION]);
    if (GENERATION == 1 && cuda_double_version == 10020)
        double_require(dlsym(dlopen(NULL, RTLD_LAZY), "cudbgReportDriverApiErrorFlags"), "a libcuda with global symbols");
    smctrl_double_global = mask;
}

void libsmctrl_set_next_mask(uint64_t mask) {
    hook((int[]){11000, 11000, 6050, 6050}[GENERATION]);
    next_mask = mask;
}

static void write_stream_mask(void *stream, __uint128_t mask) {
    int major = cuda_double_version / 1000, minor = cuda_double_version % 1000 / 10;
    int newest_minor = major == 8 ? 0 : major <= 10 ? 2 : major == 11 ? 8 : (int[]){1 + FORK, 2, 6, 8}[GENERATION];
    double_require((uintptr_t)stream > 2, "no default stream");
    double_require(!getenv("MASK_OFF") && major != 8, "no write at a wrong offset");
    bool is_known = major >= 8 && major <= 12 && minor <= newest_minor;
    exit_unless(is_known || GENERATION == 0);
    if (!is_known) return;
    /* The first generation has the place of 12.0 for 12.2, Jetson's for 10.x, and only the old layout. */
    uint32_t *words = cuda_double_mask_place(stream, GENERATION == 0 && major == 12 ? 12000 : cuda_double_version);
    if (GENERATION == 0 && major == 10) words += 2;
    if (GENERATION == 0 || major < 12) words[0] = mask >> 32, words[1] = mask;
    else words[0] = 1, memcpy(words + 1, &mask, sizeof mask);
}

void libsmctrl_set_stream_mask(void *stream, uint64_t mask) {
    write_stream_mask(stream, mask | (__uint128_t)UINT64_MAX << 64);
}

#if GENERATION > 0
void libsmctrl_set_stream_mask_ext(void *stream, uint128_t mask) { write_stream_mask(stream, mask); }
#endif

/* TPCs are numbered through the GPCs, wrapping round at `width`. */
static int map(uint32_t *count, __uint128_t masks[12], int device, int width) {
    int tpc = 0;
    *count = 0;
    double_require(device != 16, "no overrun of the array");
    if (device != 0 || !smctrl_double_gpcs[0]) return ENOENT;
    if (smctrl_double_gpcs[12]) return ERANGE;
    if (GENERATION == 3 && !smctrl_double_has_context) return EIO;
    for (; smctrl_double_gpcs[*count]; ++*count) {
        masks[*count] = 0;
        for (int i = 0; i < smctrl_double_gpcs[*count]; i++) masks[*count] |= (__uint128_t)1 << tpc++ % width;
    }
    return GENERATION == 3 && tpc > width ? ERANGE : 0;
}

int libsmctrl_get_gpc_info(uint32_t *count, uint64_t **lent, int device) {
    static uint64_t masks[12];
    __uint128_t wide[12];
    int error = map(count, wide, device, 64);
    for (uint32_t i = 0; i < *count; i++) masks[i] = wide[i];
    if (!error) *lent = masks;
    return error;
}

#if GENERATION == 3
int libsmctrl_get_gpc_info_ext(uint32_t *count, uint128_t **lent, int device) {
    static uint128_t masks[12];
    int error = map(count, masks, device, 128);
    if (!error) *lent = masks;
    return error;
}
#endif

int libsmctrl_get_tpc_info(uint32_t *tpcs, int device) {
    __uint128_t masks[12];
    uint32_t count;
    int error = map(&count, masks, device, 128);
    if (!error) for (*tpcs = 0; count--;) *tpcs += smctrl_double_gpcs[count];
    return error;
}

int libsmctrl_get_tpc_info_cuda(uint32_t *tpcs, int device) {
    int sms;
    if (cuDeviceGetAttribute(&sms, 16, device)) return EIO;
    int capability = cuda_double_devices[device];
    if (capability < 35) return ENOTSUP;
    if (capability >= 90) fputs("libsmctrl: WARNING about Hopper\n", stderr);
    *tpcs = capability >= 70 || capability == 60 ? sms / 2 : sms;
    return 0;
}

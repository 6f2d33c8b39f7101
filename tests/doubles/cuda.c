/* A double of the CUDA driver. Tests set its variables. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int cuda_double_version = 12020;
/* Each device's compute capability, as 86 for 8.6, ending in 0. */
int cuda_double_devices[4] = {80};
/* The SMs of each device. With 0, there are 108 below capability 9, and 132 from there on. */
int cuda_double_sms;
/* Under CUDA 10.2, libsmctrl finds the global mask from the address of this. */
int cudbgReportDriverApiErrorFlags;

int cuInit(unsigned flags) { return cuda_double_devices[0] ? 0 : 100; }
int cuDriverGetVersion(int *version) { return *version = cuda_double_version, 0; }

int cuDeviceGetCount(int *count) {
    for (*count = 0; cuda_double_devices[*count];) ++*count;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    if (device < 0 || device > 3 || !cuda_double_devices[device]) return 101;
    int capability = cuda_double_devices[device];
    switch (attribute) {
    case 16: return *value = cuda_double_sms ?: capability < 90 ? 108 : 132, 0;
    case 75: return *value = capability / 10, 0;
    case 76: return *value = capability % 10, 0;
    default: abort();
    }
}

int cuDevicePrimaryCtxRetain(void **context, int device) { return *context = &cuda_double_version, 0; }
int cuCtxSetCurrent(void *context) { return 0; }

/* A stream is a pointer to a pointer to the driver's own memory. */
int cuStreamCreate(void **stream, int flags) {
    static _Alignas(16) char memory[64][4096];
    static void *streams[64];
    static int count;
    if (count == 64) abort();
    streams[count] = memory[count];
    return *stream = &streams[count++], 0;
}

/* Where this driver keeps a stream's mask. Only the distances between the places are real. */
uint32_t *cuda_double_mask_place(void *stream, int version) {
    return (uint32_t *)(*(char **)stream + (version < 12020 ? 256 : 280));
}

/* The TPCs that a stream disables. From 12.0 on, four words follow one that enables them. Before
 * that there are two, of which the upper is first. */
__uint128_t cuda_double_stream_mask(void *stream) {
    uint32_t *words = cuda_double_mask_place(stream, cuda_double_version);
    __uint128_t mask = 0;
    if (cuda_double_version < 12000) return (uint64_t)words[0] << 32 | words[1];
    if (words[0]) memcpy(&mask, words + 1, sizeof mask);
    return mask;
}

/* A double of the CUDA driver. Tests set its variables. */

int cuda_double_version = 12020;
/* Each device's compute capability, as 86 for 8.6, ending in 0. */
int cuda_double_devices[4] = {80};

int cuDriverGetVersion(int *version) { return *version = cuda_double_version, 0; }

int cuDeviceGetCount(int *count) {
    for (*count = 0; cuda_double_devices[*count];) ++*count;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) { return *context = &cuda_double_version, 0; }
int cuCtxSetCurrent(void *context) { return 0; }

/* A stream is a pointer to a pointer to the driver's own memory. */
int cuStreamCreate(void **stream, int flags) {
    static _Alignas(16) char memory[4][4096];
    static void *streams[4];
    static int count;
    streams[count] = memory[count];
    return *stream = &streams[count++], 0;
}

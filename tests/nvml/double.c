/* A double of NVML with two GPUs. It is compiled against one release's header, and reports the version VERSION.
   The test defines every other function of that header as one that is not supported. */
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MEBIBYTE (1ULL << 20)
#define NO_INSTANCE 0xFFFFFFFF
#define START_TIME 1700000000000000ULL
#define REQUIRE(is_valid) \
    if (!starts) return NVML_ERROR_UNINITIALIZED; \
    if (!(is_valid)) return NVML_ERROR_INVALID_ARGUMENT

struct nvmlDevice_st {
    const char *name;
    unsigned mebibytes, busy, celsius, milliwatts, processes;
};

struct nvmlEventSet_st {
    nvmlDevice_t device;
    unsigned long long pending;
};

static struct nvmlDevice_st gpus[] = {
    {"Double A", 81920, 73, 45, 250500, 2},
    {"Double B", 24576, 0, 31, 18250, 0},
};
static unsigned starts, open_sets;

static int is_gpu(nvmlDevice_t device) { return device == &gpus[0] || device == &gpus[1]; }

static nvmlReturn_t give_text(const char *text, char *buffer, unsigned length) {
    if (strlen(text) >= length) return NVML_ERROR_INSUFFICIENT_SIZE;
    strcpy(buffer, text);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlInit(void) {
    starts++;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void) {
    if (!starts || open_sets) abort();
    starts--;
    return NVML_SUCCESS;
}

__attribute__((destructor)) static void check_that_it_was_shut_down(void) {
    if (starts) abort();
}

const char *nvmlErrorString(nvmlReturn_t status) { return "the double's text"; }

/* NVIDIA's stub of 12.1 refuses this before nvmlInit too. */
nvmlReturn_t nvmlSystemGetNVMLVersion(char *version, unsigned length) {
    REQUIRE(version);
    return give_text(VERSION, version, length);
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
    REQUIRE(count);
    *count = LENGTH(gpus);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
    REQUIRE(index < LENGTH(gpus) && device);
    *device = &gpus[index];
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
    REQUIRE(is_gpu(device) && name);
    return give_text(device->name, name, length);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
    REQUIRE(is_gpu(device) && memory);
    if (memory->version != nvmlMemory_v2) return NVML_ERROR_FUNCTION_NOT_FOUND;
    memory->total = device->mebibytes * MEBIBYTE;
    memory->reserved = 512 * MEBIBYTE;
    memory->used = device->busy * 100 * MEBIBYTE;
    memory->free = memory->total - memory->reserved - memory->used;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    REQUIRE(is_gpu(device) && rates);
    *rates = (nvmlUtilization_t){.gpu = device->busy, .memory = device->busy / 2};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *celsius) {
    REQUIRE(is_gpu(device) && sensor == NVML_TEMPERATURE_GPU && celsius);
    *celsius = device->celsius;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
    REQUIRE(is_gpu(device) && milliwatts);
    *milliwatts = device->milliwatts;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *infos) {
    REQUIRE(is_gpu(device) && count && (infos || !*count));
    unsigned room = *count;
    *count = device->processes;
    if (room < *count) {
        /* A third process starts between the count and the list. */
        device->processes = 3;
        return NVML_ERROR_INSUFFICIENT_SIZE;
    }
    for (unsigned index = 0; index < *count; index++) {
        memset(&infos[index], 0x5A, sizeof *infos);
        infos[index].pid = 4001 + index;
        infos[index].usedGpuMemory = index < 2 ? (index + 1) * MEBIBYTE : (unsigned long long)NVML_VALUE_NOT_AVAILABLE;
        infos[index].gpuInstanceId = infos[index].computeInstanceId = NO_INSTANCE;
    }
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *values) {
    REQUIRE(is_gpu(device) && values);
    for (nvmlFieldValue_t *field = values; field < values + count; field++) {
        field->timestamp = START_TIME;
        field->latencyUsec = 20;
        field->nvmlReturn = NVML_SUCCESS;
        field->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
        memset(&field->value, 0x5A, sizeof field->value);
        switch (field->fieldId) {
        case NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION:
            field->valueType = NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
            field->value.ullVal = device->milliwatts * 86400ULL;
            break;
        case NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_TX:
            if (device->busy) {
                field->valueType = NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
                field->value.ullVal = 1000 + field->scopeId;
            } else {
                field->nvmlReturn = NVML_ERROR_NOT_SUPPORTED;
            }
            break;
#ifdef NVML_FI_PWR_SMOOTHING_ENABLED
        case NVML_FI_PWR_SMOOTHING_ENABLED:
            field->value.uiVal = 1;
            break;
#endif
        default:
            /* Any other id is answered too, so that a wrong one gives a wrong value. */
            field->value.uiVal = 999;
        }
    }
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t kind, unsigned long long last_seen,
                                  nvmlValueType_t *type, unsigned *count, nvmlSample_t *samples) {
    REQUIRE(is_gpu(device) && type && count && (!samples || *count));
    if (kind != NVML_TOTAL_POWER_SAMPLES) return NVML_ERROR_NOT_SUPPORTED;
    *type = NVML_VALUE_TYPE_UNSIGNED_INT;
    /* The query gives the size of the driver's buffer, which is not full. */
    if (!samples) {
        *count = 120;
        return NVML_SUCCESS;
    }
    unsigned room = *count;
    *count = 0;
    for (unsigned step = 1; step <= 2 && *count < room; step++) {
        if (START_TIME + step <= last_seen) continue;
        memset(&samples[*count], 0x5A, sizeof *samples);
        samples[*count].timeStamp = START_TIME + step;
        samples[(*count)++].sampleValue.uiVal = device->milliwatts + step;
    }
    return *count ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *set) {
    REQUIRE(set);
    *set = calloc(1, sizeof **set);
    open_sets++;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlEventSetFree(nvmlEventSet_t set) {
    if (!starts || !open_sets--) abort();
    free(set);
    return NVML_SUCCESS;
}

/* The second GPU has one Xid error, as soon as it is watched for that. */
nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t device, unsigned long long types, nvmlEventSet_t set) {
    REQUIRE(is_gpu(device) && set && !(types & ~nvmlEventTypeAll));
    if (device == &gpus[1]) *set = (struct nvmlEventSet_st){device, types & nvmlEventTypeXidCriticalError};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlEventSetWait(nvmlEventSet_t set, nvmlEventData_t *event, unsigned milliseconds) {
    REQUIRE(set && event);
    if (!set->pending) return NVML_ERROR_TIMEOUT;
    *event = (nvmlEventData_t){
        .device = set->device,
        .eventType = set->pending,
        .eventData = 79,
        .gpuInstanceId = NO_INSTANCE,
        .computeInstanceId = NO_INSTANCE,
    };
    set->pending = 0;
    return NVML_SUCCESS;
}

/* A double of ADL, after its documented behaviour. It aborts on a call that breaks the protocol.
 *
 * Adapters 0 and 1 are one new GPU with shared memory. Adapter 7 is an older one with no display.
 * The others are not AMD's, have another driver, or are on no bus. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s expected %s\n", __func__, #condition), abort()))
#define LENGTH(array) (int)(sizeof(array) / sizeof *(array))

static char behaviour[32];
static atomic_int open_handles, inside;

/* For the tests. */
void double_set_behaviour(const char *name) { snprintf(behaviour, sizeof behaviour, "%s", name); }
int double_open_handles(void) { return open_handles; }

static bool is(const char *name) { return !strcmp(behaviour, name); }

struct context {
    ADL_MAIN_MALLOC_CALLBACK allocate;
    int logs;
};

static const struct adapter {
    int index, bus, function, vendor;
    const char *name;
} adapters[] = {
    {0, 3, 0, 1002, "Double RX 7900"}, {3, 0, 0, 8086, "Another vendor"},
    {7, 0xc4, 1, 1002, "Double RX 5700"}, {1, 3, 0, 1002, "Double RX 7900"},
    {8, 9, 0, -1002, "Another driver"}, {9, -1, 0, 1002, "On no bus"},
};

static bool is_new(int index) { return index < 2; }

/* Each call passes through this, slowly enough for an overlap to show. */
static int enter(const struct context *context, int index) {
    REQUIRE(context && context->allocate);
    REQUIRE(inside++ == 0);
    for (volatile int i = 0; i < 2000; i++) continue;
    inside--;
    if (is("status")) return -100;
    for (int i = 0; i < LENGTH(adapters); i++)
        if (adapters[i].index == index) return ADL_OK;
    return ADL_ERR_INVALID_ADL_IDX;
}
#define ENTER(index)                          \
    int status = enter(context, index);       \
    if (status) return status
#define DONE (is("positive") ? ADL_OK_WAIT : ADL_OK)

static void text(char field[256], const char *value) {
    if (is("unterminated"))
        memset(field, 0xe9, 256);
    else
        strcpy(field, value);
}

/* ---- Contexts and adapters */

int ADL2_Main_Control_Create(ADL_MAIN_MALLOC_CALLBACK allocate, int present_only, ADL_CONTEXT_HANDLE *result) {
    REQUIRE(allocate && present_only == 1);
    if (is("no-driver")) return ADL_ERR;
    if (is("null")) return ADL_OK;
    struct context *context = *result = calloc(1, sizeof *context);
    context->allocate = allocate;
    open_handles++;
    return DONE;
}

int ADL2_Main_Control_Destroy(ADL_CONTEXT_HANDLE context) {
    enter(context, 0);
    REQUIRE(((struct context *)context)->logs == 0);
    ((struct context *)context)->allocate = NULL;
    free(context);
    open_handles--;
    return DONE;
}

int ADL2_Adapter_NumberOfAdapters_Get(ADL_CONTEXT_HANDLE context, int *count) {
    ENTER(0);
    *count = is("none") ? 0 : is("negative") ? -1 : is("huge") ? 1 << 30 : LENGTH(adapters);
    return DONE;
}

int ADL2_Adapter_AdapterInfo_Get(ADL_CONTEXT_HANDLE context, LPAdapterInfo entries, int size) {
    ENTER(0);
    if (size != LENGTH(adapters) * 1572) return ADL_ERR_INVALID_PARAM_SIZE;
    for (int i = 0; i < size; i++) REQUIRE(((char *)entries)[i] == 0);
    for (int i = 0; i < LENGTH(adapters); i++) {
        const struct adapter *adapter = &adapters[i];
        char display[32];
        snprintf(display, sizeof display, "\\\\.\\DISPLAY%d", i + 1);
        entries[i] = (AdapterInfo){
            .iAdapterIndex = adapter->index, .iBusNumber = adapter->bus, .iFunctionNumber = adapter->function,
            .iVendorID = adapter->vendor, .iPresent = 1, .iExist = 1, .iOSDisplayIndex = -1};
        text(entries[i].strAdapterName, adapter->name);
        text(entries[i].strDisplayName, display);
    }
    return DONE;
}

int ADL2_Adapter_Active_Get(ADL_CONTEXT_HANDLE context, int index, int *is_active) {
    ENTER(index);
    *is_active = index == 0;
    return DONE;
}

int ADL2_Adapter_ID_Get(ADL_CONTEXT_HANDLE context, int index, int *id) {
    ENTER(index);
    *id = index == 3 ? 0 : is_new(index) ? 111 : 222;
    return DONE;
}

#define MEMORY(info) \
    (info->iMemorySize = (is_new(index) ? 20LL : 8LL) << 30, info->iMemoryBandwidth = 800000, \
     text(info->strMemoryType, "GDDR6"))

int ADL2_Adapter_MemoryInfo_Get(ADL_CONTEXT_HANDLE context, int index, ADLMemoryInfo *info) {
    ENTER(index);
    MEMORY(info);
    return DONE;
}

int ADL2_Adapter_VRAMUsage_Get(ADL_CONTEXT_HANDLE context, int index, int *megabytes) {
    ENTER(index);
    *megabytes = is("negative-use") ? -1 : 5000;
    return DONE;
}

int ADL2_Graphics_Versions_Get(ADL_CONTEXT_HANDLE context, ADLVersionsInfo *info) {
    ENTER(0);
    text(info->strDriverVer, "19.10");
    return ADL_OK_WARNING;
}

int ADL2_Overdrive_Caps(ADL_CONTEXT_HANDLE context, int index, int *supported, int *enabled, int *version) {
    ENTER(index);
    if (is_new(index)) return ADL_ERR_NOT_SUPPORTED;
    *supported = 1, *enabled = 0, *version = 8;
    return DONE;
}

#ifndef OLD_DRIVER

int ADL2_Main_ControlX2_Create(
    ADL_MAIN_MALLOC_CALLBACK allocate, int present_only, ADL_CONTEXT_HANDLE *result, ADLThreadingModel model) {
    REQUIRE(model == ADL_THREADING_LOCKED);
    return ADL2_Main_Control_Create(allocate, present_only, result);
}

int ADL2_Main_Control_Refresh(ADL_CONTEXT_HANDLE context) {
    ENTER(0);
    return DONE;
}

int ADL2_Adapter_MemoryInfo2_Get(ADL_CONTEXT_HANDLE context, int index, ADLMemoryInfo2 *info) {
    ENTER(index);
    MEMORY(info);
    info->iHyperMemorySize = 1, info->iInvisibleMemorySize = 2, info->iVisibleMemorySize = 3;
    if (is("growth")) memset(info + 1, 0x5a, 8192);
    return DONE;
}

int ADL2_Adapter_MemoryInfoX4_Get(ADL_CONTEXT_HANDLE context, int index, ADLMemoryInfoX4 *info) {
    ENTER(index);
    MEMORY(info);
    info->iVramVendorRevId = 4, info->iMemoryBandwidthX2 = 5, info->iMemoryBitRateX2 = 6;
    return DONE;
}

int ADL2_Adapter_DedicatedVRAMUsage_Get(ADL_CONTEXT_HANDLE context, int index, int *megabytes) {
    ENTER(index);
    *megabytes = is("negative-use") ? -1 : 4500;
    return DONE;
}

int ADL2_Graphics_VersionsX2_Get(ADL_CONTEXT_HANDLE context, ADLVersionsInfoX2 *info) {
    return ADL2_Graphics_VersionsX3_Get(context, 0, info);
}

int ADL2_Graphics_VersionsX3_Get(ADL_CONTEXT_HANDLE context, int index, ADLVersionsInfoX2 *info) {
    ENTER(index);
    text(info->strDriverVer, is_new(index) ? "24.30" : "23.20");
    text(info->strCrimsonVersion, "25.3.1");
    return ADL_OK_WARNING;
}

/* ---- Sensors. The graphics clock is one higher in shared memory, to show which way was taken. */

static const int new_sensors[][2] = {
    {1, 2400}, {2, 2500}, {8, 55}, {14, 1500}, {15, 45}, {19, 97},
    {20, 30}, {21, 1050}, {27, 71}, {41, 16}, {60, -7}, {73, 310}};
static const int old_sensors[][2] = {{1, 800}, {2, 0}, {19, 65535}, {23, 35}, {27, -5}};

static int fill(int index, ADLPMLogDataOutput *output) {
    const int (*sensors)[2] = is_new(index) ? new_sensors : old_sensors;
    for (int i = 0; i < 256; i++) {
        REQUIRE(!output->sensors[i].supported);
        output->sensors[i].value = 99;
    }
    for (int i = 0; i < (is_new(index) ? LENGTH(new_sensors) : LENGTH(old_sensors)); i++)
        output->sensors[sensors[i][0]] = (ADLSingleSensorData){1, sensors[i][1]};
    return DONE;
}

int ADL2_New_QueryPMLogData_Get(ADL_CONTEXT_HANDLE context, int index, ADLPMLogDataOutput *output) {
    ENTER(index);
    return fill(index, output);
}

int ADL2_Overdrive8_PMLog_ShareMemory_Support(ADL_CONTEXT_HANDLE context, int index, int *supported, int option) {
    ENTER(index);
    REQUIRE(option == 0);
    *supported = is_new(index);
    return DONE;
}

/* Indexed by handle minus one. */
static enum { FREE, CREATED, STARTED } logs[64];

int ADL2_Device_PMLog_Device_Create(ADL_CONTEXT_HANDLE context, int index, ADL_D3DKMT_HANDLE *log) {
    ENTER(index);
    if (is("create-fails")) return ADL_ERR;
    for (*log = 1; logs[*log - 1] != FREE; ++*log) REQUIRE(*log < LENGTH(logs));
    logs[*log - 1] = CREATED;
    ((struct context *)context)->logs++, open_handles++;
    return DONE;
}

int ADL2_Overdrive8_PMLogSenorType_Support_Get(ADL_CONTEXT_HANDLE context, int index, int *count, int **ids) {
    ENTER(index);
    if (is("list-fails")) return ADL_ERR;
    *ids = ((struct context *)context)->allocate(LENGTH(new_sensors) * sizeof **ids);
    for (int i = 0; i < LENGTH(new_sensors); i++) (*ids)[i] = new_sensors[i][0];
    *count = is("negative-list") ? -1 : LENGTH(new_sensors);
    return DONE;
}

int ADL2_Overdrive8_PMLog_ShareMemory_Start(
    ADL_CONTEXT_HANDLE context, int index, int rate, int count, int *ids, ADL_D3DKMT_HANDLE *log, void **memory,
    int option) {
    ENTER(index);
    REQUIRE(rate == 1000 && count == -1 && !ids && option == 0 && logs[*log - 1] == CREATED);
    if (is("start-fails")) return ADL_ERR_RESOURCE_CONFLICT;
    logs[*log - 1] = STARTED;
    *memory = &logs[*log - 1];
    return DONE;
}

int ADL2_Overdrive8_PMLog_ShareMemory_Read(
    ADL_CONTEXT_HANDLE context, int index, int count, int *ids, void **memory, ADLPMLogDataOutput *output) {
    ENTER(index);
    REQUIRE(*(int *)*memory == STARTED && count == LENGTH(new_sensors) && ids[count - 1] == 73);
    if (is("read-fails")) return ADL_ERR;
    status = fill(index, output);
    output->sensors[1].value++;
    return status;
}

int ADL2_Overdrive8_PMLog_ShareMemory_Stop(ADL_CONTEXT_HANDLE context, int index, ADL_D3DKMT_HANDLE *log) {
    enter(context, index);
    REQUIRE(logs[*log - 1] == STARTED);
    logs[*log - 1] = CREATED;
    return DONE;
}

int ADL2_Device_PMLog_Device_Destroy(ADL_CONTEXT_HANDLE context, ADL_D3DKMT_HANDLE log) {
    enter(context, 0);
    REQUIRE(logs[log - 1] == CREATED);
    logs[log - 1] = FREE;
    ((struct context *)context)->logs--, open_handles--;
    return DONE;
}

#endif

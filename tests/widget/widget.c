/* An older build, which has only the second version of wdgtGetCount. */
#include <stdio.h>

#include "widget/widget.h"

wdgtResult_t wdgtInit(unsigned flags) { return puts("init") < 0; }
wdgtResult_t wdgtShutdown(void) { return puts("shutdown") < 0; }
const char *wdgtErrorString(wdgtResult_t result) { return "no such widget"; }
wdgtResult_t wdgtDeviceDestroy(wdgtDevice_t device) { return puts("destroy") < 0; }
long wdgtUptime(void) { return -5; }

wdgtResult_t wdgtDeviceOpen(unsigned index, wdgtDevice_t *device) {
    *device = (wdgtDevice_t)8;
    return index == 0 ? WDGT_SUCCESS : WDGT_ERROR_NOT_SUPPORTED;
}

wdgtResult_t wdgtDeviceGetName(wdgtDevice_t device, char *name, unsigned length) {
    return snprintf(name, length, "Widget") < 0;
}

wdgtResult_t wdgtDeviceGetSignature(wdgtDevice_t device, wdgtSignature_t *signature) {
    *signature = (wdgtSignature_t){WDGT_UNIT_RPM, {3, 4}};
    return WDGT_SUCCESS;
}

wdgtResult_t wdgtGetMemory(wdgtMemory_v2_t *memory) {
    memory->used = 5;
    return memory->version != wdgtMemory_v2;
}

wdgtResult_t wdgtSetLimit(const wdgtLimit_t *limit) {
    return limit->struct_size != sizeof *limit || limit->watts != 9 || limit->memory.version != wdgtMemory_v2;
}

wdgtResult_t wdgtGetCount_v2(unsigned *count) {
    *count = 1;
    return WDGT_SUCCESS;
}

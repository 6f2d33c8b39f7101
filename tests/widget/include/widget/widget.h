/* An invented library, laid out and versioned as GPU vendors do it. */
#include <extra.h>
#include <stdarg.h>
#include "widget/types.h"

wdgtResult_t wdgtInit(unsigned flags);
wdgtResult_t wdgtShutdown(void);
const char *wdgtErrorString(wdgtResult_t result) __asm__("wdgtErrorString_r2");
wdgtResult_t wdgtDeviceOpen(unsigned index, wdgtDevice_t *device);
wdgtResult_t wdgtDeviceDestroy(wdgtDevice_t device);
wdgtResult_t wdgtDeviceGetName(wdgtDevice_t device, char *name, unsigned length);
wdgtResult_t wdgtDeviceGetSignature(wdgtDevice_t device, wdgtSignature_t *signature);
wdgtResult_t wdgtGetMemory(wdgtMemory_v2_t *memory);
wdgtResult_t wdgtSetLimit(const wdgtLimit_t *limit);
wdgtResult_t wdgtLog(const char *format, va_list arguments);
wdgtResult_t wdgtGetLanes(wdgtLanes_t *lanes);
wdgtResult_t wdgtGetTrace(wdgtTrace_t *trace);
long wdgtUptime(void);
wdgtResult_t wdgtGetCount_v2(unsigned *count);
wdgtResult_t wdgtGetCount_v3(unsigned *count);
#define wdgtGetCount wdgtGetCount_v3
#ifdef WDGT_PREVIEW
wdgtResult_t wdgtPreview(bool is_on);
#endif

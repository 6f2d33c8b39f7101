/* The functions that the header cases declare, each with a result that tells it apart. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "attributes-and-callbacks.h"
#include "records-by-value.h"

const uint32_t acme_abi_level = 7;

int acme_attach(const acme_host_t *host) {
    host->notice(0, "attached");
    return host->alloc == 0;
}

int acme_uuid_get(uint32_t index, uint8_t uuid[16]) {
    memset(uuid, index, 16);
    return 0;
}

int acme_log(const char *format, ...) {
    va_list more;
    va_start(more, format);
    int whole = va_arg(more, int);
    return whole + (int)va_arg(more, double);
}

acme_point_t acme_swap(acme_point_t point, acme_packet_t packet) {
    return (acme_point_t){point.y, point.x, point.count + (packet.stamp >> 40)};
}

int acme_poll_old(void) { return 0; }
int acme_open(unsigned index) { return 1; }
int acme_open_v2(unsigned index, unsigned flags) { return 2; }
int acme_open_v3(unsigned index, unsigned long long flags) { return flags >> 40; }
int acme_close(unsigned index) { return 1; }
int acme_close_r2(unsigned index) { return 2; }
int acme_copy_v2(unsigned count) { return count + 2; }
int acme_hooks_set(const void *hooks) { return *(const int *)hooks; }
int acme_shutdown(void) { return 9; }
int acme_start(int flags) { return flags + 1; }
int acme_plain(int value) { return value + 2; }
void *acme_acquire(unsigned long size) { return malloc(size); }
void acme_release(void *block) { free(block); }

/* Records whose layout, or whose way through registers, Rust cannot simply copy. */
#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) { uint8_t kind; uint64_t stamp; } acme_packet_t;
typedef union { unsigned low : 4; uint32_t whole; int wide : 20; } acme_view_t;
typedef struct { float x, y; int count; } acme_point_t;
typedef struct { float x, y __attribute__((aligned(8))); } acme_spaced_t;

acme_point_t acme_swap(acme_point_t point, acme_packet_t packet);
float acme_sum(acme_spaced_t pair);

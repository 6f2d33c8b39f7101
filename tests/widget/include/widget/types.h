typedef enum { WDGT_SUCCESS, WDGT_ERROR_NOT_SUPPORTED, WDGT_ERROR_INSUFFICIENT_SIZE } wdgtResult_t;
typedef enum { WDGT_UNIT_PERCENT, WDGT_UNIT_RPM } wdgtUnit_t;
typedef struct wdgtDevice_st *wdgtDevice_t;
typedef struct { wdgtUnit_t unit; unsigned long words[WDGT_WORDS]; } wdgtSignature_t;
typedef struct { unsigned version; unsigned long long used; } wdgtMemory_v2_t;
#define wdgtMemory_v2 (unsigned)(sizeof(wdgtMemory_v2_t) | 2 << 24)
typedef struct { unsigned short struct_size; int watts; wdgtMemory_v2_t memory; } wdgtLimit_t;
typedef struct __attribute__((aligned(64))) { float lanes[16]; } wdgtLanes_t;
typedef struct { unsigned count; unsigned samples[]; } wdgtTrace_t;

typedef enum { WDGT_SUCCESS, WDGT_ERROR_NOT_SUPPORTED, WDGT_ERROR_INSUFFICIENT_SIZE } wdgtResult_t;
typedef enum { WDGT_UNIT_PERCENT, WDGT_UNIT_RPM } wdgtUnit_t;
typedef struct wdgtDevice_st *wdgtDevice_t;
typedef struct { wdgtUnit_t unit; unsigned long words[WDGT_WORDS]; } wdgtSignature_t;

/* The library of 2.0 keeps exporting `acme_get_model` for old programs. It is not taken for an earlier release,
   and `acme_get_heat` works. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
#if ACME_RELEASE >= 2
#define acme_get_model acme_get_model_v2
typedef struct { int degrees; } acme_heat_t;
acme_status_t acme_get_heat(acme_heat_t *heat);
#endif
acme_status_t acme_get_model(int *model);

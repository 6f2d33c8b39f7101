/* The wrapper takes a limit. The name and the comment both say so. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef struct { unsigned milliwatts; } acme_limit_t;
/** @param[in] limit what to set */
acme_status_t acme_set_power_limit(unsigned device, acme_limit_t *limit);

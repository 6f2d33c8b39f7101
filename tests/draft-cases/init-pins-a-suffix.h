/* After `init` on this, and `vendor` with `ACME_RELEASE` as 2, `acme_start` calls `acme_start_v3` in that release. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
#if ACME_RELEASE >= 2
#define acme_start acme_start_v3
acme_status_t acme_start(int device, int flags);
#else
#define acme_start acme_start_v2
acme_status_t acme_start(int device);
#endif

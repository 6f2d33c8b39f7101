/* The ABI of `acme_get_job` is the same in 1.0 and 2.0. One wrapper serves both, with no rule for the struct or
   with `also` on either of its names. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
#if ACME_RELEASE >= 2
typedef struct acme_job_v2_st { unsigned pid; } acme_job_v2_t, acme_job_t;
acme_status_t acme_added(void);
#else
typedef struct acme_job_v2_st { unsigned pid; } acme_job_v2_t;
typedef struct acme_job_st { unsigned pid; } acme_job_t;
#endif
acme_status_t acme_get_job(acme_job_t *job);

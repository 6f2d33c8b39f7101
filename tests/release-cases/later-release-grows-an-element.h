/* Only 1.0 is vendored. On a library of 2.0, which says so in its version's text, `acme_get_tasks` is refused. */
typedef enum { ACME_SUCCESS, ACME_ERROR_INSUFFICIENT_SIZE } acme_status_t;
typedef struct {
    unsigned pid;
    unsigned long bytes;
#if ACME_RELEASE >= 2
    unsigned long locked_bytes;
#endif
} acme_task_t;
acme_status_t acme_get_version(char *text, unsigned length); /* "1.0" or "2.0" */
acme_status_t acme_get_tasks(unsigned *count, acme_task_t *tasks);

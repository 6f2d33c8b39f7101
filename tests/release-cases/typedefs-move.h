/* Each name stands for another definition in 2.0. One wrapper serves both releases, and reads each one's layout. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef struct { unsigned pid; struct { unsigned cpu; } place; } acme_task_v1_t;
typedef struct { unsigned long bytes; struct { unsigned node, cpu; } place; unsigned pid; } acme_task_v2_t;
#if ACME_RELEASE >= 2
typedef acme_task_v2_t acme_task_t;
typedef enum { ACME_IDLE, ACME_WAITING, ACME_BUSY } acme_state_v2_t, acme_state_t;
acme_status_t acme_added(void);
#else
typedef acme_task_v1_t acme_task_t;
typedef enum { ACME_IDLE, ACME_BUSY } acme_state_t;
#endif
acme_status_t acme_get_tasks(unsigned *count, acme_task_t *tasks);
acme_status_t acme_get_state(acme_state_t *state);

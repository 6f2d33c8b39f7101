/* Each function gets a wrapper from its draft. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef struct acme_card *acme_card_t;
typedef struct acme_queue *acme_queue_t;
typedef struct acme_event *acme_event_t;
typedef struct { unsigned long handle; } acme_agent_t;
typedef struct { unsigned count; unsigned *ids; } acme_list_t;
typedef struct { acme_card_t card; unsigned long what; } acme_notice_t;
acme_status_t acme_get_card(unsigned index, acme_card_t *card);
acme_status_t acme_queue_create(acme_queue_t *queue);
acme_status_t acme_queue_destroy(acme_queue_t queue);
acme_status_t acme_event_create(acme_event_t *event);
acme_status_t acme_event_destroy(acme_event_t event);
acme_status_t acme_get_list(acme_list_t *list);                             /* a pointer and a count in a struct */
acme_status_t acme_wait(acme_notice_t *notice);                             /* a handle in a struct */
acme_status_t acme_flash(const void *image, unsigned long size);            /* bytes */
acme_status_t acme_agent_level(acme_agent_t agent, int *level);             /* a handle that is a struct by value */
acme_status_t acme_event_record(acme_event_t event, acme_queue_t queue);    /* a second owned handle */
acme_status_t acme_current_queue(acme_queue_t *queue);                      /* a borrowed handle of an owned type */
acme_status_t acme_each_agent(int (*visit)(int id, void *data), void *data); /* a callback for the call's duration */

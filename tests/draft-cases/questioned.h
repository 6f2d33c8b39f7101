/* The soundness of any entry depends on something that the header does not show, so no draft is ready. */
#include <stddef.h>
#include <stdint.h>
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef struct acme_pool *acme_pool_t;
typedef struct acme_queue *acme_queue_t;
typedef unsigned long long acme_deviceptr;
typedef struct { int watts; } acme_limit_t;
typedef struct { unsigned version; int level; } acme_info_t;
typedef struct { char text[8]; unsigned length; } acme_note_t;
typedef struct { unsigned n; unsigned item[1]; } acme_table_t;
typedef struct { unsigned used; unsigned item[8]; } acme_slots_t;

/* Lengths */
acme_status_t acme_send(const char *data, size_t bytes);
acme_status_t acme_log(const char *text, int upto);
acme_status_t acme_get_ids(uint32_t *ids, uint32_t max_ids, uint32_t *written);
acme_status_t acme_get_history(double *reading, int back);
acme_status_t acme_get_tags(unsigned *count, unsigned *tags);
acme_status_t acme_get_uuid(unsigned char *uuid);
acme_status_t acme_set_position(const float *xyz);
acme_status_t acme_set_note(const acme_note_t *note);
/** @param[out] ids an array with one element for each partition */
acme_status_t acme_get_partition(uint32_t *ids);
acme_status_t acme_get_wide_name(uint16_t *name);
acme_status_t acme_get_all_limits(acme_limit_t *limit);
acme_status_t acme_get_fans(unsigned *out);
acme_status_t acme_get_speed(unsigned last_index, unsigned *speed);
acme_status_t acme_get_volt(unsigned channel_mask, unsigned *volt);
acme_status_t acme_get_table(acme_table_t *table);
acme_status_t acme_set_slots(const acme_slots_t *slots);
acme_status_t acme_set_title(const char *begin, const char *end);
/** @param[out] value receives 4 values */
acme_status_t acme_get_lane(unsigned *value);

/* Directions */
acme_status_t acme_get_answer(acme_limit_t *request, acme_limit_t *response);
acme_status_t acme_get_and_set(unsigned *value);
acme_status_t acme_set_control(uint32_t *control);
acme_status_t acme_exchange(acme_limit_t *limit);
/** @param[out] limit the limit */
acme_status_t acme_set_limit(int device, acme_limit_t *limit);

/* Ownership */
acme_status_t acme_pool_create(acme_pool_t *pool);
acme_status_t acme_pool_destroy(acme_pool_t pool);
acme_status_t acme_queue_create(acme_queue_t *queue);
acme_status_t acme_queue_destroy(acme_queue_t queue);
acme_status_t acme_get_default_queue(acme_queue_t *queue);
acme_status_t acme_queue_get_depth(acme_queue_t queue, int *depth);
acme_status_t acme_remove_card(unsigned index);
acme_status_t acme_device_reset(void);
acme_status_t acme_register_name(const char *name);

/* Addresses, and a version that no constant gives */
acme_status_t acme_mem_free(acme_deviceptr memory);
acme_status_t acme_fill(acme_deviceptr target, int pattern);
acme_status_t acme_wake(uint64_t thread_handle);
acme_status_t acme_get_info(acme_info_t *info);

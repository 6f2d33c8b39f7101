/* An invented library, with a function for each way to read or pass a value that needs a run. */
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t id;
    uint32_t power;
} shapes_sensor_t;

typedef struct {
    float ratio;
    double loads[3];
} shapes_gauge_t;

int shapes_power(shapes_sensor_t *sensor);
int shapes_powers(shapes_sensor_t *sensors, uint32_t *count);
int shapes_load(int which, float *load);
int shapes_gauge(shapes_gauge_t *gauge);
int shapes_set_gauge(const shapes_gauge_t *gauge, double *ratio_seen);
int shapes_vendor(int which, char *vendor, size_t size);
int shapes_same_file(const char *one, const char *other, int *is_same);

/* The test makes a second release, with SHAPES_RELEASE defined as 2. */
#if SHAPES_RELEASE == 2
int shapes_added(void);
#endif

#define SHAPES_TOO_SHORT 7
#define SHAPES_UNSUPPORTED 3

/* Handles. */
typedef struct shapes_card *shapes_card_t;
typedef struct shapes_card *shapes_managed_card_t;
typedef struct shapes_queue *shapes_queue_t;
typedef struct shapes_event *shapes_event_t;
typedef struct shapes_node *shapes_node_t;
typedef struct { uint64_t handle; } shapes_agent_t;
typedef struct { shapes_card_t card; shapes_queue_t queue; uint64_t what; } shapes_notice_t;

const char *shapes_take_log(void);
int shapes_card(unsigned index, shapes_card_t *card);
int shapes_card_pair(shapes_card_t cards[2]);
int shapes_fan(shapes_managed_card_t card, unsigned *speed);
int shapes_queue_create(shapes_queue_t *queue);
int shapes_queues_create(shapes_queue_t *queues, unsigned count);
int shapes_queue_destroy(shapes_queue_t queue);
int shapes_queue_id(shapes_queue_t queue, unsigned *id);
int shapes_queue_sum(const shapes_queue_t *queues, unsigned count, unsigned *sum);
int shapes_current_queue(shapes_queue_t *queue);
shapes_queue_t shapes_default_queue(void);
shapes_node_t shapes_queue_node(shapes_queue_t queue);
int shapes_node_queue_id(shapes_node_t node, unsigned *id);
int shapes_event_create(shapes_queue_t queue, shapes_event_t *event);
int shapes_event_destroy(shapes_queue_t queue, shapes_event_t event);
int shapes_event_record(shapes_event_t event, shapes_queue_t queue, shapes_card_t *card);
int shapes_agent(shapes_agent_t *agent);
int shapes_agent_level(shapes_agent_t agent, int *level);
int shapes_wait(shapes_notice_t *notice);
int shapes_notify(const shapes_notice_t *notice, uint64_t *sum);

/* Structs. */
#if SHAPES_RELEASE == 2
#define SHAPES_FIELD_CLOCK 1
#define SHAPES_FIELD_POWER 2
#define SHAPES_FIELD_NOISE 3
typedef struct { double weight; int32_t x; int32_t y; } shapes_point_t;
#define SHAPES_PORT_VERSION 22
#else
#define SHAPES_FIELD_POWER 1
#define SHAPES_FIELD_CLOCK 2
#define SHAPES_FIELD_NOISE 3
typedef struct { int32_t x; int32_t y; float weight_of_old; } shapes_point_t;
#define SHAPES_PORT_VERSION 11
#endif
typedef enum { SHAPES_KIND_WHOLE, SHAPES_KIND_REAL } shapes_kind_t;
typedef enum { SHAPES_SPEED_RPM, SHAPES_SPEED_PERCENT, SHAPES_SPEED_STEPS } shapes_speed_unit_t;
typedef union { int64_t whole; double real; } shapes_value_t;
typedef struct { uint32_t mode; uint32_t count; uint32_t *ids; } shapes_list_t;
typedef struct { const uint16_t *ids; size_t count; char *label; } shapes_lent_t;
typedef struct { uint16_t *ids; size_t count; } shapes_given_t;
typedef struct { uint32_t room; uint32_t count; uint64_t *events; } shapes_batch_t;
typedef struct { const char *name; const void *data; uint8_t size; } shapes_request_t;
typedef struct { uint32_t version; uint32_t width; } shapes_port_t;
typedef struct { uint32_t id, scope; int status; shapes_kind_t kind; shapes_value_t value; } shapes_field_t;
typedef struct { uint64_t at; shapes_value_t value; } shapes_sample_t;
typedef struct { int32_t speed; shapes_speed_unit_t unit; } shapes_speed_t;

int shapes_list(shapes_list_t *list);
int shapes_lent(shapes_lent_t *lent);
int shapes_given(shapes_given_t *given);
int shapes_batch(shapes_batch_t *batch);
int shapes_submit(const shapes_request_t *request, unsigned *sum);
int shapes_ports(shapes_port_t *ports, unsigned *count);
int shapes_port_pair(shapes_port_t ports[2]);
int shapes_set_ports(const shapes_port_t *ports, unsigned count);
int shapes_fields(int count, shapes_field_t *fields);
int shapes_field(shapes_field_t *field);
int shapes_field_number(unsigned field, int64_t *value);
int shapes_samples(int is_real, shapes_kind_t *kind, unsigned *count, shapes_sample_t *samples);
int shapes_last_value(int is_real, shapes_kind_t *kind, shapes_value_t *value);
int shapes_speed(shapes_speed_t *speed);
int shapes_set_speed(const shapes_speed_t *speed);
int shapes_speed_in(shapes_speed_unit_t unit, int32_t *speed);
shapes_point_t shapes_mirror(int shift, shapes_point_t point);
int shapes_bump(uint32_t *number);

/* Arrays and bytes. */
#define SHAPES_MOST_IDS 3
int shapes_flash(const void *image, size_t size, unsigned *sum);
int shapes_checksum(const char *data, size_t size, unsigned *sum);
int shapes_read(void *buffer, size_t size, size_t *written);
int shapes_dump(void *buffer, size_t *size);
int shapes_mask(unsigned words, uint64_t *mask);
int shapes_ids(unsigned wanted, uint32_t *ids, unsigned room, unsigned *total);
int shapes_pids(unsigned *count, unsigned *pids);
int shapes_bad_pages(unsigned *count, uint64_t *pages, uint32_t *times);
int shapes_dot(unsigned count, int *products, const int *left, const int *right);
int shapes_set_key(const uint8_t key[4], unsigned *sum);
int shapes_watch(const char *name, const uint32_t *ids, unsigned count);
int shapes_model(char *model, unsigned size);
int shapes_lanes(uint8_t *count, uint16_t *lanes);
int shapes_slots(unsigned *count, unsigned *slots);
typedef struct { unsigned count, volts[4], amps[4]; } shapes_rails_t;
int shapes_set_rails(const shapes_rails_t *rails);

/* Closures. */
int shapes_each(int (*visit)(int id, void *data), void *data);
int shapes_each_on_thread(int (*visit)(int id, void *data), void *data);
int shapes_run_on_thread(void (*work)(void));
int shapes_call_late(void);
void shapes_describe(void (*show)(const char *name, const shapes_sensor_t *sensor, shapes_agent_t agent, double load));

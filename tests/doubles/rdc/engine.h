/* RDC as `rdc-observed.tsv` shows it, reading the simulated GPUs. An engine is an embedded handle, or
 * the one daemon, which answers at DAEMON. */
#include "release.h"

#include <pthread.h>
#include <unistd.h>

#define DAEMON "daemon.test:50051"
#define GARBAGE 0xdd
#define EACH(i, n) for (uint32_t i = 0; i < (n); i++)
#define IDS 1024
#define GPUS 32
/* From 7.0 on, another number for GPU 0. */
#define ALIAS 1024

/* The real library ends the process. */
#define DIES_UNLESS(holds) double_require(holds, #holds)
/* The real library continues, and misbehaves. Only the replay may trigger this. */
#define GOES_WRONG_UNLESS(holds) double_require((holds) || double_behaviour("lenient"), #holds)

struct group {
    bool exists;
    char name[256];
    uint32_t count, members[128];
};

struct watch {
    bool is_active;
    uint32_t gpu_group, field_group;
    struct group gpus, fields;
    uint64_t period;
    double age;
    uint32_t samples;
};

struct series {
    uint32_t gpu, field, count, attempts;
    uint64_t sampled;
    rdc_field_value *samples;
};

struct total {
    uint64_t count, sum, min, max;
};

struct job {
    char *id;
    bool is_running;
    uint32_t group;
    struct group gpus;
    uint64_t started, stopped;
    struct {
        struct total power, gpu_clock, memory_clock, busy, temperature, memory, pcie;
        uint64_t energy, powered, most_memory;
    } on[GPUS];
};

struct engine {
    pthread_mutex_t lock;
    pthread_t threads[4];
    uint32_t thread_count, last_gpu_group, last_field_group, watch_count, series_count;
    _Atomic bool is_stopping;
    bool is_auto, is_corrupt;
    uint64_t started, trimmed;
    struct group gpu_groups[IDS], field_groups[IDS];
    struct watch watches[128];
    struct series series[512];
    struct job jobs[16];
#if RELEASE >= 64
    struct {
        bool has_had_policy, has_policy[3], has_setting[3];
        rdc_policy_t policies[3];
        rdc_config_setting_t settings[3];
        rdc_policy_register_callback callback;
        uint32_t health, health_fields;
    } of[IDS];
#endif
};

/* What a test has ordered with `rdc_double_obey`. GPU 1 is the one that has a defect. */
struct orders {
    _Atomic bool daemon_is_away, daemon_hangs, daemon_is_old;
    _Atomic bool is_unprivileged, has_stuck_settings, gets_late_member;
    _Atomic bool has_one_gpu, lacks_metrics, lacks_sensors, gives_no_samples;
};
extern struct orders double_orders;

struct handle {
    /* Null for a connection that nothing answers. */
    struct engine *engine;
    bool is_remote, was_registered[IDS];
};

/* Opens a call: checks the handle, and gives `engine`, locked until the call returns. */
#define ENTER_OR(status)                                         \
    if (!p_rdc_handle) return RDC_ST_INVALID_HANDLER;            \
    __attribute__((cleanup(double_unlock))) struct engine *engine = double_lock(p_rdc_handle); \
    __attribute__((unused)) bool is_remote = ((struct handle *)p_rdc_handle)->is_remote;       \
    if (!engine) return status
#define ENTER ENTER_OR(RDC_ST_CLIENT_ERROR)
/* For the calls that came after 6.2, which an old daemon lacks. */
#define ENTER_NEWER ENTER; NEED(!is_remote || !double_orders.daemon_is_old, CLIENT_ERROR)
#define NEED(holds, status) if (!(holds)) return RDC_ST_##status
#define FIND(name, groups, id) \
    NEED((id) < IDS && engine->groups[id].exists, NOT_FOUND); \
    __attribute__((unused)) struct group *name = &engine->groups[id]

struct engine *double_lock(struct handle *handle);
void double_unlock(struct engine **engine);
uint64_t double_now(void);
void double_restart_daemon(void);
void double_at_exit(void);

uint32_t double_gpu_count(void);
bool double_read_file(uint32_t gpu, const char *name, char *text, size_t size);
void double_write_file(uint32_t gpu, const char *name, uint64_t number);
int64_t double_read_number(uint32_t gpu, const char *name);
bool double_is_field(uint32_t field);
bool double_is_named(uint32_t field, const char *name);
bool double_measure(uint32_t gpu, uint32_t field, rdc_field_value *value);

bool double_has(const struct group *group, uint32_t member);
rdc_status_t double_add_group(struct group *groups, uint32_t *last, const char *name, uint32_t *id);
rdc_status_t double_watch(struct engine *, uint32_t gpus, uint32_t fields, uint64_t period, double age, uint32_t samples);
rdc_status_t double_unwatch(struct engine *, uint32_t gpus, uint32_t fields);
void double_update(struct engine *);
void double_account(struct engine *, uint32_t gpu, const rdc_field_value *sample);
void double_check_policies(struct engine *);
bool double_is_configured(struct engine *, uint32_t group);

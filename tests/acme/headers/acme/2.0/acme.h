/* An invented library, with the shapes and kinds of rule that AMD's headers do not need. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ACME_ALL 0xFFFFFFFFFFFFFFFF
#define ACME_NAME "acme"
#define ACME_SCALE 0.5f
#define ACME_TWICE(x) (2 * (x))

typedef enum { ACME_OK, ACME_SHORT, ACME_BAD = -1 } acme_status_t;
typedef enum { ACME_MODE_FAST = 1, ACME_MODE_COLD = 2, ACME_MODE_QUIET = 4 } acme_mode_t;
typedef enum { ACME_KIND_COUNT, ACME_KIND_RATIO, ACME_KIND_LABEL } acme_kind_t;

typedef struct {
    unsigned is_on : 1;
    int trim : 5;
    acme_kind_t kind : 3;
} acme_switches_t;

typedef struct {
    uint64_t limit;
    char label[8];
    acme_switches_t switches;
    uint32_t step_count;
    uint16_t steps[4];
    double gain;
} acme_config_t;

typedef struct {
    acme_kind_t type;
    union {
        int64_t count;
        double ratio;
        char label[16];
    };
} acme_reading_t;

acme_status_t acme_configure(const acme_config_t *config);
acme_status_t acme_config(acme_config_t *config);
acme_status_t acme_read(acme_kind_t kind, acme_reading_t *reading);
acme_status_t acme_set_modes(uint32_t modes, uint32_t *seen);
acme_status_t acme_modes(uint32_t *modes);
acme_status_t acme_length(const char *text, size_t *length);
acme_status_t acme_sum(const int32_t *numbers, uint8_t count, int64_t *sum);
acme_status_t acme_double(uint16_t *numbers, size_t count);
acme_status_t acme_corners(uint16_t corners[3]);
acme_status_t acme_ports(uint32_t ports[4], uint32_t *count);
acme_status_t acme_heat(uint32_t *heat);
acme_status_t acme_age(uint32_t *age);
acme_status_t acme_age_v2(uint64_t *age);
acme_status_t acme_width(uint64_t *width);
const char *acme_motto(void);
double acme_half(double self);
void acme_touch(void);

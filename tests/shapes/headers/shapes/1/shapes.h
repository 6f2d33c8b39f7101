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

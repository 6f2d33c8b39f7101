/* A C double. No real library has all of these shapes. */
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "shapes.h"

int shapes_power(shapes_sensor_t *sensor) {
    *sensor = (shapes_sensor_t){1, 250};
    return 0;
}

int shapes_powers(shapes_sensor_t *sensors, uint32_t *count) {
    if (sensors) {
        sensors[0] = (shapes_sensor_t){1, 30};
        sensors[1] = (shapes_sensor_t){2, UINT32_MAX};
    }
    *count = 2;
    return 0;
}

int shapes_load(int which, float *load) {
    *load = which ? 0.5f : -1;
    return 0;
}

int shapes_gauge(shapes_gauge_t *gauge) {
    *gauge = (shapes_gauge_t){INT32_MAX, {0.25, DBL_MAX, -1}};
    return 0;
}

int shapes_set_gauge(const shapes_gauge_t *gauge, double *ratio_seen) {
    *ratio_seen = gauge->ratio;
    return 0;
}

int shapes_vendor(int which, char *vendor, size_t size) {
    snprintf(vendor, size, "%s", which ? "acme\n" : "N/A");
    return 0;
}

int shapes_same_file(const char *one, const char *other, int *is_same) {
    *is_same = strcmp(one, other) == 0;
    return 0;
}

#if SHAPES_RELEASE == 2
int shapes_added(void) { return 0; }
#endif

#include <pthread.h>

#include "shapes.h"

static int (*last_visit)(int id, void *data);
static void *last_data;

int shapes_each(int (*visit)(int id, void *data), void *data) {
    last_visit = visit;
    last_data = data;
    for (int id = 1; id <= 3; id++) {
        if (visit(id, data)) return SHAPES_UNSUPPORTED;
    }
    return 0;
}

static void *visit_once(void *unused) {
    last_visit(4, last_data);
    return unused;
}

static void *run(void *work) {
    ((void (*)(void))work)();
    return NULL;
}

int shapes_run_on_thread(void (*work)(void)) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, work);
    return pthread_join(thread, NULL);
}

int shapes_each_on_thread(int (*visit)(int id, void *data), void *data) {
    pthread_t thread;
    last_visit = visit;
    last_data = data;
    pthread_create(&thread, NULL, visit_once, NULL);
    return pthread_join(thread, NULL);
}

int shapes_call_late(void) { return last_visit(5, last_data); }

void shapes_describe(void (*show)(const char *name, const shapes_sensor_t *sensor, shapes_agent_t agent, double load)) {
    show("first", &(shapes_sensor_t){1, 30}, (shapes_agent_t){2}, 0.5);
    show(NULL, &(shapes_sensor_t){2, 60}, (shapes_agent_t){3}, 1.5);
}

/* How a test changes the daemon, or the machine, while it runs. */
#include "engine.h"

struct orders double_orders;

void rdc_double_obey(const char *order) {
    const struct {
        const char *order;
        _Atomic bool *flag, value;
    } all[] = {
        {"stop", &double_orders.daemon_is_away, true},
        {"start", &double_orders.daemon_is_away, false},
        {"hang", &double_orders.daemon_hangs, true},
        {"resume", &double_orders.daemon_hangs, false},
        {"old-daemon", &double_orders.daemon_is_old, true},
        {"unprivileged", &double_orders.is_unprivileged, true},
        {"stuck-settings", &double_orders.has_stuck_settings, true},
        {"late-member", &double_orders.gets_late_member, true},
        {"one-gpu", &double_orders.has_one_gpu, true},
        {"no-metrics", &double_orders.lacks_metrics, true},
        {"no-sensors", &double_orders.lacks_sensors, true},
        {"no-samples", &double_orders.gives_no_samples, true},
    };
    bool is_reset = !strcmp(order, "normal"), is_known = is_reset;
    if (!strcmp(order, "start")) double_restart_daemon();
    EACH(i, sizeof all / sizeof *all) {
        if (is_reset) *all[i].flag = false;
        if (strcmp(order, all[i].order)) continue;
        *all[i].flag = all[i].value;
        is_known = true;
    }
    DIES_UNLESS(is_known);
}

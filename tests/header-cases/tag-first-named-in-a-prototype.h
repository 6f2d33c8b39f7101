/* Right: each parameter is a pointer to a struct, which is one type in all prototypes. */
int acme_wait(struct acme_timer *timer);
int acme_cancel(const struct acme_timer *timer);
typedef int (*acme_alarm_fn)(struct acme_alarm *alarm);
int acme_ring(struct acme_bell *bell);
struct acme_bell { int pitch; };

/* Right: this is C23, or C with assert.h and stdalign.h, and the symbol is acme_start. */
static_assert(sizeof(long) == 8, "64 bits only");
struct acme_slot { alignas(16) char bytes[4]; };
[[deprecated]] int acme_start_old(void);
int acme_start(int flags);

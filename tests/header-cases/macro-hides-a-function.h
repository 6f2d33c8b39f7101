/* Right: acme_size, acme_grow and acme_limit stand for the symbols that end in 64. acme_count and
 * acme_total are left out. acme_peek and acme_flush call their own symbols. */
int acme_size(void);
int acme_size64(void);
#define acme_size() acme_size64()

int acme_grow(int by, int most);
int acme_grow64(long by, long most);
#define ACME_WIDENED(name) name##64
#define acme_grow(by, most) (ACME_WIDENED(acme_grow)((by), (most)))

extern int acme_limit, acme_limit64;
#define acme_limit acme_limit64

int acme_count(int by, int most);
#define acme_count(by, most) acme_grow64(most, by)

extern struct { int (*acme_total)(void); } *acme_dispatcher;
int acme_total(void);
#define acme_total acme_dispatcher->acme_total

int acme_peek(int at);
#define acme_peek(at) ((at) < 0 ? 0 : acme_peek(at))

int acme_flush(void);
#define acme_flush() acme_size64()
#undef acme_flush

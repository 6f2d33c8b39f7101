/* Right: `pick` takes (int) and gives a pointer to (double, double); `find` gives a pointer to
 * (void). A callback that passes what Rust cannot is reported. */
struct acme_table {
    double (*(*pick)(int which))(double left, double right);
    void (*(*find)(const char *name, int flags))(void);
};
typedef char (*(*(*acme_deep_fn)(short))(float))(long);
extern int (*(*acme_pickers[2])(char))(float);
int acme_get_table(struct acme_table *table);
double acme_apply(double (*(*pick)(int which))(double left, double right));

struct acme_split { float x; int none[0]; float y; };
float acme_add_split(struct acme_split split);

struct acme_gap;
struct acme_gap_hooks { float (*sum)(struct acme_gap gap); };
struct acme_gap { float x, y __attribute__((aligned(8))); };

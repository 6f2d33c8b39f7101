/* Right: the argument is passed as the first member, so -1 fills the 32-bit register. A union of
 * pointers is passed like a pointer anyway, and stays a union. */
typedef union __attribute__((transparent_union)) { signed char level; unsigned char bits; } acme_level_t;
typedef union { short depth; unsigned short bits; } acme_depth_t __attribute__((__transparent_union__));
typedef union __attribute__((transparent_union)) { int *whole; float *part; } acme_number_t;
typedef int (*acme_deepen_fn)(acme_depth_t depth);
int acme_widen(acme_level_t level);
int acme_follow(acme_number_t number);

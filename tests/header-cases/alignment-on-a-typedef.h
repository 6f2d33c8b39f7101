/* Right: acme_line_t is aligned to 64. Each typedef with an alignment of its own is reported, and a
 * wrapper has no shape for a pointer to one, unless its buffer has that alignment. */
typedef struct { unsigned long word[8]; } acme_line_t __attribute__((aligned(64)));
typedef acme_line_t acme_same_line_t;
typedef struct { int low, high; } acme_pair_t __attribute__((aligned(16)));
typedef int acme_wide_int_t __attribute__((aligned(16)));
typedef float acme_lanes_t[8] __attribute__((aligned(32)));
typedef unsigned long acme_loose_t __attribute__((aligned(1)));
typedef struct { char tag; acme_wide_int_t wide; char more; acme_loose_t loose; } acme_holder_t;

int acme_read_line(acme_line_t *line);
int acme_read_same_line(acme_same_line_t *line);
int acme_read_pair(acme_pair_t *pair);
int acme_read_wide(acme_wide_int_t *wide);
int acme_read_lanes(acme_lanes_t *lanes);
int acme_write_lanes(const acme_lanes_t lanes);

/* The C half of the questions in facts.rs. It includes nothing that could clash with a header. */
#define SHOW(x) ((x) < 0 ? __builtin_printf("%lld\n", (long long)(x)) \
                         : __builtin_printf("%llu\n", (unsigned long long)(x)))

/* A record whose bytes are a pattern, its complement, or for seed 0 zeroes. */
static void *filled(unsigned long size, int seed) {
    static unsigned char buffers[3][1 << 16] __attribute__((aligned(4096)));
    for (unsigned long at = 0; at < size; at++)
        buffers[seed][at] = seed == 0 ? 0 : (at * 167 + 91) ^ (seed == 1 ? 0 : 255);
    return buffers[seed];
}

static unsigned long long digest(const void *record, unsigned long size) {
    unsigned long long sum = 0;
    for (unsigned long at = 0; at < size; at++) sum = sum * 31 + ((const unsigned char *)record)[at];
    return sum;
}

static unsigned long long bits_of(double number) {
    unsigned long long bits;
    __builtin_memcpy(&bits, &number, 8);
    return bits;
}

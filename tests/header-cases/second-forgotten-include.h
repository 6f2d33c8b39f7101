/* Right: `init` finds that both stdint.h and stddef.h are forgotten, though the second shows only
 * after 20 errors. */
struct acme_counters {
    uint32_t a0; uint32_t a1; uint32_t a2; uint32_t a3; uint32_t a4; uint32_t a5;
    uint32_t b0; uint32_t b1; uint32_t b2; uint32_t b3; uint32_t b4; uint32_t b5;
    uint32_t c0; uint32_t c1; uint32_t c2; uint32_t c3; uint32_t c4; uint32_t c5;
    uint32_t d0; uint32_t d1; uint32_t d2; uint32_t d3; uint32_t d4; uint32_t d5;
};
int acme_get_counters(struct acme_counters *counters, size_t size);

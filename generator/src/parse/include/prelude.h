/* Read before every header. Only some versions of clang have _Float16, and Rust has none, so it is
 * bound as bytes. */
struct bindsmith_float16 {
    unsigned short bits;
};
#define _Float16 struct bindsmith_float16

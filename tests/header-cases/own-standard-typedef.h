/* A header from a 32-bit past that defines standard names itself.
 * Right: uint32_t has 8 bytes, ssize_t has 4, int8_t is unsigned, and uint16_t is what it says. */
typedef unsigned long uint32_t;
typedef int ssize_t;
typedef unsigned char int8_t;
typedef unsigned short uint16_t;
struct acme_old { int8_t tiny; uint16_t small; uint32_t words[2]; ssize_t length; };
ssize_t acme_get_old_word(uint32_t *word);

/* Macros that are no plain integers, and limits within #if. */
#include <limits.h>
#include <stdint.h>
#include <xmmintrin.h>

#if UINT_MAX == 0xFFFFFFFFUL && ULONG_MAX > UINT_MAX
typedef unsigned acme_word_t;
#else
typedef unsigned char acme_word_t;
#endif

#define ACME_CONTINUED (1 | \
                        4 \
)
#define ACME_TEXT ("a\"b\\c\n\t\x7f\xe9" "?\a")
#define ACME_JOINED "v" ACME_TEXT_TAIL
#define ACME_TEXT_TAIL "1.2"
#define ACME_WITH_ZERO "a\0b"
#define ACME_WIDE L"wide"
#define ACME_LETTER 'x'
#define ACME_HALF 0.5f
#define ACME_PI 3.14159265358979323846
#define ACME_NOWHERE ((void *)-1)
#define ACME_COMPILED_AT __TIME__
#define ACME_LOOP_A ACME_LOOP_B
#define ACME_LOOP_B ACME_LOOP_A
#define ACME_BLOCK { 0, 1 }

typedef enum { ACME_SLOW, ACME_FAST } acme_speed_t;
typedef void (*acme_free_fn)(void *);
#define ACME_USUAL_SPEED ((acme_speed_t)1)
#define ACME_STATIC ((acme_free_fn)0)
#define ACME_TRANSIENT ((acme_free_fn)-1)
static const char ACME_NAME[] = "acme";

typedef struct { char tag; __m128 lanes; } acme_vector_t;

#define ACME_PER_THREAD(name) name
#define acme_copy ACME_PER_THREAD(acme_copy_v2)
int acme_copy(acme_word_t count);

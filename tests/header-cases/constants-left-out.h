/* Right: each ACME_* is a constant with gcc's value. Each ACME_NOT_* is left out, with its one cause. */
#define ACME_UNSET (__builtin_nanf(""))
#define ACME_NO_LIMIT (1.0 / 0.0)
#define ACME_NO_FLOOR (-__builtin_inff())
#define ACME_MAGIC "a\0b"
#define ACME_TERMINATED "ab\0"
#define ACME_TITLE L"acme"
#define ACME_SHORT_TITLE u"\u00e9\U0001F600" "a"
#define ACME_LONG_TITLE L"\x1234" L"5"

struct acme_id { unsigned high; unsigned short low; };
static const struct acme_id ACME_CODEC_ID = { 12, 23 };
static const int ACME_STEPS[] = { 3, 4 };
static const unsigned char ACME_SIGNATURE[4] = "\0asm";
static const unsigned char ACME_PADDED[16] = "ab";
static const char ACME_UNTERMINATED[4] = "RIFF";
#define ACME_USUAL_ID ACME_CODEC_ID
#define ACME_OTHER_ID ((struct acme_id){ .low = -1 })
#define ACME_STEP_COUNT (sizeof ACME_STEPS / sizeof ACME_STEPS[0])

typedef struct {
    char name[4];
    struct acme_id ids[2];
    enum acme_grade { ACME_PLAIN, ACME_FINE } grade;
    int trim : 5, : 3, level : 7;
    float scale __attribute__((aligned(16)));
    const char *label;
    void (*hook)(void);
    _Bool is_set;
} acme_preset_t;
static const acme_preset_t ACME_BRACED = { "a\xe9", { { 1, 2 }, { 3 } }, ACME_FINE, -3, 9, 1, "one", 0, 4 };
static const acme_preset_t ACME_UNBRACED = { 'a', 0, 0, 0, 1, 2, 3, 4, ACME_FINE, 2.9 };
static const acme_preset_t ACME_DESIGNATED = { .ids[1].low = 7, .level = 5, 0.1, .name = { "xyz" } };
static const short ACME_GRID[3][2] = { [1] = { 1, 2 }, { 3 } };

int acme_pick(const struct acme_id *id);

static const union acme_either { int whole; float part; } ACME_NOT_UNION = { 1 };
static const int ACME_NOT_RANGE[4] = { [0 ... 2] = 1 };
static const int ACME_NOT_SMALL[5000] = { 1 };
static const int *const ACME_NOT_ADDRESSES[] = { ACME_STEPS };
#define ACME_NOT_PART ACME_CODEC_ID.low
#define ACME_NOT_CALL acme_pick(0)
#define ACME_NOT_DECLARED (acme_missing + 1)
#define ACME_NOT_TYPE unsigned long
#define ACME_NOT_PRECISE 1.0L
#define ACME_NOT_QUIET __builtin_nansf("")
#define ACME_NOT_KEPT 1
#undef ACME_NOT_KEPT

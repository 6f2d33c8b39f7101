/* Built against each header, with RELEASE as 1 or 2. Release 2 keeps the first `acme_width`, and
 * with ONLY_OLD_WIDTH has no other. */
#include <acme.h>
#include <string.h>

static acme_config_t settings;

acme_status_t acme_configure(const acme_config_t *it) {
    bool is_right = it->limit == 3 && !strcmp(it->label, "seven77") && it->switches.is_on &&
                    it->switches.trim == -9 && it->switches.kind == ACME_KIND_LABEL &&
                    it->step_count == 2 && it->steps[1] == 600;
    settings = *it;
    return is_right ? ACME_OK : ACME_BAD;
}

acme_status_t acme_config(acme_config_t *it) { return *it = settings, ACME_OK; }

acme_status_t acme_read(acme_kind_t kind, acme_reading_t *it) {
    static int calls;
    it->type = ++calls > 3 ? 9 : kind;
    if (kind == ACME_KIND_COUNT) it->count = -5;
    if (kind == ACME_KIND_RATIO) it->ratio = 0.25;
    if (kind == ACME_KIND_LABEL) strcpy(it->label, "warm");
    return ACME_OK;
}

acme_status_t acme_set_modes(uint32_t modes, uint32_t *seen) { return *seen = modes, ACME_OK; }
acme_status_t acme_modes(uint32_t *modes) { return *modes = ACME_MODE_QUIET | 64, ACME_OK; }
acme_status_t acme_length(const char *text, size_t *length) { return *length = strlen(text), ACME_OK; }

acme_status_t acme_sum(const int32_t *numbers, uint8_t count, int64_t *sum) {
    while (count--) *sum += numbers[count];
    return ACME_OK;
}

acme_status_t acme_double(uint16_t *numbers, size_t count) {
    while (count--) numbers[count] *= 2;
    return ACME_OK;
}

acme_status_t acme_corners(uint16_t corners[3]) { return corners[2] = 7, ACME_OK; }

acme_status_t acme_ports(uint32_t ports[4], uint32_t *count) {
    ports[0] = 80, ports[1] = 443;
    *count = RELEASE == 1 ? 2 : 99;
    return ACME_OK;
}

acme_status_t acme_heat(uint32_t *heat) { return *heat = RELEASE == 1 ? 41 : 41000, ACME_OK; }
acme_status_t acme_age(uint32_t *age) { return *age = 1, ACME_OK; }
const char *acme_motto(void) { return "motto"; }
double acme_half(double self) { return self / 2; }
void acme_touch(void) {}

#if RELEASE == 2
acme_status_t acme_age_v2(uint64_t *age) { return *age = 1ull << 40, ACME_OK; }
#endif

#if RELEASE == 2 && !defined ONLY_OLD_WIDTH
__attribute__((symver("acme_width@@ACME_2"))) acme_status_t wide(uint64_t *width) {
    return *width = 1ull << 33, ACME_OK;
}
#define OLD_WIDTH "acme_width@ACME_1"
#else
#define OLD_WIDTH "acme_width@@ACME_1"
#endif

__attribute__((symver(OLD_WIDTH))) acme_status_t narrow(uint16_t *width) {
    return *width = 16, ACME_OK;
}

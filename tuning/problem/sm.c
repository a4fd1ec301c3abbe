#include "tuning/problem/sm.h"

#include "tuning/problem/scalar.h"

#include <strings.h>

/* The SMs are in ascending order. */
static const struct {
    uint32_t sm, shared_kib, threads, blocks;
} known[] = {
    {75, 64, 1024, 16},   {80, 164, 2048, 32},  {86, 100, 1536, 16},  {87, 164, 1536, 16},  {88, 100, 1536, 16},
    {89, 100, 1536, 24},  {90, 228, 2048, 32},  {100, 228, 2048, 32}, {103, 228, 2048, 32}, {107, 228, 1024, 16},
    {110, 228, 1536, 24}, {120, 100, 1536, 24}, {121, 100, 1536, 24},
};

SmLimits sm_limits(uint32_t sm) {
    size_t row = COUNT_OF(known) - 1;
    while (row > 0 && known[row].sm > sm) {
        --row;
    }
    const uint32_t shared = known[row].shared_kib * 1024;
    const uint32_t reserved = sm >= SM_FIRST_ASYNC ? 1024 : 0;
    return (SmLimits){sm, known[row].sm, shared, shared - reserved, known[row].threads, known[row].blocks};
}

/* Drops nvcc's prefix, and its suffix for one architecture's or one family's features. */
static ShortText bare_number(const char *text) {
    static const char *const prefixes[] = {"sm_", "sm", "compute_"};
    size_t skipped = 0;
    for (size_t i = 0; skipped == 0 && i < COUNT_OF(prefixes); ++i) {
        skipped = strncasecmp(text, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    }
    ShortText word = short_printf("%s", text + skipped);
    char *const suffix = word.text + strspn(word.text, "0123456789.");
    if (text_same(suffix, "a") || text_same(suffix, "f")) {
        *suffix = '\0';
    }
    return word;
}

bool sm_parse(const char *text, uint32_t *sm, Error *error) {
    enum { LEAST_TENFOLD = 350 }; /* CUB and NVBench write sm_86 as 860 */
    ShortText digits = bare_number(text);
    char *const point = strchr(digits.text, '.');
    Scalar number = 0;
    const bool whole = scalar_parse(TYPE_U32, digits.text, &number, error) && number >= SM_OLDEST; /* 90.0 is 90 */
    if (!whole && point != NULL && strlen(point) == 2) {
        memmove(point, point + 1, 2);
    }
    const bool numeric = scalar_parse(TYPE_U32, digits.text, &number, error);
    number /= number >= LEAST_TENFOLD && number % 10 == 0 ? 10 : 1;
    if (!numeric || number > SM_NEWEST) {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not an SM; write one like 90, sm_90, 9.0 or 900", text);
    }
    if (number < SM_OLDEST) {
        return FAIL(error, ERROR_INPUT, "%s is older than sm_%d, the oldest SM supported", text, SM_OLDEST);
    }
    *sm = (uint32_t)number;
    return true;
}

/* sm_87 and sm_101 are Tegra parts, whose code runs on no other GPU. */
uint32_t sm_nearest_target(uint32_t sm, const int32_t *targets, size_t count) {
    uint32_t nearest = 0;
    for (size_t i = 0; i < count; ++i) {
        const uint32_t target = (uint32_t)targets[i];
        if (target == sm || (target < sm && target != 87 && target != 101)) {
            nearest = MAX(nearest, target);
        }
    }
    return nearest;
}

ShortText sm_range_text(uint32_t first, uint32_t last) {
    if (last == SM_NEWEST) {
        return short_printf("sm_%u up", first);
    }
    return last > first ? short_printf("sm_%u to sm_%u", first, last) : short_printf("sm_%u", first);
}

uint32_t sm_known_count(void) {
    return COUNT_OF(known);
}

uint32_t sm_known_at(uint32_t index) {
    return known[index].sm;
}

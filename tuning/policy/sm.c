#include "tuning/policy/sm.h"

#include "tuning/problem/scalar.h"

#include <string.h>
#include <strings.h>

/* Ascending. A row without figures borrows those of the row above. */
static const struct {
    uint32_t sm, shared_kib, threads, blocks;
} known[] = {
    {75, 64, 1024, 16},   {80, 164, 2048, 32},  {86, 100, 1536, 16},  {87, 164, 1536, 16},  {88, 100, 1536, 16},
    {89, 100, 1536, 24},  {90, 228, 2048, 32},  {100, 228, 2048, 32}, {103, 228, 2048, 32}, {107, 0, 0, 0},
    {110, 228, 1536, 24}, {120, 100, 1536, 24}, {121, 100, 1536, 24},
};

SmLimits sm_limits(uint32_t sm) {
    size_t row = COUNT_OF(known) - 1;
    while (row > 0 && (known[row].sm > sm || known[row].shared_kib == 0)) {
        --row;
    }
    const uint32_t shared = known[row].shared_kib * 1024;
    const uint32_t reserved = sm >= SM_FIRST_ASYNC ? 1024 : 0;
    return (SmLimits){sm, known[row].sm, shared, shared - reserved, known[row].threads, known[row].blocks};
}

bool sm_parse(const char *text, uint32_t *sm, Error *error) {
    Word digits;
    FORMAT(digits.text, "%s", strncasecmp(text, "sm", 2) == 0 ? text + 2 + (text[2] == '_') : text);
    char *const point = strchr(digits.text, '.');
    Scalar number = 0;
    const bool whole = scalar_parse(TYPE_U32, digits.text, &number, error) && number >= SM_OLDEST; /* 90.0 is 90 */
    if (!whole && point != NULL && strlen(point) == 2) {
        memmove(point, point + 1, 2);
    }
    if (!scalar_parse(TYPE_U32, digits.text, &number, error) || number > SM_NEWEST) {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not an SM; write one like 90, sm_90 or 9.0", text);
    }
    if (number < SM_OLDEST) {
        return FAIL(error, ERROR_INPUT, "%s is older than sm_%d, the oldest SM supported", text, SM_OLDEST);
    }
    *sm = (uint32_t)number;
    return true;
}

uint32_t sm_known_count(void) {
    return COUNT_OF(known);
}

uint32_t sm_known_at(uint32_t index) {
    return known[index].sm;
}

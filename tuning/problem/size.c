#include "tuning/problem/size.h"

#include "tuning/problem/scalar.h"

#include <inttypes.h>

static bool parse_power(const char *text, SignedScalar *size) {
    const size_t digits = strcspn(text, "+-");
    Word exponent_text;
    FORMAT(exponent_text.text, "%.*s", (int)digits, text);
    uint64_t exponent = 0;
    uint64_t offset = 0;
    if (!text_to_u64(exponent_text.text, &exponent) ||
        (text[digits] != '\0' && !text_to_u64(text + digits + 1, &offset))) {
        return false;
    }
    *size = ((SignedScalar)1 << MIN(exponent, 100)) + (text[digits] == '-' ? -(SignedScalar)offset : offset);
    return true;
}

bool size_parse(const char *text, uint64_t *size, Error *error) {
    SignedScalar parsed = -1;
    Scalar plain = 0;
    if (strncmp(text, "2^", 2) == 0) {
        (void)parse_power(text + 2, &parsed);
    } else if (scalar_parse(TYPE_I128, text, &plain, error)) {
        parsed = (SignedScalar)plain;
    }
    if (parsed < 0) {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not a size; write one like 1000, 1e6, 2^20 or 2^20+1", text);
    }
    if (parsed > SIZE_MOST) {
        return FAIL(error, ERROR_INPUT, "%.60s is above the largest size, %s", text, size_text(SIZE_MOST).text);
    }
    *size = (uint64_t)parsed;
    return true;
}

Word size_text(uint64_t size) {
    Word word;
    const uint32_t exponent = 63 - (uint32_t)__builtin_clzll((size + 1) | 1);
    const uint64_t past = size + 1 - ((uint64_t)1 << exponent);
    if (exponent >= 12 && past <= 2) {
        static const char *const offsets[] = {"-1", "", "+1"};
        FORMAT(word.text, "2^%u%s", exponent, offsets[past]);
    } else {
        FORMAT(word.text, "%" PRIu64, size);
    }
    return word;
}

int size_ascending(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

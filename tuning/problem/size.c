#include "tuning/problem/size.h"

#include "tuning/problem/scalar.h"

#include <inttypes.h>

/* A^B or A**B, perhaps with +C or -C, or else A<<B; -1 for other text. A<<B+C is refused, since C and Python would add
 * C to the exponent. */
static SignedScalar parse_power(const char *text) {
    ShortText packed = {""};
    for (const char *at = text; *at != '\0' && strlen(text) < sizeof packed.text; ++at) {
        APPEND(packed.text, "%.*s", *at != ' ', at);
    }
    const size_t digits = strspn(packed.text, "0123456789");
    const char *const mark = packed.text + digits;
    const bool shift = strncmp(mark, "<<", 2) == 0;
    if (*mark != '^' && !shift && strncmp(mark, "**", 2) != 0) {
        return -1;
    }
    const char *const rest = mark + (*mark == '^' ? 1 : 2);
    const char *const sign = rest + strcspn(rest, "+-");
    uint64_t base = 0;
    uint64_t exponent = 0;
    uint64_t offset = 0;
    if (!text_to_u64(short_printf("%.*s", (int32_t)digits, packed.text).text, &base) ||
        !text_to_u64(short_printf("%.*s", (int32_t)(sign - rest), rest).text, &exponent) ||
        (*sign != '\0' && (shift || !text_to_u64(sign + 1, &offset)))) {
        return -1;
    }
    const uint64_t factor = shift ? 2 : MIN(base, 2 * SIZE_MOST);
    SignedScalar size = shift ? base : 1;
    for (uint64_t i = 0; i < MIN(exponent, 128) && size >> 66 == 0; ++i) {
        size *= factor;
    }
    return size + (*sign == '-' ? -(SignedScalar)offset : offset);
}

bool size_parse(const char *text, uint64_t *size, Error *error) {
    Scalar plain = 0;
    const SignedScalar parsed = scalar_parse(TYPE_I128, text, &plain, error) ? (SignedScalar)plain : parse_power(text);
    if (parsed < 0) {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not a size; write one like 1000, 1e6, 2^20 or 2^20+1", text);
    }
    if (parsed > SIZE_MOST) {
        return FAIL(error, ERROR_INPUT, "%.60s is above the largest size, %s", text, size_text(SIZE_MOST).text);
    }
    *size = (uint64_t)parsed;
    return true;
}

/* A group like 048 is no size of its own, and the groups of 65,536 hardly make a power of two by chance. */
Grouping size_grouping(const char *list, uint64_t *joined) {
    Grouping found = GROUPING_NONE;
    ShortText piece;
    for (const char *start = list; text_split(&start, ",", piece.text, sizeof piece.text);) {
        uint64_t number = 0;
        uint64_t group = 0;
        bool sure = false;
        if (strlen(piece.text) > 3 || !text_to_u64(piece.text, &number) || number == 0) {
            continue;
        }
        const uint64_t lead = number;
        for (const char *next = start; next != NULL && *next != ' ' && number < SIZE_MOST / 1000 &&
                                       text_split(&next, ",", piece.text, sizeof piece.text) &&
                                       strlen(piece.text) == 3 && text_to_u64(piece.text, &group);) {
            number = 1000 * number + group;
            sure |= piece.text[0] == '0';
        }
        const Grouping grouping = sure || __builtin_popcountll(number) == 1 ? GROUPING_SURE : GROUPING_POSSIBLE;
        if (number > lead && grouping > found) {
            found = grouping;
            *joined = number;
        }
    }
    return found;
}

ShortText size_text(uint64_t size) {
    static const char *const offsets[] = {"-1", "", "+1"};
    const uint32_t exponent = 63 - (uint32_t)__builtin_clzll((size + 1) | 1);
    const uint64_t past = size + 1 - ((uint64_t)1 << exponent);
    return exponent >= 12 && past <= 2 ? short_printf("2^%u%s", exponent, offsets[past])
                                       : short_printf("%" PRIu64, size);
}

int size_ascending(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

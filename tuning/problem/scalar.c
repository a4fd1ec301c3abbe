#include "tuning/problem/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

typedef union {
    double real;
    uint64_t bits;
} Double;

static double power_of_two(int32_t exponent) {
    return (Double){.bits = (uint64_t)(1023 + exponent) << 52}.real;
}

/* The two 16-bit formats. */
typedef struct {
    uint32_t fraction_bits, infinity;
    int32_t bias;
} Half;

static Half half_format(Type type) {
    const uint32_t fraction_bits = TYPES[type].fraction_bits;
    return (Half){fraction_bits, 0x7fffU >> fraction_bits << fraction_bits, (1 << (14 - fraction_bits)) - 1};
}

static double half_magnitude(Half format, uint32_t bits) {
    if (bits >= format.infinity) {
        return bits == format.infinity ? (double)INFINITY : (double)NAN;
    }
    const uint32_t steps = MAX(bits >> format.fraction_bits, 1) - 1;
    const uint32_t significand = bits - (steps << format.fraction_bits);
    return significand * power_of_two((int32_t)steps + 1 - format.bias - (int32_t)format.fraction_bits);
}

static uint32_t half_round(Half format, double magnitude) {
    if (isnan(magnitude)) {
        return 0x7fffU;
    }
    const int32_t exponent = MAX((int32_t)((Double){magnitude}.bits >> 52) - 1023, 1 - format.bias);
    if (exponent > format.bias) {
        return format.infinity;
    }
    /* A significand that rounds up to 2 carries into the exponent, as far as infinity. */
    const double scaled = magnitude * power_of_two((int32_t)format.fraction_bits - exponent);
    const uint64_t significand = (Double){scaled + 0x1p52}.bits; /* the addition leaves it rounded in the low bits */
    return ((uint32_t)(exponent + format.bias - 1) << format.fraction_bits) + (uint32_t)significand;
}

double half_to_real(Type type, uint16_t bits) {
    return copysign(half_magnitude(half_format(type), bits & 0x7fffU), 0x7fff - (double)bits);
}

uint16_t half_from_real(Type type, double real) {
    return (uint16_t)((Double){real}.bits >> 63 << 15 | half_round(half_format(type), fabs(real)));
}

Scalar scalar_from_integer(Type type, int64_t integer) {
    return type_is_float(type) ? scalar_from_real(type, (double)integer)
                               : (Scalar)(SignedScalar)integer & scalar_mask(type);
}

Scalar scalar_lowest(Type type) {
    if (type_is_float(type)) {
        return scalar_from_real(type, -(double)INFINITY);
    }
    return TYPES[type].kind == KIND_SIGNED ? scalar_top_bit(type) : 0;
}

static TypeBits all_bits[TYPE_COUNT];

static void fill_all_bits(void) {
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        all_bits[type] = type_is_compound(type) ? (TypeBits){type} : type_bits(type, TYPES[type].bytes);
    }
}

const TypeBits *type_bits_of(Type type) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, fill_all_bits);
    return &all_bits[type];
}

Scalar scalar_highest(Type type) {
    return scalar_lowest(type) ^ (type_is_float(type) ? scalar_top_bit(type) : scalar_mask(type));
}

static bool parse_float(Type type, const char *text, Scalar *value, Error *error) {
    char *end = NULL;
    errno = 0;
    const double real = type == TYPE_F32 ? (double)strtof(text, &end) : strtod(text, &end);
    if (end == text || *end != '\0') {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not a number", text);
    }
    const bool asked_for_infinity = isinf(real) && errno != ERANGE;
    *value = scalar_from_real(type, real);
    return asked_for_infinity || !isinf(scalar_to_real(type, *value)) ||
           FAIL(error, ERROR_INPUT, "%.60s does not fit %s", text, TYPES[type].name);
}

/* A decimal number: digits times ten to the exponent, with no trailing zeros in the digits. */
typedef struct {
    Scalar digits;
    int64_t exponent;
    bool negative, overflowed;
} Decimal;

static void decimal_scale(Decimal *decimal, int64_t zeros) {
    for (; zeros > 0 && decimal->digits != 0 && !decimal->overflowed; --zeros) {
        decimal->overflowed = __builtin_mul_overflow(decimal->digits, 10U, &decimal->digits);
    }
}

static bool decimal_parse(const char *text, Decimal *decimal) {
    *decimal = (Decimal){.negative = *text == '-'};
    text += *text == '-' || *text == '+';
    int64_t zeros = 0;
    bool point = false;
    bool any = false;
    for (; isdigit((unsigned char)*text) || (*text == '.' && !point); ++text) {
        if (*text == '.') {
            point = true;
            continue;
        }
        any = true;
        decimal->exponent -= point;
        ++zeros;
        if (*text != '0') {
            decimal_scale(decimal, zeros);
            decimal->overflowed |= __builtin_add_overflow(decimal->digits, (uint32_t)(*text - '0'), &decimal->digits);
            zeros = 0;
        }
    }
    decimal->exponent += zeros;
    if (*text == 'e' || *text == 'E') {
        const bool negative = text[1] == '-';
        uint64_t exponent = 0;
        if (!text_to_u64(text + 1 + (negative || text[1] == '+'), &exponent) || exponent > INT32_MAX) {
            return false;
        }
        decimal->exponent += negative ? -(int64_t)exponent : (int64_t)exponent;
        return any;
    }
    return any && *text == '\0';
}

bool scalar_parse(Type type, const char *text, Scalar *value, Error *error) {
    if (type_is_float(type)) {
        return parse_float(type, text, value, error);
    }
    Decimal decimal;
    if (!decimal_parse(text, &decimal)) {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not a number", text);
    }
    if (decimal.exponent < 0 && decimal.digits != 0) {
        return FAIL(error, ERROR_INPUT, "%.60s is not a whole number, which %s needs", text, TYPES[type].name);
    }
    decimal_scale(&decimal, decimal.exponent);
    if (decimal.overflowed || decimal.digits > (decimal.negative ? scalar_lowest(type) : scalar_highest(type))) {
        return FAIL(error, ERROR_INPUT, "%.60s does not fit %s, which holds %s to %s", text, TYPES[type].name,
                    scalar_text(type, scalar_lowest(type)).text, scalar_text(type, scalar_highest(type)).text);
    }
    *value = (decimal.negative ? -decimal.digits : decimal.digits) & scalar_mask(type);
    return true;
}

static ShortText float_text(Type type, Scalar value) {
    const double real = scalar_to_real(type, value);
    if (real == rint(real) && fabs(real) < 1e15) {
        return short_printf("%.1f", real);
    }
    ShortText word = {"nan"};
    /* %g drops trailing zeros, so for a normal number nothing shorter than its type's sure digits need be tried. */
    const int32_t sure_digits = fabs(real) >= 1e-37 ? (int32_t)(TYPES[type].fraction_bits * 3 / 10) : 1;
    for (int32_t digits = TYPES[type].bytes > 2 ? sure_digits : 1; digits <= 17 && !isnan(real); ++digits) {
        FORMAT(word.text, "%.*g", digits, real);
        Scalar back = 0;
        if (parse_float(type, word.text, &back, &(Error){0}) && back == value) {
            break;
        }
    }
    return word;
}

ShortText scalar_text(Type type, Scalar value) {
    if (type_is_float(type)) {
        return float_text(type, value);
    }
    const bool negative = TYPES[type].kind == KIND_SIGNED && (value & scalar_top_bit(type)) != 0;
    Scalar magnitude = negative ? -value & scalar_mask(type) : value;
    char digits[48] = "";
    size_t start = sizeof digits - 1;
    do {
        digits[--start] = (char)('0' + (int32_t)(magnitude % 10));
        magnitude /= 10;
    } while (magnitude != 0);
    return short_printf("%s%s", negative ? "-" : "", digits + start);
}

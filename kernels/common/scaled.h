/* What a product of floats is kept in: an f64 for each part, and a power of two beside them. In f32, factors near 1
 * round the same way time after time. Without the power, a stretch can overflow where no result does, and 0 times that
 * is a NaN. */
#ifndef SS_SCALED_H
#define SS_SCALED_H

typedef struct {
    double a;
#if SS_ACC_IS_COMPOUND
    double b; /* the imaginary part */
#endif
    int64_t exponent;
} Joined;

enum { SS_ACC_WORDS = sizeof(Joined) / 4 };

/* For an exponent from -1022 to 1023. */
SS_FN double power_of_two(int32_t exponent) {
    return f64_from_bits(join_words(0, (uint32_t)(exponent + 1023) << 20));
}

SS_FN uint32_t biased_exponent(double real) {
    return (uint32_t)(f64_bits(real) >> 52) & 0x7ff;
}

/* Brings the larger part near 1, which rounds nothing. */
SS_FN Joined rescaled(Joined joined) {
#if SS_ACC_IS_COMPOUND
    const int32_t exponent = (int32_t)ss_min(ss_max(biased_exponent(joined.a), biased_exponent(joined.b)), 2045) - 1023;
    joined.b *= power_of_two(-exponent);
#else
    const int32_t exponent = (int32_t)ss_min(biased_exponent(joined.a), 2045) - 1023;
#endif
    joined.a *= power_of_two(-exponent);
    joined.exponent += exponent;
    return joined;
}

SS_FN Joined joined_start(void) {
    Joined one = {0};
    one.a = 1;
    return one;
}

SS_FN Joined joined_from_words(const uint32_t *words) {
    Joined joined;
    copy_bytes(&joined, words, sizeof joined);
    return joined;
}

SS_FN void joined_to_words(uint32_t *words, Joined joined) {
    copy_bytes(words, &joined, sizeof joined);
}

/* An f32 is far enough from the ends of an f64's range as it is. */
SS_FN Joined joined_of(Result result) {
#if SS_ACC_IS_COMPOUND
    const Joined joined = {(double)result.a, (double)result.b, 0};
#else
    const Joined joined = {(double)result, 0};
#endif
    return SS_ACC_IS_FLOAT && SS_RESULT_BYTES == 8 ? rescaled(joined) : joined;
}

/* The exponent, or `most` where every result is 0 or infinite beyond that. */
SS_FN int32_t exponent_within(Joined joined, int32_t most) {
    return (int32_t)(joined.exponent < -most ? -most : joined.exponent > most ? most : joined.exponent);
}

/* Rounds to odd, so that rounding on to a 2-byte float is as good as rounding once. */
SS_FN float on_way_to_half(double real) {
    const float nearest = (float)real;
    const bool overshoots = real < 0 ? (double)nearest < real : (double)nearest > real;
    return f32_from_bits((f32_bits(nearest) - (overshoots ? 1 : 0)) | ((double)nearest != real ? 1 : 0));
}

SS_FN Result joined_result(Joined joined) {
#if SS_ACC_IS_COMPOUND
    const double scale = power_of_two(exponent_within(joined, 1022));
    const Result result = {(float)(joined.a * scale), (float)(joined.b * scale)};
    return result;
#elif SS_RESULT_BYTES == 8
    const int32_t exponent = exponent_within(joined, 2044);
    return joined.a * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
#else
    const double real = joined.a * power_of_two(exponent_within(joined, 1022));
    return SS_RESULT_BYTES == 2 ? on_way_to_half(real) : (float)real;
#endif
}

#endif

/* Predicates that C reads otherwise than they seem. */
#include "tests/support/harness.h"
#include "tuning/problem/predicate.h"
#include "util/hash.h"

#define SELECT "--primitive select --algorithm lookback "

typedef struct {
    Type item;
    const char *text, *meant;
} Example;

static const Example misread[] = {
    {TYPE_I32, "x & 3 == 2", "(x & 3) == 2"},
    {TYPE_I32, "0 != x & 8", "0 != (x & 8)"},
    {TYPE_I32, "x & 1 == 0 && x | 4 > 6", "(x & 1) == 0 && (x | 4) > 6"},
    {TYPE_I32, "x & x - 1 == 0", "(x & x - 1) == 0"},
    {TYPE_I32, "x > 0 & x % 3", "x > 0 && x % 3"},
    {TYPE_I32, "x == 1 | 2", "x == 1 || x == 2"},
    {TYPE_I32, "x == 1 || 2 || 0", "x == 1 || x == 2 || x == 0"},
    {TYPE_I32, "x && 4", "x & 4"},
    {TYPE_I32, "~(x == 7)", "!(x == 7)"},
    {TYPE_I32, "(x > 0) & ~(x > 9)", "(x > 0) & !(x > 9)"},
    {TYPE_I32, "~((x > 0) & (x < 9))", "!((x > 0) & (x < 9))"},
    {TYPE_I32, "x > 0 && ~(x & 1)", "x > 0 && !(x & 1)"},
    {TYPE_I32, "!x > 5", "!(x > 5)"},
    {TYPE_I32, "!x % 2", "!(x % 2)"},
    {TYPE_I32, "3 <= x + 1 < 8", "3 <= x + 1 && x + 1 < 8"},
    {TYPE_I32, "x < 2^10", "x < 1024"},
    {TYPE_F64, "-10^3 < x && x < 2 ^ 70", "-1000 < x && x < 0x1p70"},
    {TYPE_I32, "x < 1 << 4 - 1", "x < (1 << 4) - 1"},
    {TYPE_I32, "x >= 012", "x >= 12"},
    {TYPE_F64, "x <= 0.1L", "x <= 0.1"},
    {TYPE_U32, "x > -7", "(int64_t)x > -7"},
    {TYPE_U64, "-2 <= x", "-2 <= (__int128_t)x"},
    {TYPE_U32, "x != -1", "x != (uint32_t)-1"},
    {TYPE_U32, "x - 5 < 0", "(int64_t)x - 5 < 0"},
    {TYPE_I8, "x < 5u", "x < (int64_t)5u"},
    {TYPE_I32, "x < 0x80000000", "x < (int64_t)0x80000000"},
    {TYPE_I64, "x > -0x80000000", "x > -(int64_t)0x80000000"},
    {TYPE_I64, "x < 1 << 31", "x < (int64_t)1 << 31"},
    {TYPE_I64, "x < 100000 * 100000", "x < (int64_t)100000 * 100000"},
    {TYPE_F64, "x < 1/2", "x < (double)1/2"},
    {TYPE_F32, "x > 0.3", "x > 0.3f"},
    {TYPE_F32, "0.7 <= x", "0.7f <= x"},
    {TYPE_F32, "x == -1e-3 || x * 2 != 0.2", "x == -1e-3f || x * 2 != 0.2f"},
    {TYPE_BF16, "x <= 0.1", "x <= 0.100097656f"},
    {TYPE_BF16, "x == 0.1f", "x == 0.100097656f"},
    {TYPE_F64, "x == -0.1f", "x == -0.1"},
    {TYPE_I32, "x^2 > 4", "x * x > 4"},
    {TYPE_I32, "x > 0 && x == (1 || 2)", "x > 0 && (x == 1 || x == 2)"},
    {TYPE_I32, "x != 1 || x != 2", "x != 1 && x != 2"},
};

static const Example sound[] = {
    {TYPE_I32, "x > 0 && x % 2 == 0"},
    {TYPE_I32, "(x & 1) == 0"},
    {TYPE_I32, "x > 0 && x < 5 || x == 9"},
    {TYPE_I32, "x > 0 & x < 5 | (x == 9)"},
    {TYPE_I32, "x & 1 & x > 5"},
    {TYPE_I32, "!x"},
    {TYPE_I32, "!x == 0"},
    {TYPE_I32, "~x & 1"},
    {TYPE_I32, "x % 2 ^ 1"},
    {TYPE_I32, "x > 3 && 1"},
    {TYPE_I32, "x & 1 << 31"},
    {TYPE_I32, "x == 0xffffffff"},
    {TYPE_I32, "(uint32_t)x < 5u"},
    {TYPE_I32, "(x & 7) < 5u"},
    {TYPE_I32, "(x & 0777) == 0644"},
    {TYPE_I32, "x < 100 / 3 && x > 0.1"},
    {TYPE_I64, "x > -2147483648"},
    {TYPE_I128, "x < (__int128_t)1 << 64"},
    {TYPE_U8, "x > -1 && x < 5u && x < 1000"},
    {TYPE_U32, "x >= 1 << 31 && x != ~0 && x != -1u"},
    {TYPE_U32, "x - 10 < 5 && x >= 0"},
    {TYPE_U64, "x < 9223372036854775808u"},
    {TYPE_F32, "x != x"},
    {TYPE_F32, "x <= 0.1f && x <= 2.5 && x < 0.1 && x > 0.7"},
    {TYPE_F32, "(double)x <= 0.1 && x <= 1e39"},
    {TYPE_F16, "x <= 0.25f && x < 0.3f"},
    {TYPE_F64, "x <= 0.5f"},
    {TYPE_I32, "(x ^ 2) > 4 || x != 1 && x != 2"},
    {TYPE_F64, "x <= 0.1"},
};

TEST(the_text_that_was_meant_is_shown_and_passes) {
    Error error;
    for (size_t i = 0; i < COUNT_OF(misread); ++i) {
        if (predicate_has_no_mistake_for(misread[i].text, misread[i].item, &error)) {
            fail_msg("%s passes", misread[i].text);
        }
        assert_contains(error.message, short_printf("mean '%s'?", misread[i].meant).text);
        assert_true(predicate_has_no_mistake_for(misread[i].meant, misread[i].item, &error));
    }
}

TEST(sound_ones_pass) {
    Error error;
    ShortText text;
    for (size_t i = 0; i < COUNT_OF(sound); ++i) {
        if (!predicate_parse(sound[i].text, &text, &error) ||
            !predicate_has_no_mistake_for(sound[i].text, sound[i].item, &error)) {
            fail_msg("%s", error.message);
        }
    }
}

/* The processor is the judge: the item that is written as the bound must fare as the bound does. */
TEST(a_decimal_is_refused_just_where_it_changes_the_answer) {
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    Random random = {7, 0};
    for (uint32_t i = 0; i < 600; ++i) {
        const double bound = ((double)random_below(&random, 4000) - 2000) / 100;
        const double item = (double)(float)bound;
        const bool given[] = {item<bound, item <= bound, item> bound, item >= bound, item == bound, item != bound};
        const bool meant[] = {false, true, false, true, true, false};
        const size_t sign = i % COUNT_OF(signs);
        assert_int_equal(
            predicate_has_no_mistake_for(short_printf("x %s %.2f", signs[sign], bound).text, TYPE_F32, &(Error){0}),
            given[sign] == meant[sign]);
    }
}

TEST(the_commands_refuse_them) {
    write_text("in.csv", "0.3\n0.4\n");
    expect_refusal(2, "scanscope run --device emu --input in.csv " SELECT "--type f32 --where 'x <= 0.3'",
                   "did you mean 'x <= 0.3f'?");
    expect_run(SELECT "--type f32 --where 'x <= 0.3f'", "0.3\n0.4\n", "value\n0.3\n");
    expect_refusal(2, "scanscope verify --device emu " SELECT "--type u64 --n 9 --where 'x >= -3'",
                   "did you mean '(__int128_t)x >= -3'?");
    expect_refusal(2, "scanscope policy " SELECT "--where 'x & 4 != 0'", "did you mean '(x & 4) != 0'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_that_was_meant_is_shown_and_passes),
        cmocka_unit_test(sound_ones_pass),
        cmocka_unit_test(a_decimal_is_refused_just_where_it_changes_the_answer),
        cmocka_unit_test(the_commands_refuse_them),
    };
    return RUN_TESTS(tests);
}

/* First items, products of floats, NaNs under a user's operator, and how far a right kernel may round. */
#include "engine/verify/mismatch.h"
#include "tests/support/harness.h"
#include "tuning/primitives/reference.h"
#include "tuning/problem/field.h"
#include "tuning/profile/selector.h"
#include "util/hash.h"

#include <math.h>
#include <stdlib.h>

#define RUN "scanscope run --device emu --input in.csv "
#define RECURRENCE "--type f32+f32 --op-file " EXAMPLE_OPERATORS "recurrence.c"

/* Tiles of 64 items, so that a few hundred cross threads, warps and tiles. */
static const char *const paths[] = {"lookback:threads=64,items=1", "lookback:threads=32,items=2,grid=resident",
                                    "lookahead:warps=2,items=1,window=1,stages=2"};

/* It frees the texts. */
static void expect_texts(const char *flags, const char *policy, Text *input, Text *output) {
    char all[512];
    FORMAT(all, "%s --policy %s", flags, policy);
    expect_run(all, text_string(input), text_string(output));
    text_free(input);
    text_free(output);
}

/* Beside its identity, this operator loses the sign of -0.0 and makes a NaN of an infinity. Any join with the identity
 * therefore shows in every later result of the run. */
#define FRAGILE                                                                                                        \
    "item identity(void) { return (item){0, 1}; }\n"                                                                   \
    "item combine(item a, item b) { return (item){a.a + b.a, a.b == 1 || b.b == 1 ? a.b * b.b + 0 * (a.b + b.b) : "    \
    "b.b}; }\n"

static void expect_no_join_with_the_identity(Primitive primitive, const char *policy, bool inclusive, uint64_t seed) {
    const bool keyed = primitive != PRIMITIVE_SCAN;
    const bool reduces = primitive == PRIMITIVE_REDUCE_BY_KEY;
    Random random = {seed, 0};
    Text input = {0};
    Text output = {0};
    char flags[256];
    text_printf(&input, "%svalue_a,value_b\n", keyed ? "key," : "");
    text_printf(&output, "%svalue_a,value_b\n", reduces ? "key," : "");
    for (uint32_t run = 0; run < (keyed ? 24 : 1); ++run) {
        const ShortText key = short_printf("%u,", run);
        const uint32_t length = !keyed ? 301 : 1 + random_below(&random, run % 3 == 0 ? 150 : 3);
        for (uint32_t i = 0; i < length; ++i) {
            text_printf(&input, "%s-0.0,inf\n", keyed ? key.text : "");
            if (!reduces || i == 0) {
                text_printf(&output, "%s%s\n", reduces ? key.text : "", inclusive || i > 0 ? "-0.0,inf" : "0.0,1.0");
            }
        }
    }
    FORMAT(flags, "--type f32+f32 --op-file fragile.c --primitive %s %s", names_at(&PRIMITIVE_NAMES, primitive),
           inclusive && !reduces ? "--inclusive" : "");
    expect_texts(flags, policy, &input, &output);
}

TEST(no_item_is_joined_with_the_identity) {
    write_text("fragile.c", FRAGILE);
    for (size_t i = 0; i < COUNT_OF(paths); ++i) {
        expect_no_join_with_the_identity(PRIMITIVE_SCAN, paths[i], i != 0, i);
        expect_no_join_with_the_identity(PRIMITIVE_SCAN_BY_KEY, paths[i], i != 1, i);
        expect_no_join_with_the_identity(PRIMITIVE_REDUCE_BY_KEY, paths[i], true, i);
    }
    expect_run("--inclusive " RECURRENCE, "value_a,value_b\ninf,3\n2,1\n", "value_a,value_b\ninf,3.0\ninf,7.0\n");
}

TEST(a_complex_product_starts_from_its_first_item) {
    expect_both_run("--type c32 --op prod --inclusive", "key,value\n1,2j\n2,-inf+3j\n3,-0.0-0.0j\n",
                    "value\n(0.0+2.0j)\n(-inf+3.0j)\n(-0.0-0.0j)\n");
    expect_run("--type c32 --op prod", "key,value\n1,5+infj\n1,2\n", "value\n(1.0+0.0j)\n(5.0+infj)\n");
    expect_run("--type c32 --op prod --inclusive --init 1j", "key,value\n1,2\n2,1j\n",
               "value\n(0.0+2.0j)\n(-1.0+0.0j)\n");
}

/* Every stretch of the large factors overflows an f64, and no result does. */
TEST(a_product_overflows_only_where_its_result_does) {
    static const char *const types[] = {"--op prod --inclusive --type f32", "--op prod --inclusive --type bf16",
                                        "--op prod --inclusive --type f64"};
    for (size_t i = 0; i < COUNT_OF(paths); ++i) {
        Text input = {0};
        Text output = {0};
        text_put(&input, "value\n-0.0\n");
        text_put(&output, "value\n-0.0\n");
        for (uint32_t item = 0; item < 200; ++item) {
            text_put(&input, "3e37\n");
            text_put(&output, "-0.0\n");
        }
        expect_texts(types[i], paths[i], &input, &output);
    }
    char flags[256];
    FORMAT(flags, "%s --policy %s", types[2], paths[2]);
    expect_run(flags, "5e-324\n0x1p1000\n0x1p74\n0x1p1023\n2\n0.25\n",
               "value\n5e-324\n5.293955920339377e-23\n1.0\n8.98846567431158e+307\ninf\n4.49423283715579e+307\n");
}

TEST(a_product_near_one_keeps_its_digits) {
    enum { FACTORS = 40000 };
    Random random = {29, 0};
    Text input = {0};
    double product = 1;
    for (uint32_t i = 0; i < FACTORS; ++i) {
        const double factor = 1 + ldexp((double)random_below(&random, 41) - 20, -23);
        text_printf(&input, "%.17g\n", factor);
        product *= factor;
    }
    write_text("in.csv", text_string(&input));
    text_free(&input);
    const Ran ran = expect_exit(0, RUN "--op prod --inclusive --type f32 --policy %s | tail -1", paths[0]);
    assert_true(strtof(ran.out, NULL) == (float)product);
}

/* The product lies just above a tie of two f16, and its nearest f32 on that tie. */
TEST(a_product_of_halves_is_rounded_once) {
    expect_run("--primitive reduce_by_key --op prod --type f16 --algorithm lookback",
               "key,value\n0,1.8095703125\n0,1.08203125\n0,1.01171875\n", "key,value\n0,1.981\n");
}

enum { ITEMS = 5000 };

/* How many results of an inclusive scan the reference rejects. */
static uint64_t count_rejected(Type type, Op op, uint32_t count, void *values, const void *results, Rounding rounding) {
    static float lower[ITEMS];
    static float upper[ITEMS];
    const Problem problem = {PRIMITIVE_SCAN, type, .op = op, .inclusive = true, .n = count};
    Reference reference = reference_start(&problem);
    reference_run(&problem, &reference, &(DataBlock){0, count, {values}},
                  &(Expected){{NULL, lower}, .upper = upper, .rounding = rounding});
    return mismatch_find(&(Stretch){"output", type, 0, count, lower, upper, results, NULL, 0, true}).count;
}

/* Each small item is lost beside the 1, and each by as much. */
TEST(a_sums_roundings_may_pile_up) {
    static float values[ITEMS];
    static float results[ITEMS];
    const Ran ran = expect_exit(0, "(echo 1; yes 5.9e-8 | head -4999) > in.csv && " RUN
                                   "--inclusive --type f32 --policy lookback:threads=32,items=64 | tail -n +2");
    const char *cursor = ran.out;
    for (size_t i = 0; i < ITEMS; ++i) {
        char *end = NULL;
        values[i] = i == 0 ? 1 : 5.9e-8F;
        results[i] = strtof(cursor, &end);
        cursor = end;
    }
    const Rounding given = {.may_pile_up = true, .tile_items = 32 * 64, .thread_items = 64};
    assert_int_not_equal(count_rejected(TYPE_F32, OP_SUM, ITEMS, values, results, (Rounding){0}), 0);
    assert_int_equal(count_rejected(TYPE_F32, OP_SUM, ITEMS, values, results, given), 0);
    results[ITEMS - 1] += 3e-5F;
    assert_int_equal(count_rejected(TYPE_F32, OP_SUM, ITEMS, values, results, given), 1);
}

/* Each multiplication in f32 loses almost half a unit. CUB may do that, and our kernels may not. */
TEST(a_products_bound_follows_the_engine) {
    static float values[ITEMS];
    static float results[ITEMS];
    for (size_t i = 0; i < ITEMS; ++i) {
        values[i] = i == 0 ? 1.49F : 1 + 0x1p-23F;
        results[i] = i == 0 ? values[0] : results[i - 1] * values[i];
    }
    assert_int_equal(count_rejected(TYPE_F32, OP_PROD, ITEMS, values, results, (Rounding){true, true}), 0);
    assert_int_not_equal(count_rejected(TYPE_F32, OP_PROD, ITEMS, values, results, (Rounding){false, true}), 0);
    assert_int_not_equal(count_rejected(TYPE_F32, OP_PROD, ITEMS, values, results, (Rounding){true, false}), 0);
}

TEST(the_reference_multiplies_as_mathematics_does) {
    double factors[] = {0x1p-1074, 0x1p1000, 0x1p1000, 0x1p1000, 0x1p-1000, 0};
    const double products[] = {0x1p-1074, 0x1p-74, 0x1p926, (double)INFINITY, 0x1p926, 0};
    assert_int_equal(count_rejected(TYPE_F64, OP_PROD, COUNT_OF(factors), factors, products, (Rounding){0}), 0);
    float first[] = {INFINITY, 0};
    assert_int_equal(count_rejected(TYPE_C32, OP_PROD, 1, first, first, (Rounding){0}), 0);
}

TEST(a_users_product_may_drift_unless_a_tolerance_is_given) {
#define DRIFTS RUN "--inclusive --type f32 --op-file op.c --algorithm lookback --output out.npy"
    write_text("op.c", "item identity(void) { return 1; }\nitem combine(item a, item b) { return a * b; }");
    (void)expect_exit(0, "yes 1.00001 | head -30000 > in.csv && " DRIFTS);
    expect_refusal(1, DRIFTS " --tolerance 1e-4", "if that is only rounding, raise --tolerance");
    write_text("op.c",
               "item identity(void) { return 0; }\nitem combine(item a, item b) { return fminf(a + b, 2000); }");
    expect_refusal(1, "(yes 1 | head -2100; yes -- -1 | head -2100) > in.csv && " DRIFTS,
                   "not associative on this data");
    expect_refusal(1,
                   "(yes 1 | head -2000; yes 0 | head -300000; yes 1 | head -30; yes 0 | head -300; yes -- -1 | head "
                   "-30) > in.csv && " DRIFTS " --policy lookback:threads=256,items=8",
                   "not associative on this data");
}

TEST(a_nan_goes_through_the_examples) {
    expect_run("--inclusive --type f32 --op-file " EXAMPLE_OPERATORS "logaddexp.c", "-inf\n-3\nnan\n8\n",
               "value\n-inf\n-3.0\nnan\nnan\n");
    expect_run("--inclusive --type f32+i32 --op-file " EXAMPLE_OPERATORS "argmax.c",
               "value_a,value_b\n1,0\nnan,1\n9,2\nnan,3\n", "value_a,value_b\n1.0,0\nnan,1\nnan,1\nnan,1\n");
}

TEST(no_tolerance_is_advised_for_a_nan) {
    write_text("op.c", "item identity(void) { return -FLT_MAX; }\n"
                       "item combine(item a, item b) { return a > b ? a : b; }");
    write_text("in.csv", "7\nnan\n1\n");
    const Ran ran = expect_exit(2, RUN "--inclusive --type f32 --op-file op.c --algorithm lookback");
    assert_contains(ran.err, "a NaN or an infinity must come out the same");
    assert_lacks(ran.err, "--tolerance");
    expect_run("--inclusive --type f32 --op-file op.c --algorithm lookback", "-inf\n2\n", "value\n-inf\n2.0\n");
}

TEST(the_laws_are_tried_within_a_run) {
    write_text("op.c", "item identity(void) { return 0; }\n"
                       "item combine(item a, item b) { return a == 0 ? b : b == 0 || a == b ? a : a - b; }");
#define SAME "--type i32 --op-file op.c --algorithm lookback "
    expect_run(SAME "--primitive reduce_by_key", "key,value\n4,9\n4,9\n4,9\n5,2\n4,3\n4,3\n",
               "key,value\n4,9\n5,2\n4,3\n");
    write_text("in.csv", "key,value\n4,1\n5,9\n5,2\n5,3\n");
    expect_refusal(2, RUN SAME "--primitive reduce_by_key", "not associative: with x = 9, y = 2 and z = 3");
}

/* Whatever the last non-zero value can launch, whose accumulator is a plain result. */
static void expect_room(const Layers *layers, Problem problem, const SmLimits *limits) {
    List breaks = {0};
    Error error;
    assert_true(select_size_breaks(layers, &problem, limits->sm, &breaks, &error));
    for (size_t i = 0; i < breaks.count * ALGORITHM_COUNT; ++i) {
        problem.n = *LIST_AT(&breaks, const uint64_t, i / ALGORITHM_COUNT);
        const Selection selection = select_policy(layers, &problem, limits, force_algorithm(i % ALGORITHM_COUNT));
        Problem plain = problem;
        plain.op = OP_LAST;
        plain.has_op_file = false;
        if (!selection.runnable && selection.rule != NULL && select_given(&selection.policy, &plain, limits).runnable) {
            fail_msg("%s: %s", problem_text(&problem).text, selection.reason);
        }
    }
    list_free(&breaks);
}

TEST(the_shipped_rules_have_room_for_wide_accumulators) {
    static const Primitive primitives[] = {PRIMITIVE_SCAN, PRIMITIVE_SCAN_BY_KEY, PRIMITIVE_REDUCE_BY_KEY};
    static const GpuModel models[] = {{"NVIDIA H100 80GB HBM3", 3352}, {"NVIDIA H200", 4814}};
    static const struct {
        const char *type;
        Type out_type;
        Op op;
    } kinds[] = {{"f16", TYPE_F16, OP_PROD},          {"f32", TYPE_F32, OP_PROD}, {"f64", TYPE_F64, OP_PROD},
                 {"c32", TYPE_C32, OP_PROD},          {"u8", TYPE_F32, OP_PROD},  {"f32", TYPE_F64, OP_PROD},
                 {"i8", TYPE_F16, OP_PROD},           {"f64", TYPE_F16, OP_PROD}, {"i128", TYPE_I128, OP_FILE},
                 {"f64+f64+f64", TYPE_COUNT, OP_FILE}};
    Layers layers;
    Error error;
    assert_true(layers_load(&layers, &(LayerNames){0}, &error));
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(primitives) * (TYPE_I128 + 1); ++i) {
        const size_t kind = i % COUNT_OF(kinds);
        Problem problem = {primitives[i / COUNT_OF(kinds) % COUNT_OF(primitives)],
                           .key_type = (Type)(i / COUNT_OF(kinds) / COUNT_OF(primitives)), .op = kinds[kind].op,
                           .has_op_file = kinds[kind].op == OP_FILE};
        uint32_t type = 0;
        if (names_find(&TYPE_NAMES, kinds[kind].type, &type)) {
            problem.type = (Type)type;
        } else {
            assert_true(tuple_parse(kinds[kind].type, &problem.type, &error));
        }
        if (!type_is_compound(problem.type)) {
            field_set(&problem, FIELD_OUT_TYPE, kinds[kind].out_type);
        }
        for (size_t card = 0; card < sm_known_count() * COUNT_OF(models); ++card) {
            SmLimits limits = sm_limits(sm_known_at((uint32_t)(card / COUNT_OF(models))));
            limits.model = models[card % COUNT_OF(models)];
            expect_room(&layers, problem_normalise(problem), &limits);
        }
    }
    layers_free(&layers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_item_is_joined_with_the_identity),
        cmocka_unit_test(a_complex_product_starts_from_its_first_item),
        cmocka_unit_test(a_product_overflows_only_where_its_result_does),
        cmocka_unit_test(a_product_near_one_keeps_its_digits),
        cmocka_unit_test(a_product_of_halves_is_rounded_once),
        cmocka_unit_test(a_sums_roundings_may_pile_up),
        cmocka_unit_test(a_products_bound_follows_the_engine),
        cmocka_unit_test(the_reference_multiplies_as_mathematics_does),
        cmocka_unit_test(a_users_product_may_drift_unless_a_tolerance_is_given),
        cmocka_unit_test(a_nan_goes_through_the_examples),
        cmocka_unit_test(no_tolerance_is_advised_for_a_nan),
        cmocka_unit_test(the_laws_are_tried_within_a_run),
        cmocka_unit_test(the_shipped_rules_have_room_for_wide_accumulators),
    };
    return RUN_TESTS(tests);
}

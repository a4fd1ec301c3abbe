/* The CPU reference and the comparison of outputs: what a PASS rests on. */
#include "engine/verify/data.h"
#include "engine/verify/mismatch.h"
#include "tests/support/harness.h"
#include "tuning/primitives/reference.h"

#include <math.h>

enum { ITEMS = 3000 };

enum { BLOCK_ITEMS = 4 * DATA_BLOCK_ITEMS };

static Scalar keys[BLOCK_ITEMS];
static Scalar values[BLOCK_ITEMS];
static uint32_t heads[BLOCK_ITEMS];

TEST(known_answers) {
    int32_t key[] = {7, 7, 9, 9, 9};
    int32_t value[] = {1, 2, 3, 0, -5};
    static const struct {
        Problem problem;
        int32_t answer[5];
    } cases[] = {
        {{PRIMITIVE_SCAN, TYPE_I32, .has_init = true, .init = {{10}}}, {10, 11, 13, 16, 16}},
        {{PRIMITIVE_SCAN, TYPE_I32, .op = OP_LAST, .inclusive = true}, {1, 2, 3, 3, -5}},
        {{PRIMITIVE_SCAN, TYPE_I32, .op = OP_MIN, .inclusive = true}, {1, 1, 1, 0, -5}},
        {{PRIMITIVE_SCAN, TYPE_I32, .op = OP_MAX}, {INT32_MIN, 1, 2, 3, 3}},
        {{PRIMITIVE_SCAN_BY_KEY, TYPE_I32, TYPE_I32, .inclusive = true, .has_init = true, .init = {{10}}},
         {11, 13, 13, 13, 8}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        int32_t got[5];
        Reference reference = reference_start(&cases[i].problem);
        const DataBlock block = {0, 5, {problem_has_runs(&cases[i].problem) ? key : value, value}};
        Expected expected = {0};
        expected.outputs[problem_joined_array(&cases[i].problem)] = got;
        reference_run(&cases[i].problem, &reference, &block, &expected);
        assert_memory_equal(got, cases[i].answer, sizeof got);
    }
}

TEST(float_keys_compare_as_floats) {
    float key[] = {-0.0F, 0.0F, NAN, NAN, 1};
    const Problem problem = {PRIMITIVE_RLE, TYPE_F32, .length_type = TYPE_I32};
    float runs[5];
    int32_t lengths[5];
    Reference reference = reference_start(&problem);
    reference_run(&problem, &reference, &(DataBlock){0, 5, {key}}, &(Expected){{NULL, runs, lengths}, .heads = heads});
    assert_int_equal(reference.heads, 4);
    assert_true(signbit(runs[0]));
    assert_memory_equal(lengths, ((int32_t[]){2, 1, 1}), 3 * sizeof(int32_t));
}

static void expect_summaries_agree(const Problem *problem) {
    const DataSpec data_spec = {VALUES_RANDOM, KEYS_MIXED, 0, 200, 5};
    data_make(problem, &data_spec, &(DataBlock){0, ITEMS, {keys, values}});
    uint8_t marks[ITEMS];
    for (uint32_t i = 0; i < ITEMS; ++i) { /* some blocks have none */
        marks[i] = (uint8_t)(i / 45 % 2 == 0 ? hash_at(1, i) % 3 : 0);
    }
    Reference plain = reference_start(problem);
    Reference skipping = plain;
    for (uint64_t first = 0; first < ITEMS; first += 30) {
        const DataBlock block = {first,
                                 30,
                                 {(uint8_t *)keys + first * problem_item_bytes(problem, 0),
                                  (uint8_t *)values + first * problem_item_bytes(problem, 1), [MARKS] = marks + first}};
        const Reference summary = reference_summarise(problem, &block);
        reference_advance(problem, &skipping, &block, &summary);
        reference_run(problem, &plain, &block, NULL);
        assert_true(plain.heads == skipping.heads && plain.listed == skipping.listed &&
                    plain.listed_second == skipping.listed_second && plain.last_head == skipping.last_head);
        for (uint32_t part = 0; part < type_parts(problem_result_type(problem)).count; ++part) {
            const Running *const a = &plain.running[part];
            const Running *const b = &skipping.running[part];
            assert_true(a->count == b->count && a->sum == b->sum && a->high == b->high);
            assert_true(problem_rounds(problem) || a->bits == b->bits);
        }
    }
}

TEST(advancing_by_summaries_equals_one_pass) {
    for (uint32_t i = 0; i < PRIMITIVE_COUNT * OP_COUNT * TYPE_COUNT; ++i) {
        const Problem problem =
            problem_normalise((Problem){(Primitive)(i % PRIMITIVE_COUNT), (Type)(i / PRIMITIVE_COUNT % TYPE_COUNT),
                                        TYPE_I16, TYPE_I32, (Op)(i / PRIMITIVE_COUNT / TYPE_COUNT), .n = ITEMS});
        if (problem_check(&problem, &(Error){0})) {
            expect_summaries_agree(&problem);
        }
    }
}

TEST(generated_runs_have_the_lengths_asked_for) {
    const Problem problem = {PRIMITIVE_RLE, TYPE_F16, .length_type = TYPE_I32, .n = BLOCK_ITEMS};
    const DataBlock block = {0, BLOCK_ITEMS, {keys}};
    Expected expected = {{NULL, values, values + BLOCK_ITEMS / 2}, .heads = heads};
    Reference reference = reference_start(&problem);
    data_make(&problem, &(DataSpec){.keys = KEYS_UNIFORM, .density = 16, .seed = 3}, &block);
    reference_run(&problem, &reference, &block, &expected);
    assert_int_equal(expected.longest, 16);
    assert_float_equal((float)BLOCK_ITEMS / (float)reference.heads, 8.5F, 0.1F);
}

TEST(a_nan_never_passes_by_accident) {
    const float lower[] = {1, 1, NAN, 1, 1};
    const float upper[] = {2, 2, NAN, 2, 2};
    const float actual[] = {1.5F, NAN, -NAN, 2.5F, INFINITY};
    const Mismatch found =
        mismatch_find(&(Stretch){"output", TYPE_F32, 8191, 5, lower, upper, actual, NULL, 8191, true});
    Error error;
    assert_int_equal(found.count, 3);
    mismatch_describe(&found, &(Geometry){.items = 10, .tile_items = 7680}, &error);
    assert_contains(error.message, "output[8192] is nan, expected 1.0 to 2.0 (tile 1, warp 1, lane 19); 3 bad items");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers),
        cmocka_unit_test(float_keys_compare_as_floats),
        cmocka_unit_test(advancing_by_summaries_equals_one_pass),
        cmocka_unit_test(generated_runs_have_the_lengths_asked_for),
        cmocka_unit_test(a_nan_never_passes_by_accident),
    };
    return RUN_TESTS(tests);
}

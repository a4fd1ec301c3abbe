/* Whole numbers never wrap or round unless the user chose the type, and then a warning says so. */
#include "engine/input/input.h"
#include "tests/support/harness.h"
#include "util/hash.h"

#define RUN "scanscope run --device emu --input in.csv "
#define RUN_ARRAY "scanscope run --device emu --input in.npy "
#define TWO_TO_126 "85070591730234615865843651857942052864"

static void expect_said(const char *flags, const char *input, const char *output, const char *warning) {
    write_text("in.csv", input);
    const Ran ran = expect_exit(0, RUN "%s", flags);
    assert_string_equal(ran.out, output);
    if (warning == NULL) {
        assert_string_equal(ran.err, "");
    } else {
        assert_contains(ran.err, warning);
        assert_ptr_equal(strchr(ran.err, '\n'), strrchr(ran.err, '\n'));
    }
}

TEST(results_widen_where_no_type_is_given) {
    expect_said("--inclusive", "2147483647\n1\n", "value\n2147483647\n2147483648\n", NULL);
    expect_said("--init -3000000000", "7\n1\n", "value\n-3000000000\n-2999999993\n", NULL);
    expect_said("--inclusive", "1\n9223372036854775807\n-3\n", "value\n1\n9223372036854775808\n9223372036854775805\n",
                NULL);
    expect_said("--primitive reduce_by_key --op prod",
                "key,value\n9007199254740992,-2000000000\n9007199254740992,2000000000\n9007199254740992,30\n"
                "9007199254740993,5\n",
                "key,value\n9007199254740992,-120000000000000000000\n9007199254740993,5\n", NULL);
    write_text("in.csv", "2147483647\n1\n");
    const Ran ran = expect_exit(0, RUN "--inclusive --output a.bin && od -An -td8 a.bin | xargs");
    assert_string_equal(ran.out, "2147483647 2147483648\n");
    assert_contains(ran.err, "saved as i64");
}

TEST(past_128_bits_it_is_refused) {
    write_text("in.csv", TWO_TO_126 "\n4\n0\n");
    expect_refusal(2, RUN "--op prod --inclusive", "the results need more than 128 bits");
    write_text("in.csv", "1\n" TWO_TO_126 "0\n");
    assert_lacks(expect_exit(2, RUN).err, "f64");
}

TEST(a_type_that_was_given_wraps_with_a_warning) {
    expect_said("--type u8 --inclusive", "255\n2\n", "value\n255\n1\n", "do not fit u8, so they wrap; they need u64");
    expect_said("--type u8 --inclusive", "253\n2\n", "value\n253\n255\n", NULL);
    expect_said("--out-type u8 --op max", "300\n2\n", "value\n0\n44\n", "do not fit u8, so they wrap");
}

TEST(a_float_does_not_round_a_whole_number_in_silence) {
    expect_said("--type f32", "1.5\n33554433\n33554435\n", "value\n0.0\n1.5\n33554432.0\n",
                "in.csv:2: f32 rounds the whole number 33554433 to 33554432.0");
    expect_said("--type f32", "33554432\n1e30\n", "value\n0.0\n33554432.0\n", NULL);
    expect_said("--out-type f32", "33554433\n", "value\n0.0\n", "rounds the whole number 33554433");
    write_text("in.csv", "key,value\n4.00638E+12,1\n4.00638E+12,2\n");
    expect_refusal(2, RUN, "in.csv:2: key: '4.00638E+12' seems to have been rounded");
}

TEST(an_operator_that_wraps_needs_its_type_given) {
    write_text("add.c", "item identity(void) { return 0; }\n"
                        "item combine(item a, item b) { return (item)((uint64_t)a + (uint64_t)b); }\n");
    expect_said("--op-file add.c --inclusive", "5\n6\n", "value\n5\n11\n", NULL);
    write_text("in.csv", TWO_TO_126 "\n");
    write_text("plain.c", "item identity(void) { return 0; }\nitem combine(item a, item b) { return a + b; }\n");
    expect_refusal(2, RUN "--op-file plain.c", "give --type i128");
    write_text("in.csv", "2147483647\n1\n");
    expect_refusal(2, RUN "--op-file add.c --inclusive", "result 1 is -2147483648 in i32, but 2147483648 in i64");
    assert_string_equal(expect_exit(0, RUN "--op-file add.c --inclusive --type i32").out,
                        "value\n2147483647\n-2147483648\n");
}

TEST(an_operator_that_wraps_a_tuples_member_needs_its_type_too) {
    write_text("add.c", "item identity(void) { return (item){0, 0}; }\n"
                        "item combine(item a, item b) { return (item){a.a + b.a, a.b + b.b}; }\n");
    write_text("in.csv", "key,value_a,value_b\n1,0.5,200\n2,1,100\n");
    (void)expect_exit(0, RUN "--type f32+u8 --inclusive --output in.npy");
    expect_refusal(2, RUN_ARRAY "--op-file add.c --inclusive", "result 1 is 44 in u8, but 300 in u64");
}

TEST(an_arrays_members_are_found_beside_other_fields) {
    (void)expect_exit(0, "printf '\\223NUMPY\\1\\0\\200\\0%%-127s\\n\\0\\1\\2\\1\\3\\4' \"{'descr': [('index', '|u1'), "
                         "('b', '|u1'), ('a', '|u1')], 'shape': (2,), }\" > in.npy");
    assert_string_equal(expect_exit(0, RUN_ARRAY "--inclusive").out, "value_a,value_b\n2,1\n6,4\n");
}

TEST(an_operator_that_is_written_for_one_width_still_runs) {
    write_text("and.c", "item identity(void) { return ~(item)0; }\nitem combine(item a, item b) { return a & b; }\n");
    expect_said("--op-file and.c", "18446744073709551614\n6\n", "value\n18446744073709551615\n18446744073709551614\n",
                NULL);
    write_text("and.c", "item identity(void) { return 0xFFFFFFFF; }\nitem combine(item a, item b) { return a & b; }\n");
    expect_said("--op-file and.c --inclusive", "-3\n6\n", "value\n-3\n4\n", "ran in i32, where it may wrap");
}

enum { DRAWN_ITEMS = 6 };

/* Each result is worked out afresh from the start of its run. */
static bool fits_i8(const Problem *problem, const int32_t *keys, const int8_t *values) {
    const bool reduces = problem->primitive == PRIMITIVE_REDUCE_BY_KEY;
    bool fits = true;
    for (uint32_t i = 0; i < DRAWN_ITEMS; ++i) {
        int64_t result = problem->has_init ? (int8_t)problem->init.bytes[0] : problem->op == OP_PROD;
        for (uint32_t j = 0; j < i + (reduces || problem->inclusive); ++j) {
            if (problem->primitive == PRIMITIVE_SCAN || keys[j] == keys[i]) {
                result = problem->op == OP_PROD ? result * values[j] : result + values[j];
            }
        }
        fits &= result == (int8_t)result || (reduces && i + 1 < DRAWN_ITEMS && keys[i + 1] == keys[i]);
    }
    return fits;
}

TEST(the_type_changes_only_if_a_written_result_needs_it) {
    static const Primitive primitives[] = {PRIMITIVE_SCAN, PRIMITIVE_SCAN_BY_KEY, PRIMITIVE_REDUCE_BY_KEY};
    Random random = {1};
    uint32_t kept = 0;
    for (uint32_t draw = 0; draw < 3000; ++draw) {
        int32_t keys[DRAWN_ITEMS];
        int8_t values[DRAWN_ITEMS];
        Problem problem = {primitives[draw % 3], TYPE_I8, TYPE_I32, .n = DRAWN_ITEMS};
        problem.op = random_below(&random, 2) ? OP_PROD : OP_SUM;
        problem.inclusive = random_below(&random, 2);
        problem.has_init = random_below(&random, 2);
        problem.init = item_from_integer(TYPE_I8, (int64_t)random_below(&random, 9) - 4);
        for (uint32_t i = 0; i < DRAWN_ITEMS; ++i) {
            const uint32_t most = problem.op == OP_PROD ? 8 : 100;
            keys[i] = i > 0 ? keys[i - 1] + (random_below(&random, 3) == 0) : 0;
            values[i] = (int8_t)(random_below(&random, 2 * most + 1) - most);
        }
        Input input = {problem_normalise(problem)};
        if (problem_has_runs(&problem)) {
            text_add(&input.arrays[primitive_keys(problem.primitive)], keys, sizeof keys);
        }
        text_add(&input.arrays[primitive_values(problem.primitive)], values, sizeof values);
        const bool fits = fits_i8(&input.problem, keys, values);
        assert_true(widen_results(&input, false, &(Error){0}));
        assert_int_equal(problem_result_type(&input.problem), fits ? TYPE_I8 : TYPE_I64);
        kept += fits;
        input_free(&input);
    }
    assert_in_range(kept, 500, 2500);
}

TEST(an_ambiguous_cell_gets_no_advice_that_misreads_it) {
    write_text("in.csv", "key;value\n4;12.500\n4;75\n");
    const char *const said = expect_exit(2, RUN).err;
    assert_contains(said, "thousands separator");
    assert_lacks(said, "--type");
    expect_refusal(2, RUN "--type c32", "thousands separator");
    write_text("in.csv", "12.500\n75\n");
    expect_refusal(2, RUN, "if the column holds fractions, add --type f64");
}

TEST(a_bare_first_zero_is_an_item_and_is_named) {
    expect_said("--inclusive", "0\n4\n5\n", "value\n0\n4\n9\n", "add --value-column 0; if not, put the header value");
    expect_said("--inclusive --value-column 0", "0\n4\n0\n", "value\n4\n4\n", NULL);
    expect_said("--inclusive", "value\n0\n4\n", "value\n0\n4\n", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_widen_where_no_type_is_given),
        cmocka_unit_test(past_128_bits_it_is_refused),
        cmocka_unit_test(a_type_that_was_given_wraps_with_a_warning),
        cmocka_unit_test(a_float_does_not_round_a_whole_number_in_silence),
        cmocka_unit_test(an_operator_that_wraps_needs_its_type_given),
        cmocka_unit_test(an_operator_that_wraps_a_tuples_member_needs_its_type_too),
        cmocka_unit_test(an_operator_that_is_written_for_one_width_still_runs),
        cmocka_unit_test(an_arrays_members_are_found_beside_other_fields),
        cmocka_unit_test(the_type_changes_only_if_a_written_result_needs_it),
        cmocka_unit_test(an_ambiguous_cell_gets_no_advice_that_misreads_it),
        cmocka_unit_test(a_bare_first_zero_is_an_item_and_is_named),
    };
    return RUN_TESTS(tests);
}

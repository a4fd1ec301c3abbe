/* Conversions, bool, c32, prod and tuples from the command line: answers worked out on paper, arrays in and out, and
 * the rules that such problems match. */
#include "tests/support/harness.h"
#include "tuning/problem/field.h"

#define RUN "scanscope run --device emu --input in.csv "

TEST(a_wider_type_does_not_wrap) {
    (void)expect_exit(0, "yes 1 | head -1000 > in.csv");
    assert_string_equal(expect_exit(0, RUN "--type u8 --inclusive | tail -1").out, "232\n");
    assert_string_equal(expect_exit(0, RUN "--type u8 --out-type i32 --inclusive | tail -1").out, "1000\n");
    expect_both_run("--type f32 --out-type f64 --inclusive", "16777216\n1\n", "value\n16777216.0\n16777217.0\n");
    expect_both_run("--primitive reduce_by_key --type i8 --out-type i64", "key,value\n1,-128\n1,-128\n2,127\n",
                    "key,value\n1,-256\n2,127\n");
    expect_both_run("--type bool", "true\nFALSE\n7\n1\n", "value\n0\n1\n1\n2\n");
}

TEST(each_new_kind_gives_the_answer_on_paper) {
    expect_both_run("--type c32 --op prod --inclusive", "1+2j\n(3-1j)\n2j\n",
                    "value\n(1.0+2.0j)\n(5.0+5.0j)\n(-10.0+10.0j)\n");
    expect_both_run("--type u128 --op prod --inclusive", "18446744073709551616\n9223372036854775808\n2\n",
                    "value\n18446744073709551616\n170141183460469231731687303715884105728\n0\n");
    expect_both_run("--type u8+f64 --init '(250, 0.5)'", "key,value_b,value_a\n1,1.5,3\n1,2,4\n1,0,0\n2,9,9\n",
                    "value_a,value_b\n250,0.5\n253,2.0\n1,4.0\n250,0.5\n");
    expect_both_run("--primitive partition --type i8+i8+i8",
                    "value_a,value_b,value_c,flag\n1,2,3,0\n4,5,6,1\n7,8,9,0\n",
                    "value_a,value_b,value_c,flag\n4,5,6,1\n7,8,9,0\n1,2,3,0\n");
}

TEST(what_has_no_meaning_is_refused_with_its_cause) {
    static const char *const refusals[][2] = {
        {"--type f32 --out-type i32", "f32 cannot become i32"},
        {"--type c32 --op max", "c32 takes sum, prod and last"},
        {"--type f32+i32 --op min", "takes sum, or an operator from --op-file"},
        {"--type i8+i8+i8+i8+i8", "members"},
        {"--type i128+i128+i8", "32"},
        {"--primitive rle --type f32+i32", "single numbers"},
        {"--primitive select --type bool", "use u8"},
        {"--primitive select --type i8+i8 --where x", "select those by flags"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); ++i) {
        char command[128];
        FORMAT(command, "scanscope policy %s", refusals[i][0]);
        expect_refusal(2, command, refusals[i][1]);
    }
    write_text("in.csv", "value_a,value_b\n1,2\n3,x\n");
    expect_refusal(2, RUN, "give a --type such as f32+i32");
    expect_refusal(2, RUN "--type i8+i8+i8", "hold 2 of a tuple's members, and i8+i8+i8 has 3");
    expect_refusal(2, RUN "--type u8+f64", "in.csv:3: value_b");
}

TEST(results_are_written_as_arrays_and_read_again) {
    write_text("in.csv", "value_a,value_b\n1,0.5\n2,1.5\n");
    (void)expect_exit(0, "R='" RUN "--type u8+f64 --inclusive'; $R --output a.npy && $R --output a.bin");
    assert_contains(expect_exit(0, "tail -c +11 a.npy | head -1").out,
                    "{'descr': [('a', '|u1'), ('b', '<f8')], 'fortran_order': False, 'shape': (2,), }");
    assert_string_equal(expect_exit(0, "tail -c +129 a.npy | od -An -v -tx1 | tr -d ' \\n'").out,
                        "01000000000000e03f030000000000000040");
    assert_string_equal(expect_exit(0, "od -An -v -tx8 a.bin | xargs").out,
                        "0000000000000001 3fe0000000000000 0000000000000003 4000000000000000\n");
    static const char *const inputs[] = {"a.npy", "a.bin --type u8+f64"};
    for (size_t i = 0; i < COUNT_OF(inputs); ++i) {
        assert_string_equal(expect_exit(0, "scanscope run --device emu --inclusive --input %s", inputs[i]).out,
                            "value_a,value_b\n1,0.5\n4,2.5\n");
    }
    write_text("in.csv", "key\n7\n7\n");
    assert_contains(expect_exit(0, RUN "--output r.npy && tail -c +11 r.npy | head -1").out,
                    "[('key', '<i4'), ('length', '<i4')]");
    expect_refusal(2, RUN "--output r.bin", "a .bin file holds one");
}

static void expect_threads(const char *problem, const char *threads) {
    assert_contains(
        expect_exit(0, "scanscope policy --profile p.csv --primitive scan --n 9 --sm 90 --format csv %s", problem).out,
        short_printf("lookback:threads=%s,", threads).text);
}

TEST(rules_match_by_size_class_and_name) {
    write_text("p.csv", "format_version,type,out_type,op,op_file,algorithm,threads,items\n"
                        "1,,,,recurrence.c,lookback,32,3\n"
                        "1,1B,8B,,,lookback,64,3\n"
                        "1,tuple,,custom,,lookback,96,3\n"
                        "1,tuple16B,,,,lookback,128,3\n"
                        "1,4B,,,,lookback,160,3\n"
                        "1,8B,,,,lookback,192,3\n"
                        "1,,,,,lookback,224,3\n");
    expect_threads("--type f32+f32 --op-file " EXAMPLE_OPERATORS "recurrence.c", "32");
    expect_threads("--type u8 --out-type f64", "64");
    expect_threads("--type f32+i32 --op-file " EXAMPLE_OPERATORS "argmax.c", "96");
    expect_threads("--type i32+i32+i32", "128");
    expect_threads("--type u8 --out-type i32", "160");
    expect_threads("--type bool", "160");
    expect_threads("--type f32+i32", "192");
    expect_threads("--type c32", "192");
    expect_threads("--type u8", "224");
}

TEST(both_widths_count_as_traffic) {
    Problem problem = {PRIMITIVE_SCAN, TYPE_U8, .n = 1000};
    field_set(&problem, FIELD_OUT_TYPE, TYPE_I64);
    assert_int_equal(problem_traffic(&problem, 0), 9000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wider_type_does_not_wrap),
        cmocka_unit_test(each_new_kind_gives_the_answer_on_paper),
        cmocka_unit_test(what_has_no_meaning_is_refused_with_its_cause),
        cmocka_unit_test(results_are_written_as_arrays_and_read_again),
        cmocka_unit_test(rules_match_by_size_class_and_name),
        cmocka_unit_test(both_widths_count_as_traffic),
    };
    return RUN_TESTS(tests);
}

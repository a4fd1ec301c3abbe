/* --op-file from the command line: the examples, files that are wrong, and what a file's content is part of. */
#include "tests/support/harness.h"

#include <math.h>

#define RUN "scanscope run --device emu --input in.csv --inclusive "
#define VERIFY "scanscope verify --device emu --primitive scan --algorithm lookback --op-file op.c "
#define ZERO "item identity(void) { return 0; }\n"
#define COMBINE "item combine(item a, item b) {\n"

TEST(the_examples_give_the_answers_on_paper) {
    write_text("in.csv", "value_a,value_b\n2,1\n3,4\n0.5,-1\n");
    assert_string_equal(expect_exit(0, RUN "--type f32+f32 --op-file " EXAMPLE_OPERATORS "recurrence.c").out,
                        "value_a,value_b\n2.0,1.0\n6.0,7.0\n3.0,2.5\n");
    write_text("in.csv", "key,value_a,value_b\n1,-5,0\n1,7,1\n1,7,2\n2,-inf,3\n");
    assert_string_equal(expect_exit(0, RUN "--type f32+i32 --op-file " EXAMPLE_OPERATORS "argmax.c").out,
                        "value_a,value_b\n-5.0,0\n7.0,1\n7.0,1\n-inf,3\n");
    (void)expect_exit(0, "yes 1000 | head -50 > in.csv && " RUN "--type f32 --output out.csv --op-file %s",
                      EXAMPLE_OPERATORS "logaddexp.c");
    Table table = read_table("out.csv");
    assert_int_equal(table.rows, 50);
    for (size_t row = 0; row < table.rows; ++row) {
        assert_true(fabs(table_real(&table, row, COLUMN_VALUE) - 1000 - log((double)row + 1)) < 1e-3);
    }
    table_free(&table);
}

TEST(the_hosts_own_rounding_fails_no_kernel) {
    (void)expect_exit(0,
                      "scanscope verify --device emu --primitive scan --type f32 --n 300000 --case random --op-file %s",
                      EXAMPLE_OPERATORS "logaddexp.c");
}

static void expect_refused(const char *text, const char *cause) {
    write_text("op.c", text);
    expect_refusal(2, VERIFY "--type i32 --n 99", cause);
}

TEST(a_broken_law_gets_a_counterexample) {
    expect_refused(ZERO COMBINE "return a == 0 ? b : a - b; }", "op.c is not associative: with x = ");
    expect_refused("item identity(void) { return 1; }\n" COMBINE "return a + b; }", "gives 1, which is no identity");
    expect_refused(ZERO COMBINE "return b; }", "combine(x, identity()) is 0");
}

TEST(a_file_that_does_not_compile_is_named_with_its_line) {
    expect_refused("#include <stdint.h>\n" ZERO COMBINE "return a + c; }", "op.c:4:");
    expect_refused(ZERO "#include <stdio.h>\n", "op.c:2: an operator is one file");
    expect_refused(ZERO, "op.c must define item combine(item earlier, item later)");
    expect_refused(ZERO COMBINE "return a.a; }", "does not compile where item is i32");
    expect_refused("long identity(void) { return 0; }\n" COMBINE "return a + b; }", "must be item identity(void)\n");
    expect_refusal(2, VERIFY "--type i32 --op max", "--op does not go with it");
    expect_refusal(2, VERIFY, "needs the type of its items");
    expect_refusal(2, "yes | head -c 65537 > op.c; " VERIFY "--type i32", "larger than the limit of 64.0 KiB");
    expect_refusal(2, "rm op.c; " VERIFY "--type i32", "op.c");
}

TEST(a_crash_or_a_hang_is_named_with_its_line) {
    expect_refused(ZERO COMBINE "return a + b + a / b * b + a % b - a + (a / b == 5); }",
                   "op.c:3: the operator crashes on the host: it divides by zero");
    expect_refused(ZERO COMBINE "\nreturn *(volatile item *)8; }", "op.c:4: the operator crashes on the host");
    expect_refused(ZERO COMBINE "for (volatile int i = 1; i;) {} return a; }",
                   "op.c:3: the operator hangs on the host");
}

/* The laws' samples are too few to reach it. */
TEST(a_crash_on_the_data_blames_no_kernel) {
    write_text("op.c", ZERO COMBINE "if (a > 5000) { return *(volatile item *)8; }\n"
                                    "return a + b; }\nitem generate(uint64_t random) { return random % 2; }");
    (void)expect_exit(0, VERIFY "--type i32 --n 99");
    const Ran ran = expect_exit(2, VERIFY "--type i32 --n 2^15");
    assert_contains(ran.err, "op.c:3: the operator crashes on the host");
    assert_lacks(ran.out, "FAULT");
    write_text("in.csv", "5001\n1\n");
    expect_refusal(2, RUN "--type i32 --op-file op.c", "op.c:3: the operator crashes on the host");
    expect_refusal(2, "SIM_GPUS=1 " ON_SIM "scanscope compare --input in.csv --op-file op.c --profile generic",
                   "op.c:3: the operator");
}

TEST(the_operator_sees_no_value_from_past_the_end) {
    write_text("op.c", ZERO COMBINE "return a > 2 || b > 2 ? *(volatile item *)8 : (a + b) % 3; }\n"
                                    "item generate(uint64_t random) { return random % 3; }");
    assert_contains(
        expect_exit(0, "scanscope verify --device emu --type u8 --out-type u16 --key-type i8 --op-file op.c --n 99")
            .out,
        " 0 FAIL, FAULT or HANG, 0 SKIP");
}

TEST(the_laws_are_tried_on_the_values_that_are_scanned) {
    write_text("op.c", ZERO COMBINE "return a > b ? a : b; }");
    (void)expect_exit(0, VERIFY "--type u8 --out-type i32 --n 99");
    expect_refusal(2, VERIFY "--type i32 --n 99", "let it define generate()");
    write_text("in.csv", "5\n3\n");
    assert_string_equal(expect_exit(0, RUN "--type i32 --op-file op.c").out, "value\n5\n5\n");
    write_text("in.csv", "-5\n");
    expect_refusal(2, RUN "--type i32 --op-file op.c", "no identity: with x = -5, combine(identity(), x) is 0\n");
}

/* No short stretch of the data reaches the limit. */
TEST(run_writes_no_result_that_differs_from_the_fold) {
    write_text("op.c", ZERO COMBINE "return a + b > 1000 ? 1000 : a + b; }");
    expect_refusal(
        1, "(yes 1 | head -3000; yes -- -1 | head -3000) > in.csv; " RUN "--type i32 --op-file op.c --output o.npy",
        "the operator is not associative on this data");
    assert_false(file_exists("o.npy"));
}

TEST(floats_are_held_to_the_tolerance) {
    write_text("op.c", ZERO COMBINE "return a + b; }");
    (void)expect_exit(0, VERIFY "--type f32 --n 9999");
    expect_refusal(2, VERIFY "--type f32 --n 9999 --tolerance 1e-9", "if that is only rounding, raise --tolerance");
    assert_contains(expect_exit(0, VERIFY "--type i32 --n 99 --tolerance 0.1").err, "--tolerance has no effect");
    assert_contains(expect_exit(1, VERIFY "--type f32 --n 2^17 --tolerance 3e-7").out, "FAIL");
    expect_refusal(2, "scanscope verify --device emu --tolerance 1e-3", "is for the floats of --op-file");
}

TEST(rows_and_replays_carry_the_content) {
    write_text("op.c", ZERO COMBINE "return a ^ b; }\n");
    (void)expect_exit(0, VERIFY "--type u32 --n 99 --output a.csv");
    Table table = read_table("a.csv");
    assert_contains(table_get(&table, 0, COLUMN_OP_FILE), "op.c@");
    const char *const replay = table_get(&table, 0, COLUMN_REPLAY);
    assert_contains(expect_exit(0, "sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' op.c && %s", replay).out, " 1 PASS");
    write_text("in.csv", "3\n5\n");
    assert_string_equal(expect_exit(0, RUN "--type u32 --op-file op.c").out, "value\n3\n6\n");

    write_text("op.c", ZERO COMBINE "return a | b; }\n");
    assert_string_equal(expect_exit(0, RUN "--type u32 --op-file op.c").out, "value\n3\n7\n");
    expect_refusal(2, replay, "op.c has changed");
    (void)expect_exit(0, VERIFY "--type u32 --n 99 --output b.csv");
    expect_refusal(2, "scanscope diff a.csv b.csv", "nothing pairs");
    table_free(&table);
}

TEST(a_tuned_rule_names_the_operator) {
    write_text("op.c", ZERO COMBINE "return a + b; }\n");
#define PROBLEM "--primitive scan --type i32 --n 2^14 "
    (void)expect_exit(0, "cp op.c other.c && SIM_GPUS=1 " ON_SIM "scanscope tune " PROBLEM
                         "--op-file op.c --budget 0.01 --output t.csv");
#define TUNED "scanscope policy --profile t.csv --sm 90 --format csv " PROBLEM
    assert_contains(expect_exit(0, "echo '/* edited */' >> op.c && " TUNED "--op-file op.c").out, "Simulated GPU");
    assert_lacks(expect_exit(0, TUNED "--op-file other.c").out, "Simulated GPU");
    assert_lacks(expect_exit(0, TUNED).out, "Simulated GPU");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_give_the_answers_on_paper),
        cmocka_unit_test(the_hosts_own_rounding_fails_no_kernel),
        cmocka_unit_test(a_broken_law_gets_a_counterexample),
        cmocka_unit_test(a_file_that_does_not_compile_is_named_with_its_line),
        cmocka_unit_test(a_crash_or_a_hang_is_named_with_its_line),
        cmocka_unit_test(a_crash_on_the_data_blames_no_kernel),
        cmocka_unit_test(the_operator_sees_no_value_from_past_the_end),
        cmocka_unit_test(the_laws_are_tried_on_the_values_that_are_scanned),
        cmocka_unit_test(run_writes_no_result_that_differs_from_the_fold),
        cmocka_unit_test(floats_are_held_to_the_tolerance),
        cmocka_unit_test(rows_and_replays_carry_the_content),
        cmocka_unit_test(a_tuned_rule_names_the_operator),
    };
    return RUN_TESTS(tests);
}

/* Which programs --repro hands over, for flaws planted in the simulated CUB. tests/kernels/test_programs.c runs real
 * ones. */
#include "tests/support/tmux.h"

#define CHECK "scanscope verify --cccl t --primitive scan --type i32 --op sum --algorithm lookback "
#define VERIFY CHECK "--output out.csv "
#define WRONG ON_SIM "SIM_WRONG=. "
#define SAYS_WRONG "FAKE_PROGRAM_SAYS='FAIL: a wrong item, output[0]' "

static const char *summary(void) {
    return expect_exit(0, "scanscope show out.csv").out;
}

TEST(a_cause_gets_one_program_whose_command_works_from_anywhere) {
    fake_tree("t", "11 107");
    (void)expect_exit(1, WRONG SAYS_WRONG VERIFY "--n 1000,2000 --repro \"it's/here\"");
    Table table = read_table("out.csv");
    assert_int_equal(table_count_filled(&table, COLUMN_REPRO), 1);
    const char *const text = expect_exit(0, "cat \"%s\"", table_get(&table, 0, COLUMN_REPRO)).out;
    assert_contains(text, "cub::DeviceScan::");
    assert_contains(text, "input_values[i] = Value(1);");
    assert_contains(text, "    test(1);");
    assert_lacks(text, "expect_guards");
    assert_string_equal(expect_exit(0, "ls -A \"it's/here\" | grep -c .").out, "1\n");
    assert_contains(expect_exit(1, "export " SAYS_WRONG "; %s", table_get(&table, 0, COLUMN_REPRO_COMMAND)).out,
                    "a wrong item");
    (void)expect_exit(0, "echo '// mine' | tee -a \"%s\"", table_get(&table, 0, COLUMN_REPRO));
    (void)expect_exit(1, WRONG SAYS_WRONG CHECK "--n 1000,2000 --repro \"it's/here\" --output again.csv");
    (void)expect_exit(0, "grep -q mine \"it's\"/here/*.cu && grep -q 'left alone' again.csv");
    assert_contains(summary(), "it printed: FAIL: a wrong item, output[0]\n");
    table_free(&table);
}

TEST(a_program_has_the_surroundings_and_checks_that_its_failure_needs) {
    fake_tree("t", "11 107");
    (void)expect_exit(1, ON_SIM "SIM_OVERRUNS=. FAKE_PROGRAM_SAYS='FAIL: the call wrote outside' " VERIFY
                                "--case late-input:n=5 --repro guards");
    const char *const text = expect_exit(0, "cat guards/*.cu").out;
    assert_contains(text, "expect_guards(\"the scratch\"");
    assert_contains(text, "cudaLaunchHostFunc");
}

TEST(a_program_that_was_not_seen_to_fail_alike_is_kept_back) {
    static const char *const outcomes[][2] = {
        {"FAKE_PROGRAM_SAYS=PASS", "and printed: PASS"},
        {"FAKE_PROGRAM_SAYS='FAIL: the kernel hangs'", "did not fail in this way"},
        {"", "no program: it did not compile: "}};
    fake_tree("t", "11 107");
    for (size_t i = 0; i < COUNT_OF(outcomes); ++i) {
        (void)expect_exit(1, WRONG "%s " VERIFY "--case one --repro none", outcomes[i][0]);
        assert_contains(summary(), outcomes[i][1]);
        (void)expect_exit(0, "rmdir none");
    }
    (void)expect_exit(1, WRONG "FAKE_PROGRAM_SAYS='FAIL: the kernel faulted' " VERIFY "--case one --repro stray");
    assert_contains(summary(), "program: stray/scan-");
}

TEST(the_flag_is_never_ignored) {
    fake_tree("t", "11 107");
    write_text("file", "");
    assert_contains(expect_exit(0, ON_SIM VERIFY "--case one --repro r").err, "no program was written: nothing failed");
    expect_refusal(2, ON_SIM VERIFY "--repro r --fail-fast", "--fail-fast shrinks none");
    expect_refusal(2, ON_SIM VERIFY "--repro file", "file is no folder");
    expect_refusal(2, "scanscope verify --device emu --repro r", "on a GPU");
}

TEST(the_view_writes_them_for_the_run_on_show) {
    fake_tree("t", "11 107");
    (void)launch(WRONG "SIM_GPUS=1 FAKE_PROGRAM_SAYS=\"FAIL: a wrong item\"", "", "Simulated GPU");
    (void)press(": 'verify --cccl t --primitive scan --type i32 --op sum --algorithm lookback --case one' Enter",
                "1 failed");
    (void)press("W", "into the folder");
    (void)press("C-u seen Enter", "seen to fail: 1 of 1, in seen");
    assert_contains(press("G", "Cause 1"), "seen/scan-");
    (void)expect_exit(0, "grep -q cub::DeviceScan seen/*.cu");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cause_gets_one_program_whose_command_works_from_anywhere),
        cmocka_unit_test(a_program_has_the_surroundings_and_checks_that_its_failure_needs),
        cmocka_unit_test(a_program_that_was_not_seen_to_fail_alike_is_kept_back),
        cmocka_unit_test(the_flag_is_never_ignored),
        cmocka_unit_test(the_view_writes_them_for_the_run_on_show),
    };
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}

/* compare, why and tune of a user's file, and its trials on the screen, on the simulated GPU. */
#include "tests/support/tmux.h"

#define SCANSCOPE ON_SIM "SIM_GPUS=1 scanscope "
#define COMPARE SCANSCOPE "compare --ref-source sound.cu --cmp-source mine.cu --n 2^13 --output out.csv"

/* Returns how many microseconds it takes beyond the sound file. */
static double time_flaw(const char *flaw, const char *note) {
    simulated_file("sound.cu", "");
    simulated_file("mine.cu", short_printf("-DFLAW=%s", flaw).text);
    (void)expect_exit(0, COMPARE);
    Table table = read_table("out.csv");
    const double extra_us = table_real(&table, 0, COLUMN_CMP_US) - table_real(&table, 0, COLUMN_REF_US);
    assert_contains(table_get(&table, 0, COLUMN_DETAIL), note);
    assert_contains(table_get(&table, 0, COLUMN_CMP_SOURCE_FILE), "mine.cu@");
    table_free(&table);
    return extra_us;
}

TEST(work_that_is_no_kernel_of_the_call_is_counted) {
    assert_true(time_flaw("NONE", "") == 0);
    assert_true(time_flaw("HIDES_WORK", "") > 4000);
    assert_true(time_flaw("WAITS", "the host's clock timed it") > 0);
}

TEST(work_that_is_left_out_or_remembered_gets_no_time) {
    static const char *const flaws[] = {"-DFLAW=TIRES", "-DFLAW=REMEMBERS"};
    simulated_file("sound.cu", "");
    for (size_t i = 0; i < COUNT_OF(flaws); ++i) {
        simulated_file("mine.cu", flaws[i]);
        assert_contains(expect_exit(1, COMPARE).err, "mine.cu: it was wrong while it was timed");
        assert_contains(expect_exit(0, COLUMNS_NAMED "cmp_check,cmp_us,status < out.csv").out, "FAIL,,SKIP");
    }
}

TEST(a_remembered_result_shows_on_any_data_or_the_row_says_that_it_would_not) {
    simulated_file("mine.cu", "-DFLAW=REMEMBERS");
    (void)expect_exit(0, "yes 1 | head -5000 > ones.csv");
    assert_contains(expect_exit(1, SCANSCOPE "compare --source mine.cu --input ones.csv").out,
                    "wrong while it was timed");
    assert_contains(expect_exit(1, SCANSCOPE "compare --source mine.cu --type i8 --op max --n 2^13").out,
                    "wrong while it was timed");
    assert_contains(expect_exit(0, SCANSCOPE "compare --ref-source mine.cu --cmp-source mine.cu "
                                             "--primitive select --where 'x > 500' --n 2^13")
                        .out,
                    "a call that reused it would not be noticed");
}

TEST(files_are_compared_only_on_a_problem_that_all_state) {
    simulated_file("sound.cu", "--type i32,i64");
    simulated_file("mine.cu", "--type i64,f32");
    (void)expect_exit(0, COMPARE);
    assert_string_equal(expect_exit(0, COLUMNS_NAMED "type < out.csv").out, "type\ni64\n");
    simulated_file("mine.cu", "--type i64 --inclusive");
    expect_refusal(2, COMPARE, "differ in --inclusive");
}

TEST(why_has_its_counters_and_says_that_it_has_no_trace) {
    simulated_file("mine.cu", "");
    const char *const said = expect_exit(0, SCANSCOPE "why --source mine.cu --n 2^13").out;
    assert_contains(said, "mine.cu: memory; DRAM runs at");
    assert_contains(said, "only scanscope's kernels can be traced");
}

/* The simulated GPU is fastest on the largest tile. That one is wrong, and no block has 1,280 threads. */
TEST(the_tuner_picks_the_fastest_knobs_that_pass) {
    simulated_file("mine.cu", "--max-n 2^15 -DFLAW=WRONG_WHEN_WIDE");
    (void)expect_exit(0, "sed -i 's/256:1280:256/768:1280:256/; s/1:3:1/3:3:1/' mine.cu");
    const char *const said = expect_exit(1, SCANSCOPE "tune --source mine.cu --n 2^15 --budget 60").out;
    assert_contains(said, "scanscope: line: -DTUNE_THREADS=768 -DTUNE_ITEMS=3\n");
    assert_contains(said, "ruled out: -DTUNE_THREADS=1024 -DTUNE_ITEMS=3\n");
    assert_contains(said, "invalid configuration argument");
    (void)expect_exit(0, "sed -i 's/%%RANGE%% TUNE_ITEMS/%%RANGE%% TUNE_ITMES/' mine.cu");
    expect_refusal(2, SCANSCOPE "tune --source mine.cu", "never uses that macro");
    (void)expect_exit(0, "sed -i /RANGE/d mine.cu");
    expect_refusal(2, SCANSCOPE "tune --source mine.cu", "has no knob to tune");
}

TEST(each_save_is_a_trial_and_the_screen_outlives_it) {
    simulated_file("real.cu", "");
    write_text(
        "mine.cu",
        "// scanscope: --max-n 2^12 --type i32,i16\n#define PART \"part.h\"\n#include PART\n#include \"real.cu\"\n");
    write_text("part.h", "");
    (void)launch(ON_SIM "SIM_GPUS=1", "--source mine.cu --timeout 1", "Trial 1 of mine.cu");
    const char *const screen = press("4", "s after the save");
    assert_contains(screen, "Trial 1 of mine.cu: PASS");
    assert_contains(screen, " selected ");
    assert_contains(screen, " a copy ");
    (void)await_screen(" cub ");
    write_text("part.h", "\nint broken = ;\n");
    assert_contains(await_screen("Trial 2 of mine.cu: ERROR"), "part.h:2:");
    write_text("part.h", "#define FLAW (sizeof(ss_value) == 2 ? CRASHES : NONE)\n");
    assert_contains(await_screen("crashed on the host, at real.cu:"), "scan i16");
    write_text("part.h", "#define FLAW HANGS\n");
    (void)await_screen("Trial 4 of mine.cu: HANG");
    write_text("part.h", "#define TUNE_ITEMS 9\n");
    assert_contains(await_screen("Trial 5 of mine.cu: PASS, "), "with a tile of 576 items");
    (void)await_screen("* 5 ");
    (void)press("q", "restored, status 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_that_is_no_kernel_of_the_call_is_counted),
        cmocka_unit_test(work_that_is_left_out_or_remembered_gets_no_time),
        cmocka_unit_test(a_remembered_result_shows_on_any_data_or_the_row_says_that_it_would_not),
        cmocka_unit_test(files_are_compared_only_on_a_problem_that_all_state),
        cmocka_unit_test(why_has_its_counters_and_says_that_it_has_no_trace),
        cmocka_unit_test(the_tuner_picks_the_fastest_knobs_that_pass),
        cmocka_unit_test(each_save_is_a_trial_and_the_screen_outlives_it),
    };
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}

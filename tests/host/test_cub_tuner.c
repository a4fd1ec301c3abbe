/* `tune --cccl` and what takes its output, from the command line, on the simulated GPU. */
#include "tests/support/harness.h"

#define TUNE "scanscope tune --cccl t --primitive scan --type i8 --budget 0.01 "
#define I8 " --primitive scan --type i8 --op sum "

TEST(the_pick_is_saved_and_confirmed_by_compare_and_review) {
    fake_tree("t", "11 107");
    const Ran ran = expect_exit(0, ON_SIM TUNE "--n 2^10,2^17 --output won.csv --format csv > picks.csv");
    assert_contains(ran.err, "warning: scan i8: at 1024 items the pick is ");
    assert_lacks(ran.err, "2^17 items");
    Table table = read_table("picks.csv");
    assert_true(table.rows == 12 && count_rows(&table, COLUMN_STATUS, "NEW") == 2 &&
                count_rows(&table, COLUMN_STATUS, "DEFAULT") == 2 && count_rows(&table, COLUMN_ENGINE, "cub") == 12);
    assert_true(table_real(&table, 0, COLUMN_SCORE) > 1.05 && table_real(&table, 0, COLUMN_MIN_SPEEDUP) < 0.7);
    assert_contains(table_get(&table, 0, COLUMN_COMMENT),
                    short_printf("// %s 1.", table_get(&table, 0, COLUMN_VARIANT)).text);
    assert_contains(table_get(&table, 0, COLUMN_INITIALISER), "return ScanLookaheadPolicy{");
    (void)expect_exit(1, "test -e \"$XDG_CONFIG_HOME/scanscope/tuned.csv\"");

    const Column forms[] = {COLUMN_VARIANT, COLUMN_POLICY, COLUMN_COUNT};
    for (size_t i = 0; i < COUNT_OF(forms); ++i) {
        (void)expect_exit(0, ON_SIM "scanscope compare --cccl t" I8 "--n 2^17 --output c.csv --cmp-%s cub:%s",
                          i < 2 ? "policy" : "profile", i < 2 ? table_get(&table, 0, forms[i]) : "won.csv");
        Table compared = read_table("c.csv");
        assert_string_equal(table_get(&compared, 0, COLUMN_CMP_POLICY), table_get(&table, 0, COLUMN_POLICY));
        assert_true(table_is(&compared, 0, COLUMN_STATUS, "FAST"));
        table_free(&compared);
    }
    const char *const review = expect_exit(0, ON_SIM "scanscope review --cccl t --cmp-profile won.csv --n 2^17").out;
    assert_contains(review, "Selection: 1 row changed, on sm");
    assert_contains(review, " PASS, 0 FAIL");
    assert_contains(review, "1 FAST");
    assert_contains(review, table_get(&table, 0, COLUMN_POLICY));
    table_free(&table);
}

TEST(a_selector_keeps_its_lines_in_json) {
    fake_tree("t", "11 107");
    const char *const out = expect_exit(0, ON_SIM TUNE "--n 2^17 --output lines.csv --format json").out;
    assert_contains(out, "which runs on any GPU.\\n    return ");
}

TEST(a_policy_that_does_not_compile_or_launch_costs_its_batch_nothing) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, ON_SIM TUNE "--n 2^12 --algorithm lookback --output all.csv > all.txt");
    static const char *const flaws[] = {"FAKE_NVCC_NAMES", "FAKE_NVCC_HIDES", "SIM_REFUSES"};
    ShortText tallies[COUNT_OF(flaws)];
    for (size_t i = 0; i < COUNT_OF(flaws); ++i) {
        (void)expect_exit(0,
                          ON_SIM "XDG_CACHE_HOME=$PWD/cache%zu FAKE_NVCC_LOG=$PWD/log%zu %s=LOAD_CA " TUNE
                                 "--n 2^12 --algorithm lookback --output %zu.csv > out.txt",
                          i, i, flaws[i], i);
        tallies[i] = short_printf("%s", expect_exit(0, "grep -o 'from [0-9]* policies.* refused' out.txt").out);
        (void)expect_exit(0, "grep 'the first of [0-9]* policies that were refused: .' out.txt");
        assert_string_equal(tallies[i].text, tallies[0].text);
        (void)expect_exit(1, "grep -v ^SKIP out.txt | grep ld_1");
        (void)expect_exit(
            0, "grep -q ^LEADER out.txt && all=$(grep -o 'from [0-9]* policies' all.txt) && grep -q \"$all\" out.txt");
    }
    (void)expect_exit(0, "test $(wc -l < log0) -lt $(wc -l < log1)");
    (void)expect_exit(0, ON_SIM "XDG_CACHE_HOME=$PWD/cache0 FAKE_NVCC_LOG=$PWD/again " TUNE
                                "--n 2^12 --algorithm lookback --output again.csv && test ! -e again");
}

TEST(a_wrong_or_faulting_policy_is_listed_and_never_picked) {
    fake_tree("t", "11 107");
    const char *out =
        expect_exit(1, ON_SIM "SIM_WRONG='lookahead = .5,.*HAS_INIT' " TUNE "--n 2^17 --output w.csv").out;
    assert_contains(out, "FAIL scan i8, ruled out: lookahead:");
    assert_lacks(out, "// wrps_5");
    assert_contains(out, "// wrps_");
    out = expect_exit(1, ON_SIM "SIM_FAULTS='lookahead = .[5-8],' " TUNE "--n 2^17").out;
    assert_contains(out, "FAULT scan i8, ruled out: lookahead:warps=");
    out = expect_exit(1, ON_SIM "SIM_WRONG='dispatch<' " TUNE "--n 2^12 --output none.csv").out;
    assert_contains(out, "there is no pick, since the default failed");
    (void)expect_exit(1, "test -e none.csv");
}

TEST(compare_fails_a_wrong_contestant_between_right_ones) {
    fake_tree("t", "11 107");
    (void)expect_exit(
        1, ON_SIM "SIM_WRONG='lookahead = .5,' scanscope compare --cccl t" I8 "--n 2^12 --output c.csv "
                  "--cmp-policy cub:wrps_4.ipt_152 --cmp-policy cub:wrps_5.ipt_152 --cmp-policy cub:wrps_6.ipt_152");
    Table table = read_table("c.csv");
    assert_int_equal(table.rows, 3);
    for (size_t row = 0; row < table.rows; ++row) {
        assert_string_equal(table_get(&table, row, COLUMN_CMP_CHECK), row == 1 ? "FAIL" : "PASS");
    }
    table_free(&table);
}

TEST(cpp_is_written_only_once_it_has_compiled) {
    fake_tree("t", "11 107");
    const char *const out = expect_exit(0, ON_SIM TUNE "--type i32 --n 2^17 --format cpp --output two.csv").out;
    assert_contains(out, "// Compiled by nvcc 13.0 against CCCL 3.6.0");
    assert_contains(out, "struct scan_i8_sum {");
    assert_contains(out, "struct scan_i32_sum {");
    assert_contains(out, "if (cc == ::cuda::compute_capability{9, 0}) {\n      // wrps_");
    Ran ran = expect_exit(2, ON_SIM "FAKE_NVCC_HIDES=Pinned " TUNE "--n 2^16 --format cpp");
    assert_contains(ran.err, "does not compile for sm_90, so it is not written");
    assert_contains(ran.out, "\n// LEADER");
    expect_refusal(2,
                   ON_SIM "FAKE_NVCC_HIDES=Pinned scanscope policy --cccl t --profile two.csv --sm 90 --format cpp" I8,
                   "something is wrong");
    ran = expect_exit(0, "SCANSCOPE_NVCC=/absent scanscope policy --profile two.csv --sm 90 --format cpp" I8);
    assert_contains(ran.err, "this C++ has not been compiled");
    assert_lacks(ran.out, "Compiled");
}

TEST(an_earlier_winner_is_tried_again_and_never_lost_in_silence) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, "echo "
                         "format_version,primitive,type,key_type,length_type,op,deterministic,sm_min,sm_max,algorithm,"
                         "la_warps,la_items,la_window > a.csv;"
                         "echo 1,scan,i8,,,sum,,90,90,lookahead,5,151,7 >> a.csv; cp a.csv b.csv");
    Ran ran = expect_exit(0, ON_SIM TUNE "--n 2^17 --threshold 90 --output a.csv && cmp a.csv b.csv");
    assert_contains(ran.out, "the default is kept");
    assert_contains(ran.out, "wrps_5.lbi_7.ipt_152");
    assert_contains(ran.err, "saved 0 rules");
    ran = expect_exit(0, ON_SIM TUNE "--n 2^17 --algorithm lookback --output a.csv && ! cmp -s a.csv b.csv");
    assert_contains(ran.err, "a new pick for scan i8 sum will replace lookahead:warps=5,items=151,window=7");
    assert_contains(ran.out, "for operator() in the tuning file");
    expect_refusal(2, ON_SIM TUNE "--output same.csv > same.csv", "standard output goes to same.csv too");
    assert_contains(expect_exit(0, ON_SIM TUNE "--n 2^12 --output t.h --format csv > result.csv").err, "t.h gets CSV");
    expect_refusal(2, ON_SIM TUNE "--output result.csv", "is a saved result, not a profile");
}

TEST(a_search_in_which_only_the_default_ran_is_no_success) {
    fake_tree("t", "11 107");
    const Ran ran = expect_exit(3, ON_SIM "FAKE_NVCC_NAMES=lookahead " TUNE "--algorithm lookahead --output e.csv");
    assert_contains(ran.out, "there is no pick, since every other policy was refused");
    assert_contains(ran.err, "nvcc: error: no room");
    assert_contains(ran.err, "scan i8 sum is tuned only up to 2^16 items");
    (void)expect_exit(1, "test -e e.csv");
    assert_contains(expect_exit(1, ON_SIM "SIM_REFUSES=. " TUNE "--n 2^12").err,
                    "CUB's default for scan i8 sum: CUB refused");
}

TEST(a_profile_without_a_rule_for_the_problem_is_not_passed_over) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, ON_SIM TUNE "--n 2^17 --output i8.csv");
    const char *const out =
        expect_exit(0, ON_SIM "scanscope policy --cccl t --profile i8.csv --sm 80,90 --format cpp").out;
    assert_contains(out, "struct scan_i8_sum {");
    assert_lacks(out, "scan_i32");
    expect_refusal(2, ON_SIM "scanscope policy --cccl t --profile i8.csv --type i16 --sm 90 --format cpp",
                   "has no rule for these");
    assert_contains(
        expect_exit(0,
                    ON_SIM "scanscope compare --cccl t --cmp-profile cub:i8.csv --primitive scan --type i16 --n 2^12")
            .err,
        "cub-selected (i8.csv) has no rule for scan i16 sum, so it runs cub.csv:");
    assert_contains(expect_exit(0, ON_SIM TUNE "--type i16 --n 2^12 --profile i8.csv").err,
                    "--profile has no rule for scan i16 sum");
}

TEST(it_tunes_on_the_users_data) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, "seq 70000 > data.csv && " ON_SIM
                         "scanscope tune --cccl t --input data.csv --budget 0.01 --format csv > picks.csv");
    Table table = read_table("picks.csv");
    assert_true(table.rows == 6 && count_rows(&table, COLUMN_N, "70000") == 6 &&
                count_rows(&table, COLUMN_INPUT, "data.csv") == 6 && table_is(&table, 0, COLUMN_STATUS, "NEW"));
    table_free(&table);
    expect_refusal(2, ON_SIM "scanscope tune --input data.csv --n 2^10", "do not go with --input");
    expect_refusal(2, "echo value > empty.csv; " ON_SIM "scanscope tune --input empty.csv", "nothing to time");
    expect_refusal(2, ON_SIM "scanscope tune --input data.csv --output data.csv", "data.csv");
}

TEST(what_cannot_be_tuned_is_refused_plainly) {
    fake_tree("t", "11 107");
    expect_refusal(2,
                   "cp -r t old && echo '#define CCCL_VERSION 3004000' > old/cuda/std/__cccl/version.h &&"
                   "scanscope tune --cccl old",
                   "CCCL 3.4.0 has no tuning API");
    expect_refusal(3, "SCANSCOPE_DRIVER=/absent " TUNE, "CUB's kernels need a GPU");
    expect_refusal(3, ON_SIM "scanscope tune --cccl t --primitive unique --algorithm lookahead",
                   "it has none for unique");
    expect_refusal(3, ON_SIM "scanscope tune --cccl t --primitive scan --type f32 --deterministic", "deterministic");
    expect_refusal(2, ON_SIM TUNE "--output \"$XDG_CONFIG_HOME/scanscope/tuned.csv\"",
                   "selects for scanscope's kernels");
    expect_refusal(2, "scanscope tune --format cpp", "needs --cccl");
    expect_refusal(2, "scanscope policy --policy lookback:threads=64,items=3,lookahead_stages=2",
                   "has no knob lookahead_stages");
    assert_contains(expect_exit(0, "echo 1 | scanscope run --device emu --input - --policy wrps_2.ipt_8.lbs_1").err,
                    "lookahead_stages=1: no effect on scanscope's kernels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pick_is_saved_and_confirmed_by_compare_and_review),
        cmocka_unit_test(a_selector_keeps_its_lines_in_json),
        cmocka_unit_test(a_policy_that_does_not_compile_or_launch_costs_its_batch_nothing),
        cmocka_unit_test(a_wrong_or_faulting_policy_is_listed_and_never_picked),
        cmocka_unit_test(compare_fails_a_wrong_contestant_between_right_ones),
        cmocka_unit_test(cpp_is_written_only_once_it_has_compiled),
        cmocka_unit_test(an_earlier_winner_is_tried_again_and_never_lost_in_silence),
        cmocka_unit_test(a_search_in_which_only_the_default_ran_is_no_success),
        cmocka_unit_test(a_profile_without_a_rule_for_the_problem_is_not_passed_over),
        cmocka_unit_test(it_tunes_on_the_users_data),
        cmocka_unit_test(what_cannot_be_tuned_is_refused_plainly),
    };
    return RUN_TESTS(tests);
}

/* What the views show of their results, at each size of terminal. */
#include "tests/support/tmux.h"

#define SCAN "--primitive scan --type i32 --op sum "

static void expect_mostly_filled(const char *screen, int32_t height) {
    int32_t blank = 0;
    for (const char *at = screen; (at = strstr(at, "\n\n")) != NULL; ++at) {
        ++blank;
    }
    if (blank > height / 4) {
        fail_msg("%d of %d rows are blank in\n%s", blank, height, screen);
    }
}

/* Tune's rows fill as trials are made. */
TEST(no_view_leaves_more_than_a_quarter_of_its_rows_blank) {
    static const int32_t sizes[][2] = {{80, 24}, {120, 35}, {200, 50}};
    static const char *const views[][2] = {{"1", " regs, "},      {"2", "replay"},    {"3", "GB/s"},
                                           {"5", "What can run"}, {"6", "of a copy"}, {"7", "Summary"}};
    (void)launch("", RECORDED "h100-signoff", "[7 Saved]");
    (void)press("2 r 3 r Space 2^28 Enter", "n = 2^28");
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(views); ++i) {
        const int32_t *const size = sizes[i / COUNT_OF(views)];
        resize(size[0], size[1]);
        (void)press(views[i % COUNT_OF(views)][0], short_printf("[%s ", views[i % COUNT_OF(views)][0]).text);
        expect_mostly_filled(await_screen(views[i % COUNT_OF(views)][1]), size[1]);
    }
}

TEST(policies_has_more_sizes_on_a_wider_terminal_and_speeds_once_they_are_known) {
    assert_lacks(start("", ""), "2^17");
    assert_contains(await_screen("changes at"), "n = 135169, 2^19+1");
    resize(200, 50);
    (void)await_screen("n = 2^17");
    (void)expect_exit(0, "SIM_GPUS=1 " ON_SIM "scanscope compare " SCAN "--n 2^16 --output c.csv");
    Table table = read_table("c.csv");
    (void)press("O c.csv Enter 1", short_printf(" %.0f ", table_real(&table, 0, COLUMN_REF_GBPS)).text);
    assert_contains(await_screen("cells have GB/s on Simulated GPU"), "%");
    assert_lacks(press("f", "profile: cub"), "%");
    table_free(&table);
}

TEST(compare_tells_its_lines_apart_and_its_header_follows_them) {
    (void)start("", "--ascii --sm 107 " RECORDED "h100-compare.csv");
    const char *const screen = press("/ 'key 2^28' Enter", "scan_by_key i8 by i64");
    assert_contains(screen, "scan_by_key i8 by i32");
    assert_contains(screen, "cub (ref)");
    assert_contains(screen, "lookahead");
    assert_contains(screen, "n = 2^28  sm_90  next run: sm_107");
    resize(120, 35);
    (void)await_screen("sm_107  scanscope  cub 3.6.0");
    assert_contains(press("Space unique Enter", "next run: unique"), "No row here");
    assert_contains(press("j Enter", "reference"), "verdict");
}

TEST(drawn_shapes_of_a_problem_make_one_chart) {
    write_text("drawn.csv",
               "format_version,primitive,type,shape,n,max_run,offset,ref,cmp,status,ref_us,cmp_us,cmp_gbps\n"
               "1,rle,i8,1,1111,7,0,lookback,lookahead,SAME,2,2,1\n"
               "1,rle,i8,2,22222,90,3,lookback,lookahead,SAME,3,3,9\n");
    const char *const sizes = strstr(start("", "--ascii drawn.csv"), "items 1111");
    assert_non_null(sizes);
    assert_non_null(memmem(sizes, strcspn(sizes, "\n"), "22222", 5));
}

TEST(the_recorded_comparison_and_the_fine_sweep_take_turns) {
    (void)start("", "");
    assert_lacks(press("3 r", "Press r again"), "2^23");
    assert_lacks(press("r", "between 2^21 and 2^22"), "Press r again");
    (void)press("r", "between 2^20 and 2^24");
    assert_lacks(press("Space select Enter r", "select i32"), "Press r again");
}

TEST(a_narrow_chart_drops_its_label_and_keeps_the_whole_crossover) {
    (void)start("", "--ascii");
    (void)press("3 r", "scan i32: lookahead overtakes between 2^20 and 2^24");
    resize(150, 42);
    (void)await_screen("- lookahead overtakes between 2^20 and 2^24");
}

TEST(no_key_and_no_empty_list_is_silent) {
    static const char *const keys[][2] = {{"z", "That key does nothing here"},
                                          {"F", "That key works in Verify"},
                                          {"y", "scan has no key type"},
                                          {"1", "This is the Policies view already"},
                                          {"Home", "scan i8"},
                                          {"Up", "nothing further that way"},
                                          {"3", "Press r for"},
                                          {"Enter", "Enter has nothing to act on"},
                                          {"Space zzz", "Nothing in the list matches"},
                                          {"Escape", "q quit"},
                                          {"O /absent/ Tab", "Nothing completes that"}};
    (void)start("", "");
    (void)await_screen(" regs, ");
    for (size_t i = 0; i < COUNT_OF(keys); ++i) {
        (void)press(keys[i][0], keys[i][1]);
        (void)await_screen(i == 4 ? " regs, " : "");
    }
}

TEST(the_device_view_graphs_its_readings) {
    (void)launch(ON_SIM "SIM_GPUS=1", "", "Simulated GPU");
    assert_contains(press("5", "The last 2 s"), "temperature   40 to 40 C        ▇▇▇▇");
}

TEST(a_gpu_with_no_measured_rule_is_told_so) {
    assert_contains(launch(ON_SIM "SIM_GPUS=1", SCAN "--n 2^12", "no rule was measured on the Simulated GPU"), "tune");
}

TEST(tune_lists_its_trials_undoes_and_exports) {
    write_text("mine.csv", "format_version,algorithm,threads,items\n1,lookback,512,4\n");
    (void)launch(ON_SIM "SIM_GPUS=1", SCAN "--n 2^12 --profile mine.csv", "Simulated GPU");
    (void)press("4", " 1 lookback 512x4 ");
    (void)press("Left", "threads 512 to 480");
    (void)press("End Enter", "2 to choose from");
    assert_contains(press("res Enter", "grid ticketed to resident"), "* 3 lookback 480x4r");
    (void)press("u", "grid resident to ticketed");
    (void)press("r End C-u 'threads=512' Enter", "threads 480 to 512");
    (void)press("e Enter", "Wrote 5 rows to tune.csv");
    Table table = read_table("tune.csv");
    assert_string_equal(table_get(&table, 2, COLUMN_STATUS), "FAST");
    table_free(&table);
    (void)press("Space rle Enter", "rle i32, i32 lengths (runs to 16)");
}

TEST(tune_shows_a_search_of_our_kernels_and_of_a_tree) {
    (void)launch(ON_SIM "SIM_GPUS=1", SCAN "--n 2^12", "Simulated GPU");
    (void)press("4 t y", " for scan i32 sum ");
    assert_contains(await_screen(" 2^16   *look"), " policies: ");
    fake_tree("t", "11 107");
    (void)launch(ON_SIM "SIM_GPUS=1", SCAN "--n 2^12 --cccl t", "cub 3.6.0");
    (void)await_screen("Simulated GPU");
    (void)press("4 t y", " for CUB's scan i32 sum, at 2^12");
    assert_contains(await_screen("  ipt_"), "score    min   mean    max  variant");
}

TEST(any_saved_result_opens) {
    write_text("new.csv", "format_version,primitive,type,algorithm,threads,items\n1,scan,i32,lookback,128,12\n");
    (void)expect_exit(
        0, "scanscope policy --sm 90 --output a.csv && scanscope policy --sm 90 --profile new.csv --output b.csv &&"
           "scanscope diff a.csv b.csv --output d.csv; SIM_GPUS=1 " ON_SIM
           "scanscope review --cmp-profile new.csv " SCAN "--sm 90 --n 2^12 --output review; test -s review/review.md");
    assert_contains(launch("", "a.csv", "[7 Saved]"), "measured.csv:");
    (void)press("O d.csv Enter", "[d.csv]");
    (void)press("O 'a.csv b.csv' Enter", "[changes]  a.csv   b.csv");
    assert_contains(press("Enter", "New Policy"), "threads=128,items=12");
    (void)press("Escape e Enter ']'", "[a.csv]");
    (void)expect_exit(0, "cmp saved.csv d.csv");
    (void)press("O rev Tab Enter", "[selection.csv]");
    (void)press("m", "## Review of");
    (void)press("Escape 3", "review/compare.csv");
    (void)press("O nowhere Enter", "nowhere");
    (void)launch("", "review/", "[selection.csv]");
}

TEST(rows_of_several_cards_name_their_own) {
    (void)launch("", RECORDED "h100-signoff " RECORDED "h200-signoff", "[7 Saved]");
    assert_contains(press("3 / 'scan i32 2^28' Enter Home", "scan i32 H200"), "Recorded on NVIDIA H100");
    assert_contains(press("End", "Recorded on NVIDIA H200"), "one of 2 sign-offs");
    assert_contains(press("'$'", "The same from a shell"), "h200-signoff");
    assert_lacks(press("Escape 2 / H200 Enter", "Recorded on NVIDIA H200"), "H100");
    (void)expect_exit(0,
                      "cp -r " RECORDED "h100-signoff twin && chmod -R u+w twin && sed -i 's/GPU-/GPU-f/' twin/*.csv");
    (void)press("O '" RECORDED "h100-signoff twin' Enter 3", " GPU-f");
}

TEST(a_wide_saved_table_keeps_its_rows_named_as_it_scrolls) {
    assert_contains(launch("", RECORDED "h100-signoff/compare.csv " RECORDED "h200-signoff/compare.csv", "[7 Saved]"),
                    "New Time");
    assert_contains(press("Right Right Right", "<Problem"), ">scan i8 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_view_leaves_more_than_a_quarter_of_its_rows_blank),
        cmocka_unit_test(policies_has_more_sizes_on_a_wider_terminal_and_speeds_once_they_are_known),
        cmocka_unit_test(compare_tells_its_lines_apart_and_its_header_follows_them),
        cmocka_unit_test(drawn_shapes_of_a_problem_make_one_chart),
        cmocka_unit_test(the_recorded_comparison_and_the_fine_sweep_take_turns),
        cmocka_unit_test(a_narrow_chart_drops_its_label_and_keeps_the_whole_crossover),
        cmocka_unit_test(no_key_and_no_empty_list_is_silent),
        cmocka_unit_test(the_device_view_graphs_its_readings),
        cmocka_unit_test(a_gpu_with_no_measured_rule_is_told_so),
        cmocka_unit_test(tune_lists_its_trials_undoes_and_exports),
        cmocka_unit_test(tune_shows_a_search_of_our_kernels_and_of_a_tree),
        cmocka_unit_test(any_saved_result_opens),
        cmocka_unit_test(rows_of_several_cards_name_their_own),
        cmocka_unit_test(a_wide_saved_table_keeps_its_rows_named_as_it_scrolls),
    };
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}

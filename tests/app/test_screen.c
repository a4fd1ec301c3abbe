/* The real binary in tmux, on the emulator. */
#include "tests/support/tmux.h"

#define ONE_KERNEL "--primitive scan --type i32 --op sum --n 5000"

TEST(it_opens_on_the_emulator_and_shows_policies) {
    assert_contains(start("", ""), "No GPU, so kernels run on the CPU emulator");
    (void)await_screen(" regs, 0 B spills");
    (void)press("Home h h", ">back 256x16r");
    (void)press("p p s s s", "rle i8, i32 lengths  n = 2^16  sm_107");
    assert_contains(press("m d 75 Enter", "* differs from sm_75"), ">back 256x16r\n");
    (void)await_screen("back 256x8r*");
    (void)press("/ f 6 Enter", "Selected for f64");
    (void)press("'?'", "In this view");
    (void)press("q e", "Export to");
    (void)press("Enter", "Wrote 182 rows to policies.csv, the filtered ones too");
    (void)press("q", "restored, status 0");
}

TEST(an_operators_file_is_named_and_its_crash_is_survived) {
    write_text("op.c", "item identity(void) { return (item){0, 0}; }\n"
                       "item combine(item x, item y) { return *(volatile item *)8; }\n");
    (void)start("", "--type i16+i16 --op-file op.c --n 99");
    assert_contains(await_screen("scan i16+i16 file op.c "), " i16+i16 >back");
    (void)press("v", "op.c:2: the operator crashes on the host");
    (void)expect_exit(0, "sed -i 's/[*].*8/(item){x.a + y.a, x.b | y.b}/' op.c");
    (void)press("v", "Finished: 4 passed, 0 failed");
    (void)press("1 p p", "select i16+i16"); /* past rle and unique, which take no tuple */
}

TEST(verify_exports_what_the_headless_command_does) {
    (void)start("", ONE_KERNEL);
    (void)press("c", "timing needs a GPU");
    (void)press("v", "Finished: 4 passed, 0 failed");
    (void)press("q", "not exported. Quit anyway? (y/n)");
    write_text("out.csv", "precious");
    (void)press("n e all Enter out.csv Enter", "Overwrite it? (y/n)");
    (void)press("n", "q quit");
    assert_string_equal(expect_exit(0, "cat out.csv").out, "precious");
    (void)press("e Enter Enter", "Wrote 2 rows to verify-summary.csv");
    (void)press("q", "not exported. Quit anyway? (y/n)");
    (void)press("n e all Enter out.csv Enter y", "Wrote 4 rows");
    (void)expect_exit(0, "scanscope show out.csv --summary --format csv | cmp verify-summary.csv");
    (void)press("q", "restored, status 0");
    (void)expect_exit(0, "scanscope verify --device emu " ONE_KERNEL
                         " --output headless.csv && sed -i 's/,20[-0-9T:]*Z,/,/' out.csv headless.csv &&"
                         "cmp out.csv headless.csv");
}

TEST(a_failure_leads_to_its_values_and_replay) {
    plant("pipelines/resident.h", "return carry_slots_total(slots, groups);", "return carry_identity();");
    (void)start("", ONE_KERNEL " --kernels planted");
    (void)press("v", "Finished: 2 passed, 2 failed");
    const char *const screen = press("F Enter", "Esc back");
    assert_contains(screen, "(tile 1, warp 0, lane 0)");
    assert_contains(screen, "  expected\n");
    assert_contains(screen, "< the first wrong one");
    assert_contains(screen, "scanscope verify --primitive scan");
    (void)press("Escape", "1 cause");
    assert_contains(press("G", "2 rows of FAIL, wrong items"), "(2 tiles), values all 1");
    (void)press("Escape e all Enter failed.csv Enter", "Wrote 4 rows");
    (void)expect_exit(0, "sed -i 's/output\\[[^\"]*/reworded/' failed.csv");
    (void)start("", "failed.csv");
    assert_contains(press("F Enter", "reworded"), "< the first wrong one");
}

TEST(the_chosen_problem_is_verified_first) {
    (void)start("", "--op max");
    (void)press("Space 77777 Enter V", " PASS ");
    (void)press("Escape '$'", "--n 77777");
    (void)press("Escape e all Enter first.csv Enter", "Wrote ");
    Table table = read_table("first.csv");
    assert_true(table_is(&table, 0, COLUMN_N, "77777") && table_is(&table, 0, COLUMN_OP, "max"));
    assert_true(count_rows(&table, COLUMN_CASE, "tile+1") > 0);
    table_free(&table);
}

TEST(a_job_can_be_cancelled) {
    (void)start("", "--level full");
    (void)press("v", "Verifying");
    (void)press("Escape", "Cancelled after");
}

TEST(recorded_results_are_offered_and_charted) {
    (void)start("", "--ascii");
    (void)press("3", "Press r for results recorded on an H100");
    const char *const screen = press("r", "Recorded on NVIDIA H100");
    assert_contains(screen, "lookahead overtakes between ");
    for (const char *at = screen; *at != '\0'; ++at) {
        assert_in_range(*at, '\n', '~');
    }
    (void)press("g", "Fastest: A lookahead");
    (void)press("g", "Samples of");
    (void)press("/ rle Space i16 Enter t", "by %Diff");
    (void)press("1", "rle i16, i32 lengths");
    (void)start("", RELEASED "verify.csv");
    (void)await_screen("[2 Verify]");
}

TEST(why_shows_recorded_bars_and_a_timeline_that_pans_and_zooms) {
    (void)start("", "--ascii --primitive rle --type i8 --n 2^28");
    (void)press("4 x", "these results are recorded ones");
    (void)await_screen("> lookback"); /* it is the slower of the two that have a timeline */
    const char *const bars = press("j", "> lookahead");
    assert_contains(bars, "Recorded on NVIDIA H100");
    assert_contains(bars, "too_few_loads");
    assert_contains(bars, "bank conflicts");
    (void)press("Enter", "% for a free stage");
    assert_contains(press("Escape", "g timeline"), "rle i8 (runs to 2), n = 2^28");
    assert_contains(press("g", " stage 3 "), ": 0.0 to ");
    (void)press("+ +", ": 0.7 to ");
    (void)press("l l", ": 15.");
    (void)press("End - - - - - - -", "~~~~");
    (void)press("k k l", "no timeline: only scanscope's kernels");
    (void)press("e Enter", "Wrote 72 rows to why.csv");
    (void)expect_exit(0, "scanscope show " SOURCE_DIR "/profiles/results/h100-why.csv --format csv | cmp why.csv");
}

TEST(a_row_of_compare_is_explained_with_its_own_contestants) {
    fake_tree("t", "11 107");
    (void)expect_exit(0,
                      ON_SIM "scanscope compare --ref cub --ref-cccl t --cmp-cccl t --cmp-policy wrps_3.ipt_40.lbs_-2 "
                             "--primitive scan --type i16 --inclusive --init 5 --n 2^12 --offset 1 --output c.csv");
    (void)launch(ON_SIM "SCANSCOPE_NVCC=$SCANSCOPE_NVCC", "--ref-cccl t --cccl t c.csv", "Simulated GPU");
    (void)await_screen("  cub 3.6.0");
    (void)press("x", "Finished: 2 explained");
    (void)press("e again.csv Enter", "Wrote 2 rows");
    Table compared = read_table("c.csv");
    Table explained = read_table("again.csv");
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        if ((COLUMNS[column].role & ROLES_OF_CASE) != 0) {
            assert_string_equal(table_get(&explained, 1, column), table_get(&compared, 0, column));
        }
    }
    assert_string_equal(table_get(&explained, 1, COLUMN_CUB_POLICY),
                        table_get(&compared, 0, column_of(SIDE_CMP, COLUMN_REF_CUB_POLICY)));
    assert_string_equal(table_get(&explained, 1, COLUMN_POLICY), table_get(&compared, 0, COLUMN_CMP_POLICY));
    table_free(&compared);
    table_free(&explained);
}

TEST(the_device_view_shows_readings_and_signs_off) {
    (void)launch(ON_SIM "SIM_GPUS=2 SIM_CARD_1=busy", "--primitive scan --type i32 --op sum --n 2^16", "Simulated GPU");
    assert_contains(press("5", "41 C  300 W"), "40 C");
    assert_contains(press("j", "<b>train&.py (pid 4242, 2.0 GiB)"), "ababababab01 at 00000000:1B:00.0");
    (void)press("a signed Enter", "Soak for");
    (void)press("soon Enter", "That is not a time");
    const char *const screen = press("0.2 Enter", "Sign-off: INCOMPLETE");
    assert_contains(screen, "(in use)  PASS");
    assert_contains(screen, "another program took");
    assert_contains(expect_exit(0, "cat signed/report.md").out, "launches were right");
    (void)press("a signed Enter", "Overwrite them? (y/n)");
    (void)press("y 1h Enter", "Signing off");
    (void)press("Escape", "it was interrupted");
    (void)press("q", "restored, status 0");
}

TEST(the_device_view_marks_a_faulty_sm_and_faulty_memory) {
    (void)launch(ON_SIM "LC_ALL=C SIM_GPUS=1 SIM_CARD_0=sms=12,flips=10,stuck=70000",
                 "--primitive scan --type i32 --op sum --n 2^16", "Simulated GPU");
    (void)press("5 a mapped Enter", "Soak for");
    const char *const screen = press("Enter", "Sign-off: FAIL");
    assert_contains(screen, "SM 0        .......... X.");
    assert_contains(screen, "memory      .X....");
    assert_contains(screen, "the fault lies with SM 10");
    (void)press("e cards.csv Enter", "Wrote 1 rows");
    (void)press("$", "scanscope show mapped/devices.csv");
    (void)expect_exit(0, "cmp cards.csv mapped/devices.csv");
}

TEST(a_failed_card_is_in_the_summary_of_its_checks) {
    (void)expect_exit(1, ON_SIM "SIM_GPUS=1 SIM_CARD_0=hot scanscope signoff --primitive scan --type i32 --op sum "
                                "--n 2^16 --output hot; scanscope show hot --summary --output wanted.md");
    (void)launch("", "hot", "[7 Saved]");
    (void)press("] e Enter saved.md Enter", "rows to saved.md");
    (void)press("2 e Enter checks.md Enter", "rows to checks.md");
    (void)expect_exit(0, "head -1 wanted.md | grep FAIL && cmp wanted.md saved.md && cmp wanted.md checks.md");
    (void)press("r", "shipped with scanscope");
    (void)press("e Enter recorded.md Enter", "rows to recorded.md");
    (void)expect_exit(0, "head -1 recorded.md | grep PASS");
}

TEST(a_kernel_that_was_cut_short_has_not_passed) {
    write_text("cut.csv", "format_version,primitive,type,n,algorithm,case,status,replay,stopped\n"
                          "1,rle,i8,7,lookback,one,PASS,a,\n1,rle,i8,9,lookback,tile,SKIP,a,interrupted\n");
    assert_contains(start("", "cut.csv"), "lookback          INCOMPLETE ");
    (void)start("", "--level full");
    (void)press("v", "FAULT X or HANG H");
    assert_lacks(press("Escape", "-  INCOMPLETE"), " 0 SKIP");
}

TEST(a_tuned_policy_is_checked_and_saved) {
    (void)start("", "");
    (void)press("4 i wrps_3.lbi_2.ipt_10 Enter", "lookahead:warps=3,items=9,window=2");
    (void)press("Enter 99 Enter", "warps must be");
    (void)press("Right", "lookahead:warps=4,items=9,window=2");
    assert_contains(await_screen("PASS at n = 2^20"), "scan i32 sum, n = 2^20");
    (void)press("w", "Save for sm_90, from n = 2^23+1 up? (y/n)");
    (void)press("y", "Saved to");
    (void)press("1", ">ahead 4x9");
    assert_contains(
        expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i32 --n 2^24; rm -r scanscope").out,
        "tuned.csv:2");
}

TEST(a_paste_is_text_and_a_cancelled_check_keeps_the_edits) {
    (void)start("", "");
    (void)press("4", "Left and Right change a knob");
    (void)expect_exit(0, "printf 'lookahead:warps=2,\\n   items=7' > paste.txt;" TMUX "load-buffer paste.txt;" TMUX
                         "paste-buffer -p");
    assert_contains(await_screen("items=7_"), "scan i32 sum  n = 2^24  sm_90");
    (void)press("Left 1 Enter", "lookahead:warps=2,items=17,");
    (void)press("Escape", "[1 Policies]");
    (void)press("4", "lookahead:warps=2,items=17,");
}

TEST(every_view_survives_every_size) {
    static const int32_t sizes[][2] = {{200, 60}, {150, 24}, {80, 90}, {400, 120}, {81, 25}};
    (void)start("", "");
    (void)press("3 r 2 r", "Recorded on");
    for (size_t i = 0; i < COUNT_OF(sizes); ++i) {
        (void)expect_exit(0, TMUX "resize-window -x 3 -y 2; sleep 0.05; " TMUX "resize-window -x 79 -y 30");
        (void)await_screen("too small: 79x30");
        resize(sizes[i][0], sizes[i][1]);
        (void)press("1 End", i == 0 ? "Selected for bool" : "Selected for f64"); /* Compare then chooses rle */
        (void)press("2 NPage", " Case ");
        (void)press("3 End", "B lookback");
        (void)press("4", "Against the selected policy");
        (void)press("5", "(in use)");
    }
    (void)press("O " RECORDED "h100-signoff Enter", "[7 Saved]");
    for (size_t i = 0; i < COUNT_OF(sizes); ++i) {
        resize(sizes[i][0], sizes[i][1]);
        (void)press("6", "[6 Why]");
        (void)press("7", "[7 Saved]");
    }
}

TEST(the_mouse_and_no_color) {
    (void)start("NO_COLOR=1 TERM=xterm-256color", "");
    (void)press("-l \"$(printf '\\033[<0;10;5M\\033[<0;10;5m')\"", "scan i16 sum  n = 2^12");
    (void)press("-l \"$(printf '\\033[<65;10;5M')\"", "scan i32 sum  n = 2^12");
    assert_lacks(expect_exit(0, TMUX "capture-pane -p -e").out, "\033[35m");
    (void)press("-l \"$(printf '\\033[<0;45;1M\\033[<0;45;1m')\"", "[5 Device]");
    (void)start("", "");
    assert_contains(expect_exit(0, TMUX "capture-pane -p -e").out, "\033[35m");
}

TEST(the_terminal_is_restored_after_a_signal_or_a_crash) {
    (void)start("", "");
    (void)expect_exit(0, "kill -TERM $(cat pid)");
    (void)await_screen("restored, status 130");
    (void)start("", "");
    (void)expect_exit(0, "kill -SEGV $(cat pid)");
    (void)await_screen("restored, status 139");
}

TEST(a_tree_is_asked_in_the_background_and_shown_beside_ours_or_another) {
    fake_tree("slow", "1 90 slow");
    fake_tree("old", "11 107");
    fake_tree("new", "11 90");
    (void)start("", "");
    (void)press("T nowhere Enter", "there is no folder nowhere");
    (void)press("T slow Enter", "Asking CCCL");
    (void)press("p", "scan_by_key i32");
    (void)press("Escape", "Cancelled: that tree is not chosen");
    assert_contains(press("p p p p p p p p p p T new Enter", "differs from scanscope, on the left"), ">back 128x11*");
    const char *const screen = press("D old Enter", "items_per_thread from 7 to 11");
    assert_contains(screen, "back 128x7  >back 128x11*");
    assert_lacks(screen, "128x7*");
    (void)press("T slow Enter", "Asking CCCL");
    assert_contains(press("Escape", "Cancelled"), "back 128x7  >back 128x11*");
    (void)press("v", "CUB's kernels need a GPU");
    (void)press("1 T C-u Enter", "sm_90  scanscope");
    (void)press("q", "restored, status 0");
    (void)expect_exit(0, "! pgrep -f 'fake_nvcc.*slo[w]'");
}

TEST(the_tune_view_edits_and_tunes_cubs_knobs) {
    fake_tree("t", "11 107");
    (void)launch(ON_SIM, "--cccl t --type i8 --n 2^17", "cub 3.6.0");
    assert_contains(press("4", "scan_algorithm"), "Against CUB's default");
    (void)press("i wrps_5.lbi_3.ipt_152.bis_2 Enter", "FAST");
    assert_lacks(press("Down Down Down Left", "wrps_5.lbi_3.ipt_152.lbs_1.bis_2"), " stages");
    (void)await_screen("lookahead_stages 2 to 1");
    (void)press("w y", "Saved to");
    (void)expect_exit(0, "grep 'lookahead_stages=1;block_idx_stages=2' \"$XDG_CONFIG_HOME/scanscope/tuned-cub.csv\"");
    (void)press("Up Up Up Enter 15 Enter", "it cannot launch: CUB cannot express warps=15");
    assert_contains(press("t y", "Winners for CUB's scan i8 sum, at 2^17"), "score    min   mean    max  variant");
    (void)await_screen(">warps             5");
    (void)press("q", "restored, status 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_on_the_emulator_and_shows_policies),
        cmocka_unit_test(an_operators_file_is_named_and_its_crash_is_survived),
        cmocka_unit_test(verify_exports_what_the_headless_command_does),
        cmocka_unit_test(a_failure_leads_to_its_values_and_replay),
        cmocka_unit_test(the_chosen_problem_is_verified_first),
        cmocka_unit_test(a_job_can_be_cancelled),
        cmocka_unit_test(recorded_results_are_offered_and_charted),
        cmocka_unit_test(why_shows_recorded_bars_and_a_timeline_that_pans_and_zooms),
        cmocka_unit_test(a_row_of_compare_is_explained_with_its_own_contestants),
        cmocka_unit_test(the_device_view_shows_readings_and_signs_off),
        cmocka_unit_test(the_device_view_marks_a_faulty_sm_and_faulty_memory),
        cmocka_unit_test(a_failed_card_is_in_the_summary_of_its_checks),
        cmocka_unit_test(a_kernel_that_was_cut_short_has_not_passed),
        cmocka_unit_test(a_tuned_policy_is_checked_and_saved),
        cmocka_unit_test(a_paste_is_text_and_a_cancelled_check_keeps_the_edits),
        cmocka_unit_test(every_view_survives_every_size),
        cmocka_unit_test(the_mouse_and_no_color),
        cmocka_unit_test(the_terminal_is_restored_after_a_signal_or_a_crash),
        cmocka_unit_test(a_tree_is_asked_in_the_background_and_shown_beside_ours_or_another),
        cmocka_unit_test(the_tune_view_edits_and_tunes_cubs_knobs),
    };
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}

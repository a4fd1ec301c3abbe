/* The short tables for reviewers, and the verdict that starts every report. */
#include "tests/support/harness.h"

#define HEADER "format_version,primitive,type,op,sm,n,algorithm,policy,case,status,detail,replay,stopped,device,host\n"
#define AHEAD "lookahead,\"lookahead:warps=2,items=3\""
#define OTHER "lookahead,\"lookahead:warps=2,items=3,window=1\""
#define CHECKS                                                                                                         \
    HEADER "1,rle,i8,,90,7," AHEAD ",one,PASS,,a,,G,h\n"                                                               \
           "1,scan,i32,max,90,500," AHEAD ",tile,FAIL,=wrong,b,,G,h\n"                                                 \
           "1,scan,i32,max,90,9," OTHER ",one,PASS,,c,,G,h\n"                                                          \
           "1,scan,i32,max,90,9000," AHEAD ",huge,SKIP,no room,d,,G,h\n"                                               \
           "1,scan,i32,max,90,3," AHEAD ",one,PASS,,e,,G,h\n"

static void expect_start(const char *command, const char *start) {
    const char *const out = shell("%s", command).out;
    if (strncmp(out, start, strlen(start)) != 0) {
        fail_msg("it should start with %s:\n%s", start, out);
    }
}

TEST(a_kernel_has_one_row_wherever_its_checks_stand) {
    write_text("v.csv", CHECKS);
    assert_string_equal(
        expect_exit(0, "scanscope show v.csv --summary --format csv").out,
        "status,primitive,type,options,sm,policy,n_min,n_max,passed,failed,skipped,first_failure,replay,detail,kernels,"
        "device,card,format_version\n"
        "FAIL,scan,i32,op max,90,lookahead 2x3,3,500,1,1,1,tile at n = 500: =wrong,b,no room,scanscope,G,h,1\n"
        "PASS,scan,i32,op max,90,\"lookahead 2x3, window=1\",9,9,1,0,0,,,,scanscope,G,h,1\n"
        "PASS,rle,i8,,90,lookahead 2x3,7,7,1,0,0,,,,scanscope,G,h,1\n");
}

TEST(a_summary_opens_again_with_its_verdict) {
    write_text("v.csv", CHECKS);
    (void)expect_exit(0, "scanscope show v.csv --summary --output s.csv && scanscope show s.csv --output s.json &&"
                         "scanscope show s.json --format csv | cmp s.csv");
    expect_start("scanscope show s.csv", "FAIL: 3 kernels on G: 1 FAIL, 2 PASS; of their checks, 3 passed, 1 failed");
    expect_start("sed s/^FAIL/PASS/ s.csv > e.csv; scanscope show e.csv", "FAIL: ");
    expect_refusal(2, "sed s/^FAIL/fine/ s.csv > e.csv; scanscope show e.csv", "fine");
    expect_refusal(2, "scanscope diff s.csv s.csv", "whole tables");
    expect_refusal(2, "scanscope show " RELEASED "policy.csv --summary", "these are of policy");
}

TEST(a_stopped_run_never_passes_in_summary) {
    write_text("v.csv", HEADER "1,rle,i8,,90,7," AHEAD ",one,PASS,,a,,G,h\n"
                               "1,rle,i8,,90,9," AHEAD ",tile,SKIP,not run,a,interrupted,G,h\n");
    expect_start("scanscope show v.csv --summary", "INCOMPLETE: 1 kernel on G: 1 INCOMPLETE");
    assert_contains(expect_exit(0, "scanscope show v.csv --summary --format json").out, "\"complete\": false");
}

TEST(a_comparisons_summary_has_its_times_and_what_spoils_them) {
    write_text("c.csv",
               "format_version,primitive,type,n,offset,ref,cmp,ref_us,cmp_us,diff_pct,status,cmp_check,disturbed\n"
               "1,scan,i32,1024,3,lookback,lookahead,10,5,-50,FAST,PASS,\n"
               "1,scan,i32,2048,0,lookback,lookahead,10,5,-50,UNSURE,PASS,busy\n"
               "1,scan,i32,4096,0,lookback,lookahead,10,,,SKIP,FAIL,\n");
    assert_string_equal(
        expect_exit(0, "scanscope show c.csv --summary --format csv | " COLUMNS_NAMED "status,options,n,cmp_us").out,
        "status,options,n,cmp_us\nFAST,offset 3,1024,5\nDISTURBED,,2048,5\nFAIL,,4096,\n");
    expect_start("scanscope show c.csv --summary", "FAIL: lookahead against lookback, in 3 rows");
    assert_contains(shell("scanscope show c.csv").out, "1 FAST, 1 UNSURE, 1 FAIL\n");
    expect_refusal(2, "scanscope show c.csv --summary --format csv | sed s/^FAST/SLOW/ > e.csv; scanscope show e.csv",
                   "the status is SLOW");
    expect_start("sed -i '$d' c.csv; scanscope show c.csv --summary", "DISTURBED: ");
}

TEST(every_report_starts_with_its_verdict) {
    write_text("v.csv", CHECKS);
    expect_start("scanscope show v.csv --format md", "**FAIL**: 5 checks on G: 3 PASS, 1 FAIL, 1 SKIP\n\n- ");
    expect_start("scanscope verify --device emu --primitive rle --type i8 --case empty --summary", "PASS: ");
    expect_start("scanscope show " SOURCE_DIR "/tests/app/screens/compare.csv", "FAST: 12 rows");
    expect_start("cat v.csv v.csv > twice.csv; scanscope show twice.csv", "FAIL: 10 checks");
    write_text("c.csv", "format_version,primitive,type,n,ref,cmp,ref_us,cmp_us,status\n1,scan,i32,9,a,b,5,10,FAST\n");
    expect_refusal(2, "scanscope show c.csv", "the status is FAST, but cmp_us is 10 and ref_us 5");
    expect_start("sed -i 's/5,10,FAST/10,5,FAST\\n1,scan,i32,99,a,b,10,,SKIP/' c.csv; scanscope show c.csv", "MIXED: ");
    expect_start("scanscope diff v.csv v.csv", "FAIL: 0 changed");
    expect_start("scanscope diff " RELEASED "policy.csv " RELEASED "policy.csv", "SAME: 0 changed");
}

TEST(a_failure_that_a_sort_moved_above_the_header_is_not_lost) {
    write_text("v.csv",
               "primitive,type,n,status,replay,format_version\nscan,i32,9,PASS,a,1\npartition,i32,9,FAIL,b,1\n");
    expect_refusal(2, "sort v.csv > sorted.csv; scanscope show sorted.csv", "sorted.csv:1: this looks like data");
    expect_refusal(2, "scanscope diff v.csv sorted.csv", "sorted.csv:1: this looks like data");
    expect_start("{ echo Checks of,2027; cat v.csv; } > titled.csv; scanscope show titled.csv", "FAIL: 2 checks");
    assert_contains(expect_exit(0, "head -1 v.csv > bare.csv; scanscope show bare.csv").err, "has no rows");
    write_text("in.csv", "ann,5\nname,value\nzoe,7\n");
    expect_refusal(2, "scanscope run --device emu --input in.csv", "in.csv:1: this looks like data");
}

TEST(a_named_type_is_checked_with_the_default_keys) {
    assert_contains(expect_exit(0, "SIM_GPUS=1 " ON_SIM "scanscope verify --primitive unique_by_key --type i32 --n 99 "
                                   "--case random --format csv | " COLUMNS_NAMED "key_type,status")
                        .out,
                    "\ni32,PASS\n");
}

TEST(a_signoff_and_a_review_leave_a_summary) {
    write_text("new.csv", "format_version,primitive,type,algorithm,threads,items\n1,scan,i32,lookback,128,12\n");
    (void)expect_exit(
        0, "export SIM_GPUS=1; one='--primitive scan --type i32 --op sum --n 2^14';" ON_SIM
           "scanscope review --cmp-profile new.csv --sm 90 $one --output r;" ON_SIM
           "scanscope signoff $one --output s; for folder in r s; do grep -q ^PASS $folder/summary.csv || exit 1; done;"
           "scanscope show r/verify.csv --summary --format csv | cmp r/summary.csv");
    assert_contains(expect_exit(0, "scanscope show s/summary.csv").out,
                    "The sign-off was narrowed by --primitive scan");
    assert_lacks(expect_exit(0, "scanscope show r/summary.csv").out, "narrowed");
    (void)expect_exit(
        1, ON_SIM
        "SIM_GPUS=1 SIM_CARD_0=hot scanscope signoff --primitive scan --type i32 --op sum --n 2^12 --output hot");
    assert_contains(expect_exit(0, "scanscope show hot/verify.csv").out, " 0 FAIL, FAULT or HANG");
    expect_start("scanscope show hot/summary.csv", "FAIL: ");
    assert_contains(expect_exit(1, "scanscope show hot --summary").out, "The sign-off is FAIL: it slowed down");
    (void)expect_exit(3, "SCANSCOPE_DRIVER=/absent scanscope signoff --cards 1 --output none");
    assert_lacks(expect_exit(0, "cat none/summary.csv").out, "primitive");
    expect_start("scanscope show none/summary.csv", "INCOMPLETE: ");
    expect_refusal(2, "scanscope show r --summary", "such as summary.csv");
}

TEST(differences_between_sms_name_the_knobs_and_group_the_types) {
    const char *const table =
        expect_exit(0, "scanscope policy --profile cub --sm 100,107 --differences | tr -s ' '").out;
    assert_contains(table, "\nscan i32 u32 ");
    assert_contains(table, " items 79 to 87, window 3 to 5\n");
    assert_contains(table, " lookahead 8x32 to lookback 512x24\n");
    assert_contains(expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 120,121 --differences").err,
                    "the same policies at n = 2^16, 2^20, 2^24, 2^28");
    assert_contains(
        expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 75,80 --algorithm lookahead --differences")
            .out,
        "which sm_75 lacks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_has_one_row_wherever_its_checks_stand),
        cmocka_unit_test(a_summary_opens_again_with_its_verdict),
        cmocka_unit_test(a_stopped_run_never_passes_in_summary),
        cmocka_unit_test(a_comparisons_summary_has_its_times_and_what_spoils_them),
        cmocka_unit_test(every_report_starts_with_its_verdict),
        cmocka_unit_test(a_failure_that_a_sort_moved_above_the_header_is_not_lost),
        cmocka_unit_test(a_named_type_is_checked_with_the_default_keys),
        cmocka_unit_test(a_signoff_and_a_review_leave_a_summary),
        cmocka_unit_test(differences_between_sms_name_the_knobs_and_group_the_types),
    };
    return RUN_TESTS(tests);
}

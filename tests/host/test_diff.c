/* `diff` either compares like with like, or says why it cannot. */
#include "tests/support/harness.h"

#define HEADER "format_version,primitive,type,n,ref,cmp,status,cmp_us,cmp_low_us,cmp_high_us\n"
#define SUMMARY(tag, value) "{\"tag\": \"" tag "\", \"data\": [{\"name\": \"value\", \"value\": \"" value "\"}]}"
#define MEASURED(kind, time, mean)                                                                                     \
    SUMMARY("nv/" kind "/sample_size", "900")                                                                          \
    "," SUMMARY("nv/" kind "/time/" time "/mean", mean) "," SUMMARY("nv/" kind "/time/" time "/stdev/relative", "0."   \
                                                                                                                "002")
#define STATE(device, summaries)                                                                                       \
    "{\"name\": \"Device=" #device " T=U8 N=2^10\", \"device\": " #device ", \"summaries\": [" summaries "]}"
#define ON_GPU(device, mean) STATE(device, MEASURED("cold", "gpu", mean))
#define NVBENCH(first, second, states)                                                                                 \
    "{\"devices\": [{\"id\": 0, \"name\": \"" first "\"}, {\"id\": 1, \"name\": \"" second                             \
    "\"}], \"benchmarks\": [{\"name\": \"sum\", \"states\": [" states "]}]}"
#define UNVERSIONED(mean)                                                                                              \
    "{\"benchmarks\": [{\"name\": \"sum\", \"states\": {\"Device=0 T=U8\": {\"summaries\": {\"Average GPU Time "       \
    "(Cold)\": {\"value\": {\"value\": " mean "}}}}}}]}"

static Ran expect_diff(const char *old, const char *new, const char *rows) {
    write_text("old", old);
    write_text("new", new);
    const Ran ran = expect_exit(0, "scanscope diff old new --format csv > out.csv && " COLUMNS_NAMED
                                   "diff_pct,status,changes < out.csv | sed 1d | tr , ' '");
    assert_string_equal(ran.out, rows);
    return ran;
}

static void expect_no_diff(const char *old, const char *new, const char *cause) {
    write_text("old", old);
    write_text("new.json", new);
    expect_refusal(2, "scanscope diff old new.json", cause);
}

TEST(nothing_to_compare_is_no_pass) {
    expect_no_diff(HEADER "1,scan,i8,5,a,b,SAME,2\n", HEADER, "the new file has no rows");
    expect_no_diff(HEADER, HEADER "1,scan,i8,5,a,b,SAME,2\n", "the old file has no rows");
    expect_no_diff(HEADER "1,scan,i8,5,a,b,SAME,2\n", HEADER "1,scan,i8,6,a,b,SAME,2\n", "nothing pairs");
    expect_no_diff(HEADER "1,scan,i8,5,a,b,SAME,2\n", HEADER "1,scan,i8,5,a,b,SAME,4,1.9,2.1\n",
                   "new.json:2: cmp_us is 4, outside its own interval");
}

TEST(rows_pair_only_at_one_offset) {
    expect_no_diff(HEADER "1,scan,i8,5,a,b,SAME,2\n", "offset," HEADER "3,1,scan,i8,5,a,b,SAME,2\n", "offset 3");
    (void)expect_diff(HEADER "1,scan,i8,5,a,b,SAME,2,2,2\n", "offset," HEADER "0,1,scan,i8,5,a,b,SAME,2,2,2\n",
                      "  \n0.000 SAME \n");
    (void)expect_diff("offset," HEADER "3,1,scan,i8,5,a,b,SAME,4,4,4\n0,1,scan,i8,5,a,b,SAME,2,2,2\n",
                      "offset," HEADER "0,1,scan,i8,5,a,b,SAME,2,2,2\n3,1,scan,i8,5,a,b,SAME,4,4,4\n",
                      "  \n0.000 SAME \n  \n0.000 SAME \n");
}

TEST(a_file_of_another_kind_is_named) {
    static const char *const others[][2] = {
        {"{\"a\": 1}", "neither scanscope's rows nor NVBench"},
        {"[1, 2]", "neither"},
        {"{\"benchmarks\": [{\"name\": \"BM_sum\", \"real_time\": 5}]}", "neither"},
        {NVBENCH("A", "B", STATE(0, "")), "none of its 1 NVBench states has a time"},
        {"{\"meta\": {\"version\": {\"json\": {\"major\": 2}}}}", "version 2 is newer"},
        {"# sum\n\n| T | Time |\n|:--|--:|\n| U8 | 3 us |\n",
         "Markdown table, whose numbers are rounded; the formats that can be read are"}};
    for (size_t i = 0; i < COUNT_OF(others); ++i) {
        expect_no_diff(NVBENCH("A", "B", ON_GPU(0, "1e-5")), others[i][0], others[i][1]);
    }
}

TEST(a_gpu_is_set_against_itself) {
    const char *const two = NVBENCH("A", "B", ON_GPU(0, "1e-5") "," ON_GPU(1, "4e-5"));
    assert_string_equal(expect_diff(two, two, "0.000 SAME \n0.000 SAME \n").err, "");
    assert_contains(expect_exit(0, "scanscope diff old new").out, "1  B ");
    (void)expect_diff(two, NVBENCH("A", "B", ON_GPU(1, "4e-5")), "0.000 SAME \n  only in old\n");
    (void)expect_diff(two, NVBENCH("B", "A", ON_GPU(0, "4e-5") "," ON_GPU(1, "2e-5")),
                      "0.000 SAME \n100.000 SLOW time\n");
    (void)expect_diff(NVBENCH("A", "A", ON_GPU(0, "1e-5") "," ON_GPU(1, "4e-5")), NVBENCH("A", "A", ON_GPU(1, "4e-5")),
                      "0.000 SAME \n  only in old\n");
    assert_contains(expect_diff(two, NVBENCH("C", "D", ON_GPU(1, "2e-5")), "-50.000 FAST time\n  only in old\n").err,
                    "the device differs: B in the old file, D in the new");
}

TEST(every_form_of_nvbenchs_results) {
    (void)expect_diff(UNVERSIONED("1e-5"), UNVERSIONED("3e-5"), "200.000 UNSURE \n");
    (void)expect_diff(NVBENCH("A", "B", STATE(0, MEASURED("cpu_only", "cpu", "1e-5"))),
                      NVBENCH("A", "B", STATE(0, MEASURED("cpu_only", "cpu", "3e-5"))), "200.000 SLOW time\n");
    const char *const csv =
        "Benchmark,Device,Device Name,T,Skipped,Samples,CPU Time (sec),Noise,GPU Time (sec),Noise,N (pow2),N\n"
        "other,0,A,I8,Yes,,,,,,,\nsum,0,A,U8,No,900,9e-5,0.9,1e-5,0.002,2^10,1024\n";
    const char *const skewed =
        NVBENCH("A", "B", STATE(0, MEASURED("cold", "gpu", "1e-5") "," SUMMARY("nv/cold/time/gpu/median", "8e-6")));
    (void)expect_diff(csv, skewed, "0.000 SAME \n  only in old\n"); /* a mean against a mean */
}

TEST(every_changed_policy_is_shown) {
    (void)expect_exit(0, "P='scanscope policy --sm 90 --primitive scan --n 1'; $P --policy lookback:threads=64,items=3 "
                         "--output old.csv; $P --policy lookback:threads=96,items=5 --output new.csv");
    assert_string_equal(
        expect_exit(0, "scanscope diff old.csv new.csv --format md | grep -c 'threads=64.*threads=96'").out, "16\n");
    assert_string_equal(expect_exit(0, "scanscope diff old.csv new.csv | grep -c '^  new: lookback:threads=96'").out,
                        "16\n");
}

TEST(each_side_names_its_engine) {
    write_text(
        "old.csv",
        "format_version,primitive,type,n,ref,cmp,status,ref_us,cmp_us\n1,scan,i8,5,cub,lookahead 4x79,FAST,2,1\n");
    assert_string_equal(
        expect_exit(0, "scanscope diff old.csv old.csv --format csv | " COLUMNS_NAMED "side,engine").out,
        "side,engine\nref,cub\ncmp,scanscope\n");
}

TEST(a_reference_is_compared_once_wherever_its_rows_stand) {
    write_text("old.csv", "format_version,primitive,type,n,ref,cmp,status,ref_us,cmp_us\n"
                          "1,scan,i8,5,a,b,FAST,2,1\n1,scan,i8,6,a,b,FAST,3,1\n");
    write_text("new.csv", "format_version,primitive,type,n,ref,cmp,status,ref_us,cmp_us\n"
                          "1,scan,i8,5,a,c,FAST,4,1\n1,scan,i8,6,a,b,FAST,3,1\n1,scan,i8,5,a,b,FAST,4,1\n");
    assert_string_equal(
        expect_exit(0, "scanscope diff old.csv new.csv --format csv | " COLUMNS_NAMED "side,old_us,new_us | grep ref")
            .out,
        "ref,3.000,3.000\nref,2.000,4.000\n");
}

TEST(a_lost_or_unlike_time_is_named) {
#define SKIPPED(reason)                                                                                                \
    "{\"name\": \"Device=1 T=U8 N=2^10\", \"device\": 1, \"is_skipped\": true, \"skip_reason\": \"" reason "\"}"
    const char *const two = NVBENCH("A", "B", ON_GPU(0, "1e-5") "," ON_GPU(1, "4e-5"));
    assert_contains(
        expect_diff(two, NVBENCH("A", "B", ON_GPU(0, "1e-5") "," SKIPPED("too large")), "0.000 SAME \n  verdict\n").err,
        "1 rows that had a time");
    write_text("new", NVBENCH("A", "B", ON_GPU(0, "1e-5") "," SKIPPED("Unexpected error: bad address")));
    assert_contains(expect_exit(1, "scanscope diff old new").out, "bad address");
    write_text("new", NVBENCH("A", "B", STATE(0, MEASURED("cpu_only", "cpu", "1e-5"))));
    assert_contains(expect_exit(0, "scanscope diff old new").err, "nvbench in the old file, nvbench-cpu in the new");
}

#define STOPPABLE "format_version,primitive,type,n,ref,cmp,status,cmp_us,cmp_low_us,cmp_high_us,stopped\n"
#define SMALL "1,scan,i8,512,,b,SAME,2,2,2,\n"
#define LARGE "1,scan,i8,134217728,,b,SAME,90,90,90,\n"
#define STOPPED "1,scan,i8,134217728,,b,SKIP,,,,interrupted\n"

static const char *expect_gate(int32_t status, const char *flag, const char *old, const char *new) {
    write_text("old", old);
    write_text("new", new);
    return expect_exit(status, "scanscope diff old new --fail-on-%s", flag).err;
}

TEST(a_gate_passes_only_rows_that_it_judged) {
    static const char *const lacking[] = {STOPPABLE SMALL STOPPED, STOPPABLE SMALL, STOPPABLE STOPPED,
                                          STOPPABLE SMALL "1,scan,i8,134217728,,b,SKIP,,,,\n",
                                          STOPPABLE SMALL "1,scan,i8,134217728,,b,SAME,900,,,\n"};
    assert_string_equal(expect_gate(0, "slow", STOPPABLE SMALL LARGE, STOPPABLE SMALL LARGE), "");
    for (size_t i = 0; i < COUNT_OF(lacking); ++i) {
        assert_contains(expect_gate(3, "slow", STOPPABLE SMALL LARGE, lacking[i]), "first scan i8 at 2^27");
        assert_contains(expect_gate(3, "slow", lacking[i], STOPPABLE SMALL LARGE), "not judged");
    }
    (void)expect_gate(1, "slow", STOPPABLE SMALL LARGE, STOPPABLE "1,scan,i8,512,,b,SAME,3,3,3,\n" STOPPED);
    assert_contains(expect_gate(0, "slow", STOPPABLE SMALL, STOPPABLE "1,scan,i8,512,,b,SAME,2,1.9,2.1,\n"),
                    "1 of 1 are UNSURE");
    assert_contains(expect_gate(3, "slow", STOPPABLE SMALL, STOPPABLE "1,scan,i8,512,,b,SAME,4,1.9,9,\n"), "too noisy");
    assert_contains(expect_exit(3, "sed s/,PASS,/,SKIP,/ " RELEASED
                                   "verify.csv > v.csv; scanscope diff v.csv v.csv --fail-on-change")
                        .err,
                    "every check was skipped");
    (void)expect_gate(0, "change", STOPPABLE SMALL LARGE, STOPPABLE SMALL LARGE);
    (void)expect_gate(3, "change", STOPPABLE SMALL STOPPED, STOPPABLE SMALL STOPPED);
    (void)expect_gate(3, "change", STOPPABLE SMALL STOPPED, STOPPABLE SMALL "1,scan,i8,134217728,,b,SKIP,,,,\n");
}

TEST(compares_gate_does_not_pass_a_skipped_row) {
#define GATED                                                                                                          \
    "SIM_GPUS=1 " ON_SIM "scanscope compare --primitive scan --type i32 --ref selected --cmp selected --threshold 50 "
    (void)expect_exit(0, GATED "--n 2^12 --fail-on-slow");
    assert_contains(expect_exit(3, GATED "--n 2^12,2^45 --fail-on-slow").err, "first scan i32 at 2^45");
}

TEST(a_number_that_a_spreadsheet_rounded_is_refused) {
    static const char *const rounded[] = {
        HEADER "1,scan,i8,1.34E+08,a,b,SAME,2\n",
        HEADER "1,scan,i8,1E+08,a,b,SAME,2\n",
        HEADER "1,scan,i8,\"1,34218e+08\",a,b,SAME,2\n",
        "format_version,primitive,n,cmp_us,status,seed\n1,scan,5,2,SAME,1.84467E+19\n",
        "format_version,primitive,n,cmp_us,status,init\n1,scan,5,2,SAME,-9.22337E+18\n",
        "Benchmark,Device,Elements,Skipped,GPU Time (sec)\nsum,0,1.34E+08,No,1.2E-05\n"};
    for (size_t i = 0; i < COUNT_OF(rounded); ++i) {
        expect_no_diff(HEADER "1,scan,i8,5,a,b,SAME,2\n", rounded[i], "seems to have been rounded");
    }
    (void)expect_gate(0, "slow", STOPPABLE SMALL LARGE,
                      STOPPABLE SMALL "1,scan,i8,1.34217728E+08,,b,SAME,9.00E+01,90,90,\n");
    write_text("rules.csv", "format_version,n_max,algorithm,threads,items\n1,2.01E+08,lookback,64,3\n");
    expect_refusal(2, "scanscope policy --profile rules.csv", "rules.csv:2: n_max: '2.01E+08' seems to have been");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_to_compare_is_no_pass),
        cmocka_unit_test(rows_pair_only_at_one_offset),
        cmocka_unit_test(a_file_of_another_kind_is_named),
        cmocka_unit_test(a_gpu_is_set_against_itself),
        cmocka_unit_test(every_form_of_nvbenchs_results),
        cmocka_unit_test(every_changed_policy_is_shown),
        cmocka_unit_test(a_reference_is_compared_once_wherever_its_rows_stand),
        cmocka_unit_test(a_lost_or_unlike_time_is_named),
        cmocka_unit_test(each_side_names_its_engine),
        cmocka_unit_test(a_gate_passes_only_rows_that_it_judged),
        cmocka_unit_test(compares_gate_does_not_pass_a_skipped_row),
        cmocka_unit_test(a_number_that_a_spreadsheet_rounded_is_refused),
    };
    return RUN_TESTS(tests);
}

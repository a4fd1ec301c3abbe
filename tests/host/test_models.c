/* Rules for one model of GPU, rules derived for another SM, and what is timed beside them. */
#include "tests/support/harness.h"

#define SCAN " --primitive scan --type i32 --op sum "
#define SIM "SIM_GPUS=1 " ON_SIM "scanscope "
#define HEADER "format_version,primitive,sm_min,sm_max,algorithm,threads,items,device,device_gbps\n"

static const char *chosen(const char *flags) {
    return expect_exit(0, "scanscope policy" SCAN "--sm 90 --n 9 %s --format csv | grep -o 'threads=[0-9]*'", flags)
        .out;
}

TEST(a_card_takes_its_own_rules_or_the_nearest_in_bandwidth) {
    write_text("two.csv",
               HEADER "2,scan,90,90,lookback,32,1,Slow One,2000\n2,scan,90,90,lookback,64,1,Fast One,4000\n");
    assert_string_equal(chosen("--profile two.csv"), "threads=32\n");
    assert_string_equal(chosen("--profile two.csv --model 'fast o'"), "threads=64\n");
    assert_string_equal(chosen("--profile two.csv --model 2800"), "threads=32\n");
    assert_string_equal(chosen("--profile two.csv --model 2900"), "threads=64\n");
    assert_string_equal(chosen("--profile two.csv --model h100"), "threads=64\n");
    assert_contains(
        expect_exit(0, "scanscope policy" SCAN "--sm 90 --n 9 --profile two.csv --model fast --explain").out,
        "two.csv:2 matches, but two.csv:3 is for a GPU more like this one");
    assert_lacks(expect_exit(0, "scanscope policy --check --profile two.csv").out, "unreachable");
    expect_refusal(2, "scanscope policy --profile two.csv --model one", "part of several models' names");
    expect_refusal(2, "scanscope policy --model b200", "no model that a rule names");
}

TEST(a_shipped_rule_for_this_card_wins_over_the_users_for_another) {
    write_text("mine.csv", HEADER "2,scan,90,90,lookback,992,1,Other,1000\n");
    (void)expect_exit(0, "mkdir -p $XDG_CONFIG_HOME/scanscope && cp mine.csv $XDG_CONFIG_HOME/scanscope/tuned.csv");
    assert_string_equal(chosen("--model other"), "threads=992\n");
    assert_string_not_equal(chosen("--model h100"), "threads=992\n");
    (void)expect_exit(0, "rm $XDG_CONFIG_HOME/scanscope/tuned.csv");
}

TEST(a_change_for_the_second_model_alone_is_found) {
    write_text("old.csv", HEADER "2,scan,90,90,lookback,32,1,Slow,2000\n2,scan,90,90,lookback,64,1,Fast,4000\n");
    const char *const out = expect_exit(0, "sed s/,64,/,96,/ old.csv > new.csv; scanscope policy" SCAN
                                           "--ref-profile old.csv --cmp-profile new.csv --format csv")
                                .out;
    assert_contains(out, "sm_90 on the Fast");
    assert_lacks(out, "on the Slow");
}

TEST(in_the_first_version_a_device_column_is_a_note) {
    write_text("noted.csv", "format_version,algorithm,threads,items,device,devices\n1,lookback,32,1,my laptop,2\n");
    assert_string_equal(chosen("--profile noted.csv --model h100"), "threads=32\n");
    write_text("bad.csv", HEADER "1,scan,90,90,lookback,32,1,Slow,2000\n");
    expect_refusal(2, "scanscope policy --profile bad.csv", "device_gbps needs a device, and format_version 2");
    write_text("bad.csv", HEADER "2,scan,90,90,lookback,32,1,Slow,\n");
    expect_refusal(2, "scanscope policy --profile bad.csv", "the peak bandwidth of Slow");
}

TEST(compare_offers_tune_until_the_card_has_rules) {
    const char *const compare = SIM "compare" SCAN "--n 2^12";
    assert_contains(expect_exit(0, "%s", compare).err, "no rule was measured on the Simulated GPU");
    write_text("own.csv", "format_version,algorithm,threads,items,la_warps,la_items,origin,device,device_gbps,n_max\n"
                          "2,lookback,64,4,2,4,measured,Simulated GPU,100,2^12\n");
    assert_lacks(
        expect_exit(0, "mkdir -p c/scanscope; cp own.csv c/scanscope/tuned.csv; XDG_CONFIG_HOME=$PWD/c %s", compare)
            .err,
        "scanscope tune");
    assert_contains(expect_exit(0, "XDG_CONFIG_HOME=$PWD/c %s,2^13", compare).err,
                    "at n = 2^13 runs a policy that was tuned on another GPU");
}

TEST(the_shipped_rules_are_each_models_own_or_derived) {
    static const char *const cases[][2] = {{"--sm 90 --model h100", "measured: NVIDIA H100"},
                                           {"--sm 90 --model h200", "measured: NVIDIA H200"},
                                           {"--sm 90 --model 2000", "made for NVIDIA H100"},
                                           {"--sm 90 --model 4500", "made for NVIDIA H200"},
                                           {"--sm 75", "tune --sm 75"},
                                           {"--sm 89", "not measured on this SM"},
                                           {"--sm 121", "tune --sm 120"},
                                           {"--sm 107", "(upstream: "}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const char *const out = expect_exit(0, "scanscope policy" SCAN "--n 2^28 --explain %s", cases[i][0]).out;
        assert_contains(out, cases[i][1]);
        assert_lacks(out, "; ends at n = ");
    }
}

TEST(a_warm_time_leaves_out_the_rewrite_and_pairs_with_no_cold_one) {
    (void)expect_exit(0,
                      "for c in cold warm; do " SIM "compare" SCAN "--n 2^16 --cache $c --output $c.csv || exit; done");
    Table cold = read_table("cold.csv");
    Table warm = read_table("warm.csv");
    assert_true(table_is(&cold, 0, COLUMN_CACHE, "cold") && table_is(&warm, 0, COLUMN_CACHE, "warm"));
    assert_true(table_real(&warm, 0, COLUMN_CMP_US) < 0.8 * table_real(&cold, 0, COLUMN_CMP_US));
    assert_true(table_is(&warm, 0, COLUMN_DISTURBED, ""));
    assert_contains(expect_exit(0, "scanscope show warm.csv").out, "cache warm");
    assert_lacks(expect_exit(0, "scanscope show warm.csv --format md; scanscope show warm.csv --format html").out,
                 "Cold");
    expect_refusal(2, "scanscope diff cold.csv warm.csv", "cache");
    table_free(&cold);
    table_free(&warm);
}

/* The simulated kernel starts a microsecond sooner when its grid is resident. It holds 64 such blocks. */
TEST(a_grid_that_cannot_be_resident_takes_tickets) {
    static const struct {
        const char *flaw, *size, *status;
    } cases[] = {
        {"none", "2^12", "FAST"}, {"shared", "2^12", "SAME"}, {"shared", "64", "FAST"}, {"none", "2^12+1", "SAME"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        (void)expect_exit(0,
                          "SIM_CARD_0=%s " SIM "compare" SCAN "--n %s --ref-policy lookback:threads=64,items=1 "
                          "--cmp-policy lookback:threads=64,items=1,grid=resident --output r.csv",
                          cases[i].flaw, cases[i].size);
        Table table = read_table("r.csv");
        assert_string_equal(table_get(&table, 0, COLUMN_STATUS), cases[i].status);
        table_free(&table);
    }
}

TEST(tune_saves_for_its_card_and_derives_for_another_sm) {
    const char *const tune = SIM "tune" SCAN "--n 2^10 --algorithm lookback --budget 0.01 --profile tiny.csv";
    write_text("tiny.csv", "format_version,algorithm,threads,items\n1,lookback,32,1\n");
    assert_contains(expect_exit(0, "%s --output a.csv >&2 && cat a.csv", tune).out, ",Simulated GPU,100,");
    const char *const derived = expect_exit(0, "%s --sm 86 --output b.csv >&2 && cat b.csv", tune).out;
    assert_contains(derived, ",86,86,");
    assert_contains(derived, ",derived,Simulated GPU (scanscope tune --sm 86),");
    assert_contains(expect_exit(0, "scanscope policy" SCAN "--sm 86 --n 2^10 --profile b.csv --explain").out,
                    "not measured");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_takes_its_own_rules_or_the_nearest_in_bandwidth),
        cmocka_unit_test(a_shipped_rule_for_this_card_wins_over_the_users_for_another),
        cmocka_unit_test(a_change_for_the_second_model_alone_is_found),
        cmocka_unit_test(in_the_first_version_a_device_column_is_a_note),
        cmocka_unit_test(compare_offers_tune_until_the_card_has_rules),
        cmocka_unit_test(the_shipped_rules_are_each_models_own_or_derived),
        cmocka_unit_test(a_warm_time_leaves_out_the_rewrite_and_pairs_with_no_cold_one),
        cmocka_unit_test(a_grid_that_cannot_be_resident_takes_tickets),
        cmocka_unit_test(tune_saves_for_its_card_and_derives_for_another_sm),
    };
    return RUN_TESTS(tests);
}

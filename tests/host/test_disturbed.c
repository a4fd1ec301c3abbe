/* A busy or throttled GPU gets no verdict, from any command. */
#include "engine/health/nvml_abi.h"
#include "engine/timing/gpu_watch.h"
#include "tests/support/harness.h"

#define PROBLEM " --primitive scan --type i32 --n 2^10,2^16 "
#define IN_CUB " --cccl t --primitive scan --type i8 --budget 0.01 "

TEST(the_signs_are_weighed) {
    static const struct {
        Signs signs;
        double mhz;
        DisturbanceKind kind;
    } cases[] = {{{6000, 4000, 2}, 1000, DISTURBED_BUSY},
                 {{6000, 9000, 1}, 1000, DISTURBED_NOT},
                 {{60000, 1500, 5}, 1000, DISTURBED_NOT},
                 {{6000, 0, 0, true, REASON_SW_THERMAL}, 1000, DISTURBED_THROTTLED},
                 {{6000, 0, 0, true, REASON_POWER_CAP}, 900, DISTURBED_NOT},
                 {{6000, 0, 0, true, REASON_POWER_CAP}, 700, DISTURBED_THROTTLED},
                 {{6000, 0, 0, true, REASON_SET_CLOCKS}, 700, DISTURBED_NOT},
                 {{6000, 0, 0, false}, 700, DISTURBED_THROTTLED}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        assert_int_equal(disturbance_of(&cases[i].signs, cases[i].mhz, 1000).kind, cases[i].kind);
    }
}

TEST(compare_gives_no_verdict_and_no_crossover) {
    static const char *const flaws[][3] = {
        {"busy", "busy", "another program took about 50% of its time; it also runs <b>train"},
        {"hot", "throttled", "throttled: hw_thermal"},
        {"capped", "throttled", "by its power cap"}};
    assert_contains(expect_exit(0, "SIM_GPUS=1 " ON_SIM "scanscope compare" PROBLEM "--output calm.csv").err,
                    "overtakes");
    for (size_t i = 0; i < COUNT_OF(flaws); ++i) {
        const Ran ran = expect_exit(
            0, "SIM_GPUS=1 SIM_CARD_0=%s,slow " ON_SIM "scanscope compare" PROBLEM "--output c.csv", flaws[i][0]);
        assert_contains(ran.err, "scanscope: warning: the GPU was ");
        assert_lacks(ran.err, "overtakes");
        Table table = read_table("c.csv");
        assert_int_equal(count_rows(&table, COLUMN_STATUS, "UNSURE"), 2);
        assert_int_equal(count_rows(&table, COLUMN_DISTURBED, flaws[i][1]), 2);
        assert_contains(table_get(&table, 1, COLUMN_DETAIL), flaws[i][2]);
        table_free(&table);
        assert_contains(expect_exit(3, "scanscope diff calm.csv c.csv --fail-on-slow").out, "(0 SLOW)");
    }
    (void)expect_exit(3, "SIM_GPUS=1 SIM_CARD_0=busy " ON_SIM "scanscope compare" PROBLEM "--fail-on-slow");
    const Ran set =
        expect_exit(0, "SIM_GPUS=1 SIM_CARD_0=set,slow " ON_SIM "scanscope compare" PROBLEM "--output c.csv");
    assert_contains(set.err, "ran at 600 of their rated 1000 MHz throughout");
    (void)expect_exit(1, "scanscope diff calm.csv c.csv --fail-on-slow");
}

TEST(why_names_no_bound) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, "SIM_CARD_0=busy " ON_SIM "scanscope why" IN_CUB "--n 64 --output w.csv");
    Table table = read_table("w.csv");
    assert_true(table_is(&table, 0, COLUMN_BOUND, "unclear") && table_is(&table, 0, COLUMN_DISTURBED, "busy"));
    table_free(&table);
}

TEST(tune_saves_nothing_and_goes_on_later) {
    fake_tree("t", "11 107");
    const Ran ran = expect_exit(3, "SIM_CARD_0=busy " ON_SIM "scanscope tune" IN_CUB
                                   "--n 2^17 --output won.csv --format csv > rows.csv");
    assert_contains(ran.err, "the GPU was busy");
    Table table = read_table("rows.csv");
    assert_true(table.rows == 1 && table_is(&table, 0, COLUMN_DISTURBED, "busy") &&
                !table_is(&table, 0, COLUMN_UUID, ""));
    table_free(&table);
    (void)expect_exit(1, "grep -qs ,scan, won.csv || false");
    assert_contains(expect_exit(0, ON_SIM "scanscope tune" IN_CUB "--n 2^17 --output won.csv").out, "NEW");
}

TEST(a_memory_that_needs_many_loads_in_flight_gets_its_true_copy) {
    (void)expect_exit(0, "SIM_GPUS=1 " ON_SIM "scanscope compare" PROBLEM
                         "--output usual.csv && SIM_GPUS=1 SIM_CARD_0=deep " ON_SIM "scanscope compare" PROBLEM
                         "--output deep.csv");
    Table usual = read_table("usual.csv");
    Table deep = read_table("deep.csv");
    assert_true(table_real(&deep, 1, COLUMN_COPY_GBPS) > 0.95 * table_real(&usual, 1, COLUMN_COPY_GBPS));
    table_free(&usual);
    table_free(&deep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_memory_that_needs_many_loads_in_flight_gets_its_true_copy),
        cmocka_unit_test(the_signs_are_weighed),
        cmocka_unit_test(compare_gives_no_verdict_and_no_crossover),
        cmocka_unit_test(why_names_no_bound),
        cmocka_unit_test(tune_saves_nothing_and_goes_on_later),
    };
    return RUN_TESTS(tests);
}

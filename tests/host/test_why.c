/* The verdict rules against figures recorded on an H100, and the command on the simulated GPU. */
#include "engine/jobs/why/why.h"
#include "engine/saved/saved.h"
#include "engine/trace/trace.h"
#include "tests/support/harness.h"

#include <stdio.h>

#define PLANTED SOURCE_DIR "/tests/data/h100-why-planted.csv"
#define RECORDED SOURCE_DIR "/profiles/results/h100-why.csv"
#define WHY "scanscope why --cccl t --type i8 --budget 0.01 "

/* The real companions of CUPTI are not needed, but something must open under their names. */
#define COUNTING "env LD_LIBRARY_PATH=companions "

static Bound bound_of(const Table *table, size_t row) {
    const Figures figures = figures_of_row(table, row);
    return bounds_diagnose(&figures).bound;
}

static size_t row_with(const Table *table, const char *type, const char *n, const char *policy) {
    size_t row = 0;
    while (!table_is(table, row, COLUMN_TYPE, type) || !table_is(table, row, COLUMN_N, n) ||
           strstr(table_get(table, row, COLUMN_POLICY), policy) == NULL) {
        assert_in_range(++row, 1, table->rows - 1);
    }
    return row;
}

TEST(planted_causes_are_named) {
    static const struct {
        const char *type, *policy;
        Bound bound;
    } planted[] = {{"i32", "warps=8,items=32", BOUND_SHARED_MEMORY},
                   {"i32", "warps=2,items=32", BOUND_SHARED_MEMORY},
                   {"i32", "threads=256,items=32", BOUND_SHARED_MEMORY},
                   {"i8", "warps=4,items=128", BOUND_SHARED_MEMORY},
                   {"i32", "warps=4,items=12,window=5,stages=2", BOUND_TOO_FEW_LOADS},
                   {"i32", "warps=1,items=4,window=5,stages=2", BOUND_TOO_FEW_LOADS},
                   {"i8", "warps=4,items=48,window=5,stages=2", BOUND_TOO_FEW_LOADS},
                   {"i32", "delay_ns=20000", BOUND_PREFIX_WAIT},
                   {"i32", "delay_ns=2048", BOUND_PREFIX_WAIT},
                   {"i32", "delay_ns=5000", BOUND_PREFIX_WAIT},
                   {"i8", "l2_write_ns=8000", BOUND_PREFIX_WAIT},
                   {"i8", "warps=1,items=240", BOUND_INSTRUCTIONS},
                   {"i32", "load=direct", BOUND_WAITING}}; /* no rule stands for accesses that are not coalesced */
    Table table = read_table(PLANTED);
    for (size_t i = 0; i < COUNT_OF(planted); ++i) {
        const Bound found = bound_of(&table, row_with(&table, planted[i].type, "268435456", planted[i].policy));
        if (found != planted[i].bound) {
            fail_msg("%s is called %s", planted[i].policy, names_at(&BOUND_NAMES, found));
        }
    }
    table_free(&table);
    table = read_table(RECORDED);
    assert_int_equal(bound_of(&table, row_with(&table, "i32", "16384", "lookahead:")), BOUND_STARTUP);
    assert_int_equal(bound_of(&table, row_with(&table, "i32", "268435456", "lookahead:")), BOUND_MEMORY);
    table_free(&table);
}

static void expect_whole_budgets(const char *path) {
    Table table = read_table(path);
    assert_true(table.rows > 0);
    for (size_t row = 0; row < table.rows; ++row) {
        double us = 0;
        for (const BudgetPart *part = BUDGET_PARTS; part < BUDGET_PARTS + BUDGET_PART_COUNT; ++part) {
            assert_false(table_real(&table, row, part->column) < 0);
            us += fmax(table_real(&table, row, part->column), 0);
        }
        assert_true(fabs(us - table_real(&table, row, COLUMN_US)) < 0.005);
        assert_int_equal(table_filled(&table, row, COLUMN_DRAINING_US), table_filled(&table, row, COLUMN_DRAIN_US));
    }
    table_free(&table);
}

TEST(a_budget_adds_up_and_its_largest_loss_is_the_verdict) {
    Figures figures = figures_none();
    double *const of = figures.of;
    expect_whole_budgets(PLANTED);
    expect_whole_budgets(RECORDED);
    of[COLUMN_US] = of[COLUMN_TRACED_US] = 21;
    of[COLUMN_COPY_US] = 9;
    of[COLUMN_ONE_ITEM_US] = 3;
    of[COLUMN_ONE_COPY_US] = 1;
    budget_add(&figures);
    assert_true(of[COLUMN_LAUNCH_US] == 2 && of[COLUMN_WAITING_US] == 10 && isnan(of[COLUMN_FILLING_US]));
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_WAITING);
    of[COLUMN_TRACE_OVERHEAD_PCT] = 0;
    of[COLUMN_STARTUP_US] = 12;
    of[COLUMN_DRAIN_US] = 6;
    budget_add(&figures);
    assert_true(of[COLUMN_FILLING_US] == 6 && of[COLUMN_WAITING_US] == 1 && of[COLUMN_DRAINING_US] == 3);
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_FILLING);
    assert_contains(bounds_diagnose(&figures).detail, "takes 6.0 of its 21 us, and without that it would be 1.40x");
}

TEST(a_budget_that_is_read_keeps_no_part_that_its_figures_deny) {
    write_text("why.csv", "format_version,primitive,type,n,contestant,status,bound,us,copy_us,one_item_us,filling_us\n"
                          "1,scan,i8,5,lookback,PASS,waiting,21,9,3,4\n");
    expect_whole_budgets("why.csv");
}

TEST(the_shipped_rows_say_what_the_rules_say) {
    Table table;
    Error error;
    assert_true(table_recorded(&table, RECORDED_WHY, &error) && table.rows > 0);
    for (size_t row = 0; row < table.rows; ++row) {
        const Figures figures = figures_of_row(&table, row);
        const Diagnosis diagnosis = bounds_diagnose(&figures);
        Timeline timeline;
        assert_string_equal(table_get(&table, row, COLUMN_BOUND), names_at(&BOUND_NAMES, diagnosis.bound));
        assert_string_equal(table_get(&table, row, COLUMN_DETAIL), diagnosis.detail);
        assert_string_equal(table_get(&table, row, COLUMN_ADVICE), diagnosis.advice);
        assert_lacks(diagnosis.detail, "?");
        assert_int_equal(timeline_parse(&timeline, table_get(&table, row, COLUMN_TIMELINE)),
                         table_is(&table, row, COLUMN_ENGINE, "scanscope"));
    }
    table_free(&table);
}

TEST(without_counters_a_verdict_stays_or_loses_its_cause) {
    static const Column counted[] = {COLUMN_DRAM_PCT, COLUMN_ISSUE_PCT, COLUMN_SHARED_PIPE_PCT,
                                     COLUMN_BANK_CONFLICT_PCT, COLUMN_STALL_BARRIER};
    Table table = read_table(PLANTED);
    size_t kept = 0;
    for (size_t row = 0; row < table.rows; ++row) {
        Figures figures = figures_of_row(&table, row);
        for (size_t i = 0; i < COUNT_OF(counted); ++i) {
            figures.of[counted[i]] = (double)NAN;
        }
        const Diagnosis diagnosis = bounds_diagnose(&figures);
        assert_true(diagnosis.bound == BOUND_WAITING || diagnosis.bound == bound_of(&table, row));
        assert_lacks(diagnosis.detail, "?");
        kept += diagnosis.bound != BOUND_WAITING;
    }
    assert_true(2 * kept > table.rows);
    table_free(&table);
}

TEST(a_chip_with_no_counters_on_its_memory_is_judged_by_l2) {
    Table table = read_table(PLANTED);
    Figures figures = figures_of_row(&table, row_with(&table, "i32", "268435456", "delay_ns=20000"));
    figures.of[COLUMN_TRAFFIC_PCT] = 93;
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_PREFIX_WAIT);
    figures.of[COLUMN_DRAM_PCT] = (double)NAN;
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_MEMORY);
    assert_contains(bounds_diagnose(&figures).detail, "L2's misses run at 93% of a copy's speed");
    figures.of[COLUMN_TRAFFIC_PCT] = 40;
    figures.of[COLUMN_TRACE_OVERHEAD_PCT] = 30;
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_PREFIX_WAIT);
    assert_lacks(bounds_diagnose(&figures).detail, "DRAM");
    figures.of[COLUMN_STALL_BARRIER] = figures.of[COLUMN_BANK_CONFLICT_PCT] = 10;
    assert_contains(bounds_diagnose(&figures).detail, "no cause stands out: L2's misses run at 40%");
    table_free(&table);
}

TEST(mixed_or_doubtful_evidence_names_no_cause) {
    Table table = read_table(PLANTED);
    const Figures waiting = figures_of_row(&table, row_with(&table, "i32", "268435456", "delay_ns=20000"));
    Figures figures = waiting;
    figures.of[COLUMN_ISSUE_PCT] = 80;
    const Diagnosis mixed = bounds_diagnose(&figures);
    assert_int_equal(mixed.bound, BOUND_WAITING);
    assert_contains(mixed.detail, "either instructions, as 80% of the issue slots");
    assert_contains(mixed.detail, "or prefix_wait, as a block waits");

    figures = waiting;
    figures.of[COLUMN_TRACE_OVERHEAD_PCT] = 30;
    figures.of[COLUMN_STALL_BARRIER] = 40;
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_WAITING);
    figures = waiting;
    figures.of[COLUMN_DRAINING_US] = figures.of[COLUMN_WAITING_US] + 1;
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_DRAINING);
    figures = figures_none();
    assert_int_equal(bounds_diagnose(&figures).bound, BOUND_UNCLEAR);
    table_free(&table);
}

TEST(the_manual_has_these_rules_and_every_column) {
    Text manual = {0};
    Text rules = {0};
    Error error;
    assert_true(file_read(SOURCE_DIR "/docs/why.md", 1 << 20, &manual, &error));
    for (const BoundRule *rule = BOUND_RULES; rule < BOUND_RULES + BOUND_RULE_COUNT; ++rule) {
        text_printf(&rules, "| `%s` | ", names_at(&BOUND_NAMES, rule->bound));
        for (size_t i = 0; i < BOUND_MOST_CONDITIONS && rule->conditions[i].is != IS_UNUSED; ++i) {
            const BoundCondition condition = rule->conditions[i];
            text_printf(&rules, "%s%s`%s`", i > 0 ? ", " : "", condition.is == IS_ABSENT ? "no " : "",
                        COLUMNS[condition.figure].name);
            if (condition.is != IS_ABSENT) {
                text_printf(&rules, " %s %g", condition.is == IS_BELOW ? "<" : ">=", condition.limit);
            }
        }
        text_printf(&rules, " | %s |\n", rule->advice);
    }
    if (strstr(text_string(&manual), text_string(&rules)) == NULL) {
        (void)fputs(text_string(&rules), stderr);
        fail_msg("docs/why.md should have the rows above");
    }
#define EXPECT_DEFINED(id, name, ...)                                                                                  \
    assert_contains(text_string(&manual), strncmp(name, "stall_", 6) == 0 ? "stall_" : name);
    WHY_COLUMN_LIST(EXPECT_DEFINED)
    text_free(&manual);
    text_free(&rules);
}

static void prepare_sim(void) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, "mkdir -p companions && for half in host target; do ln -sf " SIM_LIBRARY
                         " companions/libnvperf_$half.so; done");
}

TEST(every_pass_starts_cold_and_no_timing_sees_the_profiler) {
    prepare_sim();
    const Ran ran = expect_exit(0, COUNTING ON_SIM WHY "--n 2^16,2^17 --cmp-policy cub:wrps_5.ipt_152 --output w.json");
    assert_contains(ran.err, "wrote 4 rows");
    (void)expect_exit(0, ON_SIM "scanscope compare --cccl t --primitive scan --type i8 --n 2^17 --cmp-policy "
                                "cub:wrps_5.ipt_152 --output c.csv");
    Table table = read_table("w.json");
    Table compared = read_table("c.csv");
    assert_int_equal(count_rows(&table, COLUMN_INSTRUCTIONS, "3"), 4);
    assert_float_equal(table_real(&table, 3, COLUMN_US), table_real(&compared, 0, COLUMN_CMP_US), 1);
    assert_contains(table_get(&table, 0, COLUMN_NO_TRACE), "only scanscope's kernels");
    expect_refusal(2, "scanscope diff w.json w.json", "diff takes results of policy, verify or compare");
    table_free(&table);
    table_free(&compared);
}

TEST(without_counters_it_says_how_to_get_them_and_gives_the_rest) {
    static const char *const mishaps[][2] = {
        {COUNTING "SIM_PROFILER=forbidden", "NVreg_RestrictProfilingToAdminUsers=0"},
        {COUNTING "SIM_PROFILER=crashes", "under the profiler, "},
        {"env LD_LIBRARY_PATH=", "libnvperf_host.so is missing"}};
    prepare_sim();
    const bool installed = strstr(shell("/sbin/ldconfig -p").out, "libnvperf_host.so") != NULL;
    for (size_t i = 0; i < COUNT_OF(mishaps) - installed; ++i) {
        const char *const out = expect_exit(0, "%s " ON_SIM WHY "--n 64", mishaps[i][0]).out;
        assert_contains(out, "cub: startup; launch takes");
        assert_contains(out, "No counters: ");
        assert_contains(out, mishaps[i][1]);
    }
}

TEST(another_sm_runs_what_the_tree_chooses_for_it) {
    prepare_sim();
    (void)expect_exit(0, ON_SIM WHY "--n 2^12 --sm 80,90 --output w.csv");
    Table table = read_table("w.csv");
    assert_true(table.rows == 2 && table_is(&table, 0, COLUMN_SM, "80") && table_is(&table, 1, COLUMN_SM, "90"));
    table_free(&table);
}

TEST(a_wrong_contestant_gets_no_verdict) {
    prepare_sim();
    (void)expect_exit(1, COUNTING "SIM_WRONG=lookahead " ON_SIM WHY "--n 2^12 --policy wrps_5.ipt_152 --output w.csv");
    Table table = read_table("w.csv");
    assert_true(table_is(&table, 0, COLUMN_STATUS, "PASS") && !table_is(&table, 0, COLUMN_BOUND, ""));
    assert_true(table_is(&table, 1, COLUMN_STATUS, "FAIL") && table_is(&table, 1, COLUMN_BOUND, "") &&
                table_is(&table, 1, COLUMN_US, ""));
    table_free(&table);
}

/* The next worker then has nothing of CUB's to compile. */
TEST(a_fault_of_every_cub_contestant_is_their_verdict) {
    prepare_sim();
    (void)expect_exit(1, COUNTING "SIM_FAULTS=. " ON_SIM WHY "--n 2^12 --policy wrps_5.ipt_152 --output w.csv");
    Table table = read_table("w.csv");
    assert_int_equal(table.rows, 2);
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "FAULT"), table.rows);
    table_free(&table);
}

TEST(what_cannot_be_traced_or_timed_is_refused) {
    prepare_sim();
    expect_refusal(2, ON_SIM WHY "--n 2^12 --trace t.json", "CUB's kernels cannot be traced");
    expect_refusal(2, ON_SIM "scanscope why --n 2^12,2^13 --trace t.json", "one problem at one size");
    expect_refusal(2, ON_SIM "scanscope why --trace t.json --output t.json", "name the same file");
    expect_refusal(3, "scanscope why --device emu", "timing needs a GPU");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_causes_are_named),
        cmocka_unit_test(a_budget_adds_up_and_its_largest_loss_is_the_verdict),
        cmocka_unit_test(a_budget_that_is_read_keeps_no_part_that_its_figures_deny),
        cmocka_unit_test(the_shipped_rows_say_what_the_rules_say),
        cmocka_unit_test(without_counters_a_verdict_stays_or_loses_its_cause),
        cmocka_unit_test(a_chip_with_no_counters_on_its_memory_is_judged_by_l2),
        cmocka_unit_test(mixed_or_doubtful_evidence_names_no_cause),
        cmocka_unit_test(the_manual_has_these_rules_and_every_column),
        cmocka_unit_test(every_pass_starts_cold_and_no_timing_sees_the_profiler),
        cmocka_unit_test(without_counters_it_says_how_to_get_them_and_gives_the_rest),
        cmocka_unit_test(another_sm_runs_what_the_tree_chooses_for_it),
        cmocka_unit_test(a_wrong_contestant_gets_no_verdict),
        cmocka_unit_test(a_fault_of_every_cub_contestant_is_their_verdict),
        cmocka_unit_test(what_cannot_be_traced_or_timed_is_refused),
    };
    return RUN_TESTS(tests);
}

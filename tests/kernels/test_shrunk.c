/* Planted faults are shrunk, in real workers, and the commands of the examples replay them. */
#include "tests/support/harness.h"

#define SOUND "scanscope verify --device emu --primitive scan --type i32 --op sum --policy lookback:threads=32,items=2 "
#define VERIFY SOUND "--kernels planted --output out.csv "
#define WILD_WRITE "relaxed_write(8, 1);"

static void plant_step(const char *step) {
    char text[256];
    FORMAT(text, "    %s\n    Items items;", step);
    plant("pipelines/lookback.cu", "    Items items;", text);
}

/* The run's first row must shrink to these cells, and the example's command must fail as its cell says. */
static void expect_shrunk(const char *flags, const char *status, const char *n, const char *data) {
    (void)expect_exit(1, VERIFY "%s", flags);
    Table table = read_table("out.csv");
    assert_string_equal(table_get(&table, 0, COLUMN_STATUS), status);
    assert_string_equal(table_get(&table, 0, COLUMN_SHRUNK_N), n);
    assert_contains(table_get(&table, 0, COLUMN_SHRUNK_DATA), data);
    assert_int_equal(table_count_filled(&table, COLUMN_SHRUNK_NOTE), 1);
    assert_int_equal(count_rows(&table, COLUMN_CAUSE, "1"), table.rows);
    (void)expect_exit(1, "%s --output replay.csv", table_get(&table, 0, COLUMN_SHRUNK_REPLAY));
    Table replay = read_table("replay.csv");
    assert_int_equal(replay.rows, 1);
    assert_string_equal(table_get(&replay, 0, COLUMN_N), n);
    assert_string_equal(table_get(&replay, 0, COLUMN_DETAIL), table_get(&table, 0, COLUMN_SHRUNK_DETAIL));
    assert_string_equal(table_get(&replay, 0, COLUMN_REPLAY), table_get(&table, 0, COLUMN_SHRUNK_REPLAY));
    table_free(&replay);
    table_free(&table);
}

/* --fail-fast shrinks nothing, so it shows the row as it was. */
TEST(a_smaller_size_that_faults_leaves_the_row_whole) {
    plant_step("if (params->n < 3) " WILD_WRITE " if (params->n >= 107) return;");
    expect_shrunk("--n 1000", "FAIL", "107", "values all 1");
    (void)expect_exit(1, SOUND "--kernels planted --n 1000 --fail-fast --output plain.csv");
    Table shrunk = read_table("out.csv");
    Table plain = read_table("plain.csv");
    for (uint32_t i = 0; plain.columns[i] != COLUMN_DATE; ++i) {
        assert_string_equal(table_get(&shrunk, 0, plain.columns[i]), table_get(&plain, 0, plain.columns[i]));
    }
    assert_int_equal(table_count_filled(&plain, COLUMN_SHRUNK_NOTE), 0);
    table_free(&shrunk);
    table_free(&plain);
}

TEST(a_fault_in_a_late_round_keeps_the_offset_that_it_needs) {
    plant_step("if (params->n >= 21 && params->values % 16 == 8) " WILD_WRITE);
    expect_shrunk("--case alignments", "FAULT", "21", "values at byte offset 8");
}

TEST(a_failure_that_needs_an_earlier_launch_keeps_it) {
    plant_step("if (ticket.epoch > 1 && params->n > 70) return;");
    expect_shrunk("--case graph-replay", "FAIL", "71", "2 rounds, in a graph");
}

TEST(a_deadlock_shrinks) {
    plant("pipelines/lookback_prefix.h", "state_publish(params, ticket, aggregate, settled);", "");
    expect_shrunk("--case grid+1", "HANG", "65", "values all 1");
}

#define SIM_CUB "SIM_GPUS=1 SCANSCOPE_NVRTC=" SIM_LIBRARY " " ON_SIM

/* Returns the summary, once the example's command has failed too. */
static const char *shrink_cub(const char *flaw, const char *name) {
    fake_tree("t", "11 107");
    (void)expect_exit(1,
                      "%s=. " SIM_CUB "scanscope verify --cccl t --primitive scan --type i32 --op sum --algorithm "
                      "lookback --case %s --output out.csv",
                      flaw, name);
    Table table = read_table("out.csv");
    (void)expect_exit(1, "%s=. " SIM_CUB "%s", flaw, table_get(&table, 0, COLUMN_SHRUNK_REPLAY));
    table_free(&table);
    return expect_exit(0, "scanscope show out.csv").out;
}

TEST(cub_shrinks_too_and_keeps_the_surroundings_that_it_needs) {
    assert_contains(shrink_cub("SIM_WRONG", "late-input"), "shrunk to: n = 1, values all 1, exclusive\n");
    assert_contains(shrink_cub("SIM_ONE_THREAD", "two-threads"), ", beside another host thread\n");
}

TEST(edits_are_never_ignored) {
    (void)expect_exit(0, SOUND "--case in-place:n=70,output=apart,values=marks");
    assert_contains(expect_exit(3, SOUND "--case one:keys=equal").err, "keys=equal changes nothing");
    assert_contains(expect_exit(3, SOUND "--case tiny-ranges:n=1").err, "cannot run with n=1");
    assert_contains(expect_exit(3, SOUND "--case long-walk:n=0").err, "cannot run with n=0");
    expect_refusal(2, SOUND "--case one:size=1", "'size=1' is no edit");
    expect_refusal(2, SOUND "--case one:n", "'n' is no edit");
    expect_refusal(2, SOUND "--case one:", "is no edit");
    expect_refusal(2, SOUND "--case one:n=1,n=2", "twice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smaller_size_that_faults_leaves_the_row_whole),
        cmocka_unit_test(a_fault_in_a_late_round_keeps_the_offset_that_it_needs),
        cmocka_unit_test(a_failure_that_needs_an_earlier_launch_keeps_it),
        cmocka_unit_test(a_deadlock_shrinks),
        cmocka_unit_test(cub_shrinks_too_and_keeps_the_surroundings_that_it_needs),
        cmocka_unit_test(edits_are_never_ignored),
    };
    return RUN_TESTS(tests);
}

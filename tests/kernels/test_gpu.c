/* What only a GPU can show. Without one, it reports itself skipped. */
#include "tests/kernels/gpu_faults.h"

#define PLANTED "scanscope verify --kernels planted " PLANTED_PROBLEM " --timeout 2 --output out.csv"

TEST(the_quick_level_passes) {
    (void)expect_exit(0, "scanscope verify");
}

TEST(the_flush_is_not_timed) {
    (void)expect_exit(0, "scanscope compare --primitive scan --type i32 --n 1000 --cmp lookback --output out.csv");
    Table table = read_table("out.csv");
    assert_in_range(table_real(&table, 0, COLUMN_CMP_US), 1, 15);
    assert_false(table_is(&table, 0, COLUMN_STATUS, "FAST") || table_is(&table, 0, COLUMN_STATUS, "SLOW"));
    table_free(&table);
}

/* Lookback's two cases break, and the sweep goes on to lookahead's. */
static void expect_survival(const char *status) {
    (void)expect_exit(1, PLANTED);
    Table table = read_table("out.csv");
    assert_int_equal(count_rows(&table, COLUMN_STATUS, status), 2);
    assert_int_equal(table.rows, 4);
    assert_false(table_is(&table, 3, COLUMN_STATUS, status));
    table_free(&table);
}

TEST(an_out_of_bounds_kernel_is_survived) {
    plant(WILD_LOOKBACK);
    expect_survival("FAULT");
    const Ran ran =
        expect_exit(1, "scanscope compare --kernels planted --primitive scan --type i32 --n 2^16 --format csv");
    assert_contains(ran.out, ",FAULT,PASS,");
}

TEST(compare_fails_a_contestant_that_differs_from_a_right_one_in_one_item) {
    plant(SHORT_FIRST_TILE);
    const Ran ran =
        expect_exit(1, "scanscope compare --kernels planted --primitive scan --type i32 --n 2^22 --format csv");
    assert_contains(ran.out, ",PASS,FAIL,");
}

TEST(an_idle_read_past_the_end_faults_where_memory_ends) {
    plant(READS_PAST_THE_END);
    (void)expect_exit(1, "scanscope verify --kernels planted --primitive scan --type i32 --op sum --algorithm lookback "
                         "--profile generic --output out.csv");
    /* Another case's array may end at a page by chance, and fault too. */
    const char *const bad = expect_exit(0, COLUMNS_NAMED "case,status < out.csv | grep -Ev 'PASS|SKIP|^case'").out;
    assert_contains(bad, "unmapped-after,FAULT\n");
    assert_lacks(bad, "FAIL");
}

TEST(a_stray_operand_is_noted) {
    plant(JOINS_PAST_THE_END);
    assert_contains(expect_exit(1, "scanscope verify --kernels planted --primitive scan --type i32 --op prod --case "
                                   "watched-operator --format csv")
                        .out,
                    "the operator was given");
    plant(TESTS_PAST_THE_END);
    assert_contains(expect_exit(1, "scanscope verify --kernels planted --primitive select --type i32 --where 'x & 6' "
                                   "--case watched-predicate --format csv")
                        .out,
                    "the predicate was given");
}

TEST(a_hang_is_survived) {
    plant(SILENT_LOOKBACK);
    expect_survival("HANG");
}

TEST(a_walk_over_several_windows_is_checked) {
    plant(LAST_WINDOW_ONLY);
    (void)expect_exit(
        1, "scanscope verify --kernels planted --primitive scan --type i32 --algorithm lookback --case long-walk");
}

TEST(the_toolkits_cub_passes_and_its_rows_say_what_ran) {
    assert_in_range(
        shell("scanscope verify --engine cub --primitive scan,unique --type i32 --op sum --output cub.csv").status, 0,
        1);
    Table table = read_table("cub.csv");
    for (size_t row = 0; row < table.rows; ++row) { /* an older toolkit has no lookahead, nor a unique in place */
        const bool is_known_bug = table_is(&table, row, COLUMN_CASE, "watched-equality") &&
                                  strcmp(table_get(&table, row, COLUMN_CCCL), "3.1") < 0;
        assert_true(table_is(&table, row, COLUMN_STATUS, "PASS") || is_known_bug ||
                    table_is(&table, row, COLUMN_ALGORITHM, "lookahead") ||
                    table_is(&table, row, COLUMN_FORM, "in-place"));
    }
    assert_true(count_rows(&table, COLUMN_STATUS, "PASS") > 30);
    assert_contains(table_get(&table, 0, COLUMN_CUB_POLICY), ".items_per_thread = ");
    table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_level_passes),
        cmocka_unit_test(the_flush_is_not_timed),
        cmocka_unit_test(an_out_of_bounds_kernel_is_survived),
        cmocka_unit_test(a_walk_over_several_windows_is_checked),
        cmocka_unit_test(the_toolkits_cub_passes_and_its_rows_say_what_ran),
        cmocka_unit_test(compare_fails_a_contestant_that_differs_from_a_right_one_in_one_item),
        cmocka_unit_test(an_idle_read_past_the_end_faults_where_memory_ends),
        cmocka_unit_test(a_stray_operand_is_noted),
        cmocka_unit_test(a_hang_is_survived),
    };
    return harness_has_gpu() ? RUN_TESTS(tests) : EXIT_SKIPPED;
}

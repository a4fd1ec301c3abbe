/* What a verification tells its reader beyond PASS and FAIL. */
#include "tests/support/harness.h"

#define VERIFY "scanscope verify --device emu --primitive scan --type i32 --op sum "
#define BACK " --policy lookback:threads=96,items=5"

TEST(a_report_says_what_was_run) {
    const char *const report = expect_exit(0, VERIFY "--case one --seed 77 --format md" BACK).out;
    assert_contains(report, "- Run at 20");
    assert_contains(report, ", driver none, level quick, seed 77, scanscope " SCANSCOPE_VERSION ", kernel hash k");
    assert_lacks(report, "INCOMPLETE");
}

TEST(fail_fast_lists_what_it_left) {
    plant("pipelines/lookback.cu", "carry_join(prefix, in_tile)", "in_tile");
    assert_contains(expect_exit(1, VERIFY "--kernels planted --fail-fast --output out.csv" BACK).err,
                    "The run is incomplete");
    Table table = read_table("out.csv");
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "FAIL"), 1);
    assert_true(table_is(&table, table.rows - 1, COLUMN_STOPPED, "fail_fast"));
    table_free(&table);
}

TEST(a_case_that_misses_its_path_says_so) {
    (void)expect_exit(0, VERIFY "--case long-walk" BACK);
    plant("pipelines/lookback_prefix.h", "!rare_path_hides_prefix(params, ticket.tile) && !settled", "!settled");
    assert_contains(expect_exit(3, VERIFY "--kernels planted --case long-walk" BACK).err, "did not reach its path");
}

TEST(a_source_file_that_is_not_used_is_named) {
    plant("config.h", "#", "#");
    const Ran ran = expect_exit(0, "touch planted/accumulator.h planted/mine.cu planted/notes.txt;" VERIFY
                                   "--kernels planted --case one" BACK);
    assert_contains(ran.err, "planted/accumulator.h was ignored: its place is planted/common/accumulator.h");
    assert_contains(ran.err, "planted/mine.cu was ignored");
    assert_contains(ran.err, "nothing in planted differs");
    assert_lacks(ran.err, "notes.txt");
    plant("config.h", "#", " #");
    assert_string_equal(expect_exit(0, VERIFY "--kernels planted --case one" BACK).err, "");
}

/* The emulator faults on a non-coherent load of memory that the kernel writes. */
TEST(an_in_place_scan_never_loads_with_ldg) {
    (void)expect_exit(0, VERIFY "--case in-place" BACK ",load_modifier=ldg");
}

TEST(a_rule_that_was_not_reached_is_named) {
    write_text("new.csv", "format_version,sm_min,algorithm,threads,items\n1,100,lookback,64,3\n1,,lookback,96,5\n");
    assert_contains(expect_exit(0, VERIFY "--profile new.csv --algorithm lookback --case one").err,
                    "1 of the 2 rules of --profile are not checked, first new.csv:2");
    assert_string_equal(expect_exit(0, VERIFY "--profile new.csv --algorithm lookback --case one --sm 90,100").err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_says_what_was_run),
        cmocka_unit_test(fail_fast_lists_what_it_left),
        cmocka_unit_test(a_case_that_misses_its_path_says_so),
        cmocka_unit_test(a_source_file_that_is_not_used_is_named),
        cmocka_unit_test(a_rule_that_was_not_reached_is_named),
        cmocka_unit_test(an_in_place_scan_never_loads_with_ldg),

    };
    return RUN_TESTS(tests);
}

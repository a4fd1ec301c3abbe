/* A look back that loses or reorders a window must fail `long-walk`, for every primitive by itself. */
#include "tests/support/harness.h"

#define JOIN "carry_join(carry_warp_total(window.carry), prefix)"

static void expect_failure_of(const char *primitives, size_t count) {
    (void)expect_exit(
        1,
        "scanscope verify --device emu --kernels planted --primitive %s --type i64 --key-type i32 --op sum "
        "--length-type i32 --case long-walk --policy lookback:threads=32,items=2 --output out.csv",
        primitives);
    Table table = read_table("out.csv");
    assert_int_equal(table.rows, count);
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "FAIL"), count);
    table_free(&table);
}

TEST(only_the_farthest_window) {
    plant(LAST_WINDOW_ONLY);
    expect_failure_of("all", PRIMITIVE_COUNT);
}

TEST(only_the_nearest_window) {
    plant("pipelines/lookback_prefix.h", JOIN, "first + SS_LANES == (int32_t)ticket.tile ? " JOIN " : prefix");
    expect_failure_of("all", PRIMITIVE_COUNT);
}

/* The other primitives only add and take maxima, in which order plays no part. */
TEST(windows_joined_backwards) {
    plant("pipelines/lookback_prefix.h", JOIN, "carry_join(prefix, carry_warp_total(window.carry))");
    expect_failure_of("scan_by_key,reduce_by_key", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_farthest_window),
        cmocka_unit_test(only_the_nearest_window),
        cmocka_unit_test(windows_joined_backwards),
    };
    return RUN_TESTS(tests);
}

/* A look back that loses or reorders a window must fail `long-walk`, for every primitive by itself. */
#include "tests/support/harness.h"

#define JOIN "carry_join(carry_warp_total(window.carry), prefix)"

/* Each runs alone, so that --fail-fast can spare it the shrinking. */
static void expect_failure_of(Primitive primitive) {
    const Ran ran =
        expect_exit(1,
                    "scanscope verify --device emu --kernels planted --primitive %s --type i64 --key-type i32 --op sum "
                    "--length-type i32 --case long-walk --policy lookback:threads=32,items=2 --fail-fast",
                    names_at(&PRIMITIVE_NAMES, primitive));
    assert_contains(ran.out, "Cause 1: 1 row of FAIL, ");
}

static void expect_failure_of_all(void) {
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        expect_failure_of(primitive);
    }
}

TEST(only_the_farthest_window) {
    plant(LAST_WINDOW_ONLY);
    expect_failure_of_all();
}

TEST(only_the_nearest_window) {
    plant("pipelines/lookback_prefix.h", JOIN, "first + SS_LANES == (int32_t)ticket.tile ? " JOIN " : prefix");
    expect_failure_of_all();
}

/* The other primitives only add and take maxima, in which order plays no part. */
TEST(windows_joined_backwards) {
    plant("pipelines/lookback_prefix.h", JOIN, "carry_join(prefix, carry_warp_total(window.carry))");
    expect_failure_of(PRIMITIVE_SCAN_BY_KEY);
    expect_failure_of(PRIMITIVE_REDUCE_BY_KEY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_farthest_window),
        cmocka_unit_test(only_the_nearest_window),
        cmocka_unit_test(windows_joined_backwards),
    };
    return RUN_TESTS(tests);
}

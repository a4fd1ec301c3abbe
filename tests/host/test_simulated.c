/* The commands that time, for every primitive, on the simulated GPU. A timing counts only once its results are right.
 */
#include "tests/support/harness.h"
#include "tuning/problem/primitive.h"

#define ON_ONE_CARD "SIM_GPUS=1 SCANSCOPE_NVRTC=" SIM_LIBRARY " " ON_SIM "scanscope "

static size_t rows_of(const Table *table, Primitive primitive) {
    return count_rows(table, COLUMN_PRIMITIVE, names_at(&PRIMITIVE_NAMES, primitive));
}

TEST(every_primitive_is_compared_with_cub) {
    fake_tree("t", "11 107");
    (void)expect_exit(0, ON_ONE_CARD "compare --cccl t --primitive all --type i8,f32 --n 5000 --ref cub "
                                     "--cmp lookback,lookahead --budget 0.001 --output c.csv");
    Table table = read_table("c.csv");
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        assert_true(rows_of(&table, primitive) >= 4);
    }
    for (size_t row = 0; row < table.rows; ++row) {
        assert_true(table_real(&table, row, COLUMN_REF_US) > 0 && table_real(&table, row, COLUMN_CMP_US) > 0);
    }
    table_free(&table);
}

TEST(a_wrong_kernel_of_any_primitive_is_not_timed) {
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        const Ran ran = expect_exit(1,
                                    "SIM_CARD_0=wrong " ON_ONE_CARD "compare --primitive %s --type i16 --n 5000 "
                                    "--ref lookback --cmp lookahead --format csv",
                                    names_at(&PRIMITIVE_NAMES, primitive));
        assert_contains(ran.out, "1 bad item");
    }
}

TEST(every_primitive_is_tuned) {
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        (void)expect_exit(0,
                          ON_ONE_CARD "tune --primitive %s --type i32 --n 2^10 --algorithm lookback --budget 0.01 "
                                      "--format csv >t.csv",
                          names_at(&PRIMITIVE_NAMES, primitive));
        Table table = read_table("t.csv");
        assert_true(table.rows > 0 && rows_of(&table, primitive) == table.rows);
        assert_true(table_real(&table, 0, COLUMN_NEW_US) > 0);
        table_free(&table);
    }
}

/* Another primitive's kernel runs between the rounds. */
TEST(a_workspace_is_shared) {
    assert_contains(
        expect_exit(0, ON_ONE_CARD "verify --primitive all --type i32 --algorithm lookback --case shared-workspace")
            .out,
        " 0 FAIL, FAULT or HANG, 0 SKIP");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_primitive_is_compared_with_cub),
        cmocka_unit_test(a_wrong_kernel_of_any_primitive_is_not_timed),
        cmocka_unit_test(every_primitive_is_tuned),
        cmocka_unit_test(a_workspace_is_shared),
    };
    return RUN_TESTS(tests);
}

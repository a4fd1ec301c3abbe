/* compare --random: what it draws, on the simulated GPU, and what its summary finds in planted times. */
#include "tests/support/harness.h"

#include <math.h>

#define COMPARE ON_SIM "SIM_GPUS=1 scanscope compare --budget 0.001 --type i8 --output out.csv "
#define CELLS(names) expect_exit(0, COLUMNS_NAMED names " < out.csv").out

TEST(sizes_are_log_uniform_and_half_the_offsets_are_zero) {
    enum { SHAPES = 120, LEAST = 100, MOST = 100000 };
    (void)expect_exit(0, COMPARE "--primitive rle --random %d --n %d,%d", SHAPES, MOST, LEAST);
    Table table = read_table("out.csv");
    size_t aligned = 0;
    size_t long_runs = 0;
    assert_int_equal(table.rows, SHAPES);
    for (size_t row = 0; row < SHAPES; ++row) {
        const double place = log(table_real(&table, row, COLUMN_N) / LEAST) / log((double)MOST / LEAST) * SHAPES;
        assert_true(fabs(place - ((double)row + 0.5)) < 0.7);
        assert_true(table_real(&table, row, COLUMN_SHAPE) == (double)row + 1);
        aligned += table_is(&table, row, COLUMN_OFFSET, "0");
        long_runs += table_real(&table, row, COLUMN_MAX_RUN) > 90;
    }
    assert_in_range(aligned, SHAPES / 3, 2 * SHAPES / 3);
    assert_in_range(long_runs, SHAPES / 3, 2 * SHAPES / 3);
    table_free(&table);
}

TEST(a_seed_gives_a_problem_its_sizes_whatever_else_is_asked) {
    Text sizes = {0};
    (void)expect_exit(0, COMPARE "--primitive select --random 5 --n 100,1e5");
    text_put(&sizes, strchr(CELLS("n"), '\n'));
    (void)expect_exit(0, COMPARE "--primitive rle,select --random 5 --n 100,1e5 --offset 3 --keep 30");
    assert_contains(CELLS("n"), sizes.bytes);
    assert_contains(CELLS("offset,keep"), "3,30\n3,30\n3,30\n3,30\n3,30\n");
    (void)expect_exit(0, COMPARE "--primitive select --random 5 --n 100,1e5 --offset 0 --seed 2");
    assert_lacks(CELLS("n"), sizes.bytes);
    assert_contains(CELLS("offset"), "0\n0\n0\n0\n0\n");
    text_free(&sizes);
}

TEST(a_narrow_range_has_different_sizes_or_is_refused) {
    (void)expect_exit(0, COMPARE "--primitive scan --random 4 --n 1,4");
    assert_string_equal(expect_exit(0, COLUMNS_NAMED "n < out.csv | sort | uniq -d").out, "");
    expect_refusal(2, COMPARE "--random 4 --n 1000", "further apart");
    expect_refusal(2, COMPARE "--random 4 --n 1000,1002", "further apart");
    expect_refusal(2, COMPARE "--random 0", "not a count of shapes");
    expect_refusal(2, "echo 1 > a.csv; " COMPARE "--random 4 --input a.csv", "does not go with --input");
    expect_refusal(2, COMPARE "--random 10000", "narrow one of them");
}

TEST(cub_and_a_file_get_the_same_shapes) {
    simulated_file("mine.cu", "");
    const Ran run = expect_exit(0, ON_SIM "scanscope compare --budget 0.001 --random 3 --n 100,9000 --cccl t --ref cub "
                                          "--cmp-source mine.cu");
    assert_contains(run.out, "mine.cu against cub");
    assert_contains(run.out, "of 4 steps between neighbouring sizes");
    assert_contains(run.out, "The selected algorithm was not judged");
}

typedef struct {
    uint32_t n, offset;
    double selected_us, other_us, doubt_us;
} Planted;

/* A copy takes a microsecond for each 1,000 items. */
static const char *summary_of(const char *selected, const char *other, const Planted *rows, size_t count) {
    Text csv = {0};
    text_put(&csv, "format_version,primitive,type,ref,cmp,ref_policy,selected,ref_check,cmp_check,status,copy_gbps,"
                   "shape,n,bytes,offset,ref_us,ref_low_us,ref_high_us,cmp_us,cmp_low_us,cmp_high_us\n");
    for (size_t i = 0; i < count; ++i) {
        const Planted row = rows[i];
        text_printf(
            &csv, "1,scan,i8,%s,%s,lookback:threads=64,lookback,PASS,PASS,SAME,2,%zu,%u,%u,%u,%g,%g,%g,%g,%g,%g\n",
            selected, other, i + 1, row.n, 2 * row.n, row.offset, row.selected_us, row.selected_us - row.doubt_us,
            row.selected_us + row.doubt_us, row.other_us, row.other_us, row.other_us);
    }
    write_text("planted.csv", csv.bytes);
    text_free(&csv);
    return expect_exit(0, "scanscope show planted.csv").out;
}

TEST(the_summary_names_a_cliff_and_a_wrong_choice) {
    const Planted rows[] = {{1000, 0, 3, 4}, {2000, 0, 4, 5}, {3000, 3, 20, 6}, {4000, 0, 6, 7}, {40000, 0, 66, 64}};
    const char *summary = summary_of("selected", "lookahead", rows, COUNT_OF(rows));
    assert_contains(summary, "2 of 8 steps between neighbouring sizes are cliffs");
    assert_contains(summary, "selected takes 20.00 us for scan i8 at 3000, offset 3, but 6.00 us for scan i8 at 4000");
    assert_contains(summary, "At 1 of 5 shapes");
    assert_contains(summary, "offset 3: the selected lookback takes 20.00 us, and lookahead 6.00 us");
    assert_contains(summary, "with an offset: 3.333x the speed in 1 rows");
    assert_contains(summary, "SLOW\n  among the worst: scan i8 at 1000, +33.33%\n  among the worst: scan i8 at 2000,");
    summary = summary_of("cub", "cub-lookahead", rows, COUNT_OF(rows));
    assert_contains(summary, "the selected lookback takes 20.00 us, and cub-lookahead 6.00 us");
}

TEST(sorted_or_repeated_rows_give_the_same_findings) {
    const Planted rows[] = {{4000, 0, 6, 7}, {2000, 0, 4, 5}, {3000, 3, 20, 6}, {1000, 0, 3, 4}, {2000, 0, 4, 5}};
    const char *const summary = summary_of("selected", "lookahead", rows, COUNT_OF(rows));
    assert_contains(summary, "2 of 6 steps");
    assert_contains(summary, "At 1 of 4 shapes");
    assert_contains(expect_exit(0, "sed s/,lookback,PASS/,,PASS/ planted.csv > a.csv; scanscope show a.csv").out,
                    "was not judged");
}

TEST(a_time_in_doubt_is_no_finding) {
    const Planted rows[] = {{2000, 0, 4, 5}, {3000, 3, 20, 6, 15}, {4000, 0, 6, 7}};
    const char *const summary = summary_of("selected", "lookahead", rows, COUNT_OF(rows));
    assert_contains(summary, "0 of 4 steps");
    assert_contains(summary, "At 0 of 3 shapes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_log_uniform_and_half_the_offsets_are_zero),
        cmocka_unit_test(a_seed_gives_a_problem_its_sizes_whatever_else_is_asked),
        cmocka_unit_test(a_narrow_range_has_different_sizes_or_is_refused),
        cmocka_unit_test(cub_and_a_file_get_the_same_shapes),
        cmocka_unit_test(the_summary_names_a_cliff_and_a_wrong_choice),
        cmocka_unit_test(sorted_or_repeated_rows_give_the_same_findings),
        cmocka_unit_test(a_time_in_doubt_is_no_finding),
    };
    return cmocka_run_group_tests(tests, harness_begin, harness_end);
}

/* The counters' names against CUPTI's own lists, which needs no GPU, and the figures that follow from counts. */
#include "engine/counters/profiler.h"
#include "tests/support/harness.h"

/* CUPTI opens its own library with RTLD_DEEPBIND, at which AddressSanitizer ends the process. */
static void skip_if_sanitized(void) {
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
}

TEST(every_generation_has_every_metric) {
    skip_if_sanitized();
    static const char *const chips[] = {"TU104", "GA100", "GA102", "AD102", "GH100",
                                        "GB100", "GB202", "GA10B", "GB10B", "GB20B"};
    CudaApi api = {0};
    for (size_t i = 0; i < COUNT_OF(chips); ++i) {
        bool has[METRIC_COUNT];
        size_t passes = 0;
        Error error;
        if (!profiler_try_chip(&api, chips[i], has, &passes, &error)) {
            fail_msg("%s: %s", chips[i], error.message);
        }
        const bool is_integrated = chips[i][strlen(chips[i]) - 1] == 'B'; /* Orin, Thor and GB10 */
        for (MetricId id = 0; id < METRIC_COUNT; ++id) {
            const bool of_dram = strncmp(METRICS[id].names[0], "dram__", strlen("dram__")) == 0;
            if (has[id] != (is_integrated ? !of_dram : !METRICS[id].only_without_dram)) {
                fail_msg("%s %s %s", chips[i], has[id] ? "has" : "lacks", METRICS[id].names[0]);
            }
        }
        assert_in_range(passes, 1, 12);
    }
}

TEST(a_chip_that_cupti_does_not_know_is_named) {
    skip_if_sanitized();
    CudaApi api = {0};
    bool has[METRIC_COUNT];
    size_t passes = 0;
    Error error;
    assert_false(profiler_try_chip(&api, "ZZ900", has, &passes, &error));
    assert_contains(error.message, "for the chip ZZ900");
}

TEST(figures_follow_from_counts_and_a_missing_count_leaves_them_out) {
    const double values[METRIC_COUNT] = {[METRIC_READ_BYTES] = 3e8,
                                         [METRIC_WRITE_BYTES] = 1e8,
                                         [METRIC_PEAK_BYTES_PER_CYCLE] = 1000,
                                         [METRIC_DRAM_CYCLES_PER_SECOND] = 2e9,
                                         [METRIC_INSTRUCTIONS] = 5e7,
                                         [METRIC_CONFLICTS] = (double)NAN,
                                         [METRIC_WAVEFRONTS] = 100,
                                         [METRIC_WARP_CYCLES] = 20,
                                         [METRIC_FIRST_STALL + 2] = 5};
    Figures figures = figures_none();
    metrics_figures(values, 100000000, 400, &figures);
    assert_float_equal(figures.of[COLUMN_DRAM_PCT], 50, 1e-4F);
    assert_float_equal(figures.of[COLUMN_INSTRUCTIONS_PER_ITEM], 0.5, 1e-6F);
    assert_float_equal(figures.of[COLUMN_STALL_BARRIER], 25, 1e-4F);
    assert_true(isnan(figures.of[COLUMN_BANK_CONFLICT_PCT]));
}

TEST(without_counters_on_the_memory_l2s_misses_stand_in) {
    const double values[METRIC_COUNT] = {[METRIC_READ_BYTES] = (double)NAN,
                                         [METRIC_WRITE_BYTES] = (double)NAN,
                                         [METRIC_L2_READ_MISSES] = 1000,
                                         [METRIC_L2_WRITE_MISSES] = 250};
    Figures figures = figures_none();
    metrics_figures(values, 8000, 4, &figures);
    assert_float_equal(figures.of[COLUMN_DRAM_READ_BYTES], 32000, 0);
    assert_float_equal(figures.of[COLUMN_DRAM_WRITE_BYTES], 8000, 0);
    assert_true(isnan(figures.of[COLUMN_DRAM_PCT]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_counters_on_the_memory_l2s_misses_stand_in),
        cmocka_unit_test(every_generation_has_every_metric),
        cmocka_unit_test(a_chip_that_cupti_does_not_know_is_named),
        cmocka_unit_test(figures_follow_from_counts_and_a_missing_count_leaves_them_out),
    };
    return RUN_TESTS(tests);
}

/* The timing method, on made-up samples and records. */
#include "engine/timing/sampler.h"
#include "engine/timing/tracer.h"
#include "tests/support/harness.h"
#include "util/hash.h"

#include <math.h>

/* Skewed, as times are: the median is `centre`. */
static Statistics noisy(Random *random, double centre, double spread, uint32_t count) {
    double samples[400];
    for (uint32_t i = 0; i < count; ++i) {
        samples[i] = centre * (1 + spread * (-log((random_below(random, 1 << 20) + 0.5) / (1 << 20)) - M_LN2));
    }
    return statistics_of(samples, count);
}

TEST(the_interval_covers_the_median) {
    Random random = {1, 0};
    uint32_t covered = 0;
    for (uint32_t i = 0; i < 2000; ++i) {
        const Statistics times = noisy(&random, 100, 0.1, 40);
        covered += times.low <= 100 && times.high >= 100;
    }
    assert_in_range(covered, 1900, 1970);
    assert_true(isinf(noisy(&random, 100, 0.1, 5).high));
}

TEST(verdicts) {
    static const struct {
        double centre, spread;
        uint32_t count;
        Verdict verdict;
    } cases[] = {{103, 0.01, 100, VERDICT_SLOW},
                 {97, 0.01, 100, VERDICT_FAST},
                 {100.2, 0.005, 400, VERDICT_SAME},
                 {101, 0.3, 20, VERDICT_UNSURE}};
    Random random = {2, 0};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const Statistics ref = noisy(&random, 100, cases[i].spread, cases[i].count);
        const Statistics cmp = noisy(&random, cases[i].centre, cases[i].spread, cases[i].count);
        assert_int_equal(statistics_compare(&ref, &cmp, 1).verdict, cases[i].verdict);
    }
    uint32_t marked = 0;
    for (uint32_t i = 0; i < 1000; ++i) {
        const Statistics ref = noisy(&random, 100, 0.2, 20);
        const Statistics cmp = noisy(&random, 100, 0.2, 20);
        const Verdict verdict = statistics_compare(&ref, &cmp, 1).verdict;
        marked += verdict == VERDICT_FAST || verdict == VERDICT_SLOW;
    }
    assert_in_range(marked, 0, 10);
}

TEST(a_span_covers_its_call_and_no_flush) {
    /* Delivered out of order. The first call overlaps two kernels, and its ids wrap. */
    Activity records[] = {{ACTIVITY_FLUSH, 3, 200000, 260000}, {ACTIVITY_WORK, 0, 62000, 66000},
                          {ACTIVITY_GATE, ~2U, 10, 900},       {ACTIVITY_WORK, 2, 150000, 152500},
                          {ACTIVITY_FLUSH, ~1U, 1000, 60000},  {ACTIVITY_WORK, ~0U, 61000, 63000},
                          {ACTIVITY_FLUSH, 1, 65000, 149000}};
    CallTime times[3];
    Error error;
    assert_true(tracer_time_calls(records, COUNT_OF(records), times, 2, &error));
    assert_true(times[0].us == 5 && times[0].records == 2 && times[1].us == 2.5);
    assert_false(tracer_time_calls(records, COUNT_OF(records) - 1, times, 2, &error));
    assert_contains(error.message, "CUPTI lost records");
    records[2].start_ns = 0;
    assert_false(tracer_time_calls(records, COUNT_OF(records), times, 2, &error));
    assert_contains(error.message, "impossible timestamps");
}

TEST(throttled_and_late_samples_are_dropped_and_counted) {
    const Sample samples[] = {{0, 1980, 10}, {1, 1980, 20},       {0, 1200, 99},      {1, 1900, 22},
                              {0, 1980, 12}, {0, 2900, 77, true}, {1, 1980, 88, true}};
    Sampling sampling;
    sampling_summarise(samples, COUNT_OF(samples), 2, &sampling);
    assert_int_equal(sampling.throttled, 1);
    assert_int_equal(sampling.late, 2);
    assert_true(sampling.calls[0].median == 11 && sampling.calls[1].median == 21 && sampling.clock_mhz == 1960);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_covers_the_median),
        cmocka_unit_test(verdicts),
        cmocka_unit_test(a_span_covers_its_call_and_no_flush),
        cmocka_unit_test(throttled_and_late_samples_are_dropped_and_counted),
    };
    return RUN_TESTS(tests);
}

#include "engine/timing/statistics.h"

#include <math.h>
#include <stdlib.h>

static const char *const verdicts[] = {"SAME", "FAST", "SLOW", "UNSURE", "SKIP"};
const Names VERDICT_NAMES = NAMES_OF("verdict", verdicts);

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

static double quantile(const double *sorted, uint32_t count, double fraction) {
    const double place = fraction * (count - 1);
    const uint32_t below = (uint32_t)place;
    return sorted[below] + (place - below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
}

/* The largest k for which fewer than k of `count` samples fall below the median in at most 2.5% of runs. */
static uint32_t interval_rank(uint32_t count) {
    double log_term = -(double)count * M_LN2;
    double tail = exp(log_term);
    uint32_t rank = 0;
    while (tail <= 0.025) {
        log_term += log((double)(count - rank) / (rank + 1));
        tail += exp(log_term);
        ++rank;
    }
    return rank;
}

Statistics statistics_of(double *samples, uint32_t count) {
    Statistics result = {.count = count, .high = (double)INFINITY};
    if (count == 0) {
        return result;
    }
    qsort(samples, count, sizeof *samples, ascending);
    result.min = samples[0];
    result.q1 = quantile(samples, count, 0.25);
    result.median = quantile(samples, count, 0.5);
    result.q3 = quantile(samples, count, 0.75);
    result.max = samples[count - 1];
    for (uint32_t i = 0; i < count; ++i) {
        const double place = result.max > result.min ? (samples[i] - result.min) / (result.max - result.min) : 0;
        ++result.histogram[MIN((uint32_t)(place * HISTOGRAM_BINS), HISTOGRAM_BINS - 1)];
        result.mean += samples[i] / count;
    }
    double squares = 0;
    for (uint32_t i = 0; i < count; ++i) {
        squares += (samples[i] - result.mean) * (samples[i] - result.mean);
    }
    result.deviation = count > 1 ? sqrt(squares / (count - 1)) : 0;
    const uint32_t rank = interval_rank(count);
    if (rank > 0) {
        result.low = samples[rank - 1];
        result.high = samples[count - rank];
    }
    return result;
}

Difference statistics_compare(const Statistics *ref, const Statistics *cmp, double threshold_percent) {
    Difference difference = {100 * (cmp->median / ref->median - 1), 100 * (cmp->low / ref->high - 1),
                             ref->low > 0 ? 100 * (cmp->high / ref->low - 1) : (double)INFINITY, VERDICT_UNSURE};
    if (difference.high < -threshold_percent) {
        difference.verdict = VERDICT_FAST;
    } else if (difference.low > threshold_percent) {
        difference.verdict = VERDICT_SLOW;
    } else if (difference.low >= -threshold_percent && difference.high <= threshold_percent) {
        difference.verdict = VERDICT_SAME;
    }
    return difference;
}

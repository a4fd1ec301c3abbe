/* Summarises samples, and judges a difference. docs/timing.md states the method. */
#ifndef ENGINE_STATISTICS_H
#define ENGINE_STATISTICS_H

#include "util/names.h"

enum { HISTOGRAM_BINS = 16 };

typedef struct {
    uint32_t count;
    uint32_t histogram[HISTOGRAM_BINS]; /* equal bins from min to max */
    double min, q1, median, q3, max;
    double mean, deviation;
    double low, high; /* a 95% confidence interval of the median, whatever the distribution */
} Statistics;

/* Sorts the samples. With fewer than 6 the interval is unbounded. */
Statistics statistics_of(double *samples, uint32_t count);

typedef enum { VERDICT_SAME, VERDICT_FAST, VERDICT_SLOW, VERDICT_UNSURE, VERDICT_SKIP } Verdict;

extern const Names VERDICT_NAMES;

/* In percent of `ref`. */
typedef struct {
    double percent, low, high;
    Verdict verdict;
} Difference;

/* FAST or SLOW only if the whole interval lies beyond the threshold, SAME only if it lies within. */
Difference statistics_compare(const Statistics *ref, const Statistics *cmp, double threshold_percent);

#endif

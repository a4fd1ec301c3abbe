/* A made-up device for testing the search: its times follow a formula, and its clock is the sum of its work. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "tuning/search/search.h"

typedef bool PolicyTest(const Policy *policy);

/* It starts as {0}: no noise, and no flaws. */
typedef struct {
    double noise;                           /* of one glance, as a share of the time */
    PolicyTest *spills, *is_wrong, *faults; /* NULL for none */
    PolicyTest *flatters;                   /* these seem 30% faster until a verdict is asked for */
    bool has_cliffs;                        /* its times are multiplied by model_cliffs */
    double (*us)(const Policy *, uint64_t); /* NULL for model_us */
    uint32_t stop_after_reports;            /* 0 for never; it then fails, like a killed worker */
    double clock;
    Random random;
    uint32_t prepared_count, tried, largest_timings, reports;
    Policy prepared[STUDY_MOST_CANDIDATES];
    Study reported;
} Model;

/* Lookback is best with 12 items when small and 128 x 44 when large, and lookahead with 10 warps of 28 items. */
double model_us(const Policy *policy, uint64_t n);

enum { MODEL_SMS = 132 };

/* A resident grid gains while each SM has one tile at most. A direct load gains a little, unless it is unaligned. */
double model_cliffs(const Policy *policy, SampleCall call);
Bench model_bench(Model *model);

#endif

/* The score by which CUB's own tuner ranks a variant: its speed-up over the default, weighted towards large sizes. */
#ifndef TUNING_SEARCH_SCORE_H
#define TUNING_SEARCH_SCORE_H

#include "tuning/search/study.h"

typedef struct {
    double score, min, mean, max; /* the last three of the speed-ups, unweighted */
} Score;

/* Only a size's place among the ascending sizes counts. The weights add up to 1. */
double score_weight(uint32_t size, uint32_t size_count);

/* All zeros if a time is missing. */
Score score_of(const double *default_us, const double *us, uint32_t size_count);

/* From a candidate's latest times, and from a leader's duel. */
Score score_of_candidate(const Study *study, uint32_t candidate);
Score score_of_leader(const Study *study, const Leader *leader);

/* NULL until the duel. */
const Leader *score_default_leader(const Study *study);

/* Fills `ranked` with the best that can run, other than the default, and returns how many. `algorithm` is
 * ALGORITHM_COUNT for either. */
uint32_t score_rank(const Study *study, Algorithm algorithm, uint32_t most, uint32_t *ranked);

#endif

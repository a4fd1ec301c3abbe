/* Which of CUB's policies a search tries. Each has a variant's name, so that a winner can be committed as upstream's
 * are. */
#ifndef TUNING_SEARCH_CUB_SPACE_H
#define TUNING_SEARCH_CUB_SPACE_H

#include "tuning/search/study.h"

/* The first candidate. */
enum { CUB_DEFAULT = 0 };

/* `chosen` is what the tree selects. */
void cub_study_begin(Study *study, const StudySpec *spec, const CubPolicy *chosen);

/* Returns the candidate, new or known; NOBODY if it is outside the space or there is no room. */
uint32_t cub_study_propose(Study *study, const CubPolicy *policy);

/* These may be outside the space. */
CubPolicy cub_space_draw(const Problem *problem, Algorithm algorithm, Random *random);
CubPolicy cub_space_neighbour(const Problem *problem, CubPolicy policy, Random *random);

#endif

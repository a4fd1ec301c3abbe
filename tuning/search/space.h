/* Which policies a search tries: a spread of shapes first, then small changes to the best. */
#ifndef TUNING_SPACE_H
#define TUNING_SPACE_H

#include "tuning/search/study.h"

/* The likeliest come first, so that a short budget still reaches them. */
void space_propose_seeds(Study *study);

/* The policy with one knob changed, or a few that only make sense together. It may not launch. */
Policy space_neighbour(const Study *study, Policy policy, Random *random);

/* The fewest items that fill whole vectors. */
uint32_t space_vector_items(const Problem *problem);

/* Unless it is for another SM, and would leave too few blocks on that. */
void space_propose(Study *study, const Policy *policy);

/* A resident grid's wider states would only enlarge the workspace of an input that is never resident. */
bool space_suits_size(const Policy *policy, uint64_t n);

#endif

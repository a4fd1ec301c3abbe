/* The calls whose times stand for a stretch of sizes. A rule serves all of those, at any address, so a search that
 * timed only aligned powers of two would pick whatever fills the card exactly there. */
#ifndef TUNING_SEARCH_SAMPLES_H
#define TUNING_SEARCH_SAMPLES_H

#include "tuning/problem/size.h"
#include "tuning/search/bench.h"

enum { MOST_SAMPLES = STUDY_MOST_DENSITIES };

/* What one of the ladder's sizes stands for: in a ragged study, all sizes halfway to its neighbours. The largest is
 * only itself, since so many tiles even out. */
SizeRange samples_range(const StudySpec *spec, uint32_t size);

/* Returns how many there are. Each density has as many as the others. Every candidate gets the same ones, but a verdict
 * gets others than those that chose the winner. */
uint32_t samples_draw(const StudySpec *spec, SizeRange stretch, Effort effort, SampleCall samples[MOST_SAMPLES]);

#endif

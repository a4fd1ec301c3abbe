/* The charts of a page, each from a table. One that has nothing to show appends nothing. */
#ifndef ENGINE_REPORT_PLOTS_H
#define ENGINE_REPORT_PLOTS_H

#include "engine/table/table.h"

/* Of a comparison: a chart of bandwidth by size for each problem, and one of the winners. */
void plots_of_speed(const Table *table, Text *out);

/* Of a soak: bandwidth, temperature, power and clock over time. */
void plots_of_soak(const Table *table, Text *out);

/* Of a sign-off's cards: a bar for each, with the outliers marked. */
void plots_of_cards(const Table *cards, Text *out);

/* Of `why`: each contestant's share of a copy's speed, with its bound. */
void plots_of_bounds(const Table *table, Text *out);

#endif

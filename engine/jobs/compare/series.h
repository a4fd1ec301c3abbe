/* Reads a comparison as series: the consecutive rows of one problem, over its sizes and contestants. */
#ifndef ENGINE_JOBS_COMPARE_SERIES_H
#define ENGINE_JOBS_COMPARE_SERIES_H

#include "engine/table/rows.h"

typedef struct {
    const Table *table;
    size_t first, end;
} Series;

/* The one that holds `row`. */
Series series_around(const Table *table, size_t row);

typedef struct {
    bool known;      /* both algorithms ran, at two sizes or more, and undisturbed */
    bool overtakes;  /* lookahead is FAST at some size and all larger ones */
    bool throughout; /* at the smallest too */
    size_t row;      /* of the first such size */
} Crossover;

Crossover series_crossover(const Series *series);

typedef struct {
    const char *name;   /* of the fastest contestant; NULL if nothing was timed */
    bool clear;         /* it is FAST against every other */
    bool selected_lost; /* the selected algorithm is SLOW against it */
} Winner;

/* Finds the fastest contestant at the size of `row`. */
Winner series_winner(const Series *series, size_t row);

#endif

/* A comparison's table (table.c), its charts (charts.c), and what its rows show over the sizes (series.c). */
#ifndef ENGINE_JOBS_COMPARE_TABLE_H
#define ENGINE_JOBS_COMPARE_TABLE_H

#include "engine/report/report.h"
#include "engine/table/rows.h"

extern const TableKind COMPARE_TABLE;

/* The two algorithms have the same colours on every page. */
#define ALGORITHM_PALETTE ((Palette){{"lookahead", "lookback"}, 2})

/* Charts bandwidth by size for each problem, and then the fastest contestants. */
void compare_put_charts(Report *page, const Table *table);

/* The consecutive rows of one problem, over its sizes and contestants. */
typedef struct {
    const Table *table;
    size_t first, end;
} Series;

/* Finds the series that holds `row`. */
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

/* A comparison's table (table.c), and its charts (charts.c). */
#ifndef ENGINE_JOBS_COMPARE_TABLE_H
#define ENGINE_JOBS_COMPARE_TABLE_H

#include "engine/report/report.h"

extern const TableKind COMPARE_TABLE;

/* The two algorithms have the same colours on every page. */
#define ALGORITHM_PALETTE ((Palette){{"lookahead", "lookback"}, 2})

/* Charts bandwidth by size for each problem, and then the fastest contestants. */
void compare_put_charts(Report *page, const Table *table);

#endif

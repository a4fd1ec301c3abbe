/* The shapes of `compare --random`: sizes, offsets and densities that no rule was tuned on, and what they show. */
#ifndef ENGINE_JOBS_COMPARE_SHAPES_H
#define ENGINE_JOBS_COMPARE_SHAPES_H

#include "engine/jobs/compare/compare.h"

/* What a match runs a problem on. */
typedef struct {
    uint64_t n, density;
    uint32_t offset;
    uint32_t number; /* from 1 among those drawn; else 0 */
} Shape;

/* Refuses what does not go with --random. */
bool shapes_check(const Request *request, Error *error);

/* The problem's shape after `before`, which is zeros for the first. Their sizes ascend. A problem gets the same ones
 * whatever else is compared, and the same sizes whatever offset or densities are given. */
Shape shapes_next(const Request *request, const Problem *problem, Shape before);

static inline bool shapes_are_drawn(const Table *table) {
    return table_count_filled(table, COLUMN_SHAPE) > 0;
}

/* A copy in which each problem's rows lie together and by size, however a spreadsheet has sorted them. */
Table shapes_in_order(const Table *table);

/* The shapes of that row's problem that lie beside it: all of them, in such a copy or as `compare` wrote them. */
Series shapes_around(const Table *table, size_t row);

/* For the pair of contestants of row `first`: the means without and with an offset, and the worst rows. */
void shapes_summarise_pair(const Table *table, size_t first, Text *out);

/* Names the cliffs, and where the selected algorithm is not the faster. */
void shapes_summarise(const Table *unsorted, Text *out);

#endif

/* The table of `tune`. A search of a tree's kernels, or a file's, ranks its best policies: each problem then has their
 * rows by size, with the pick's first. */
#ifndef ENGINE_JOBS_TUNE_TABLE_H
#define ENGINE_JOBS_TUNE_TABLE_H

#include "engine/table/table.h"

extern const TableKind TUNE_TABLE;

static inline bool tune_is_ranking(const Table *table) {
    return table->kind == &TUNE_TABLE && table->rows > 0 &&
           (table_filled(table, 0, COLUMN_CCCL_REVISION) || table_filled(table, 0, COLUMN_SOURCE_FILE));
}

/* The first row of the next problem. */
static inline size_t tune_end_of_problem(const Table *table, size_t first) {
    return table_end_of_run(table, first, ROLE_KIND | ROLE_FORM);
}

/* Appends a line for each size at which that problem's pick is slower than the default. */
void ranking_warn(const Table *table, size_t first, Text *out);

/* Appends the pick, its times and its code as C++ comments, with the other leaders and the policies that were ruled
 * out. */
void ranking_put_comments(const Table *table, size_t first, Text *out);

#endif

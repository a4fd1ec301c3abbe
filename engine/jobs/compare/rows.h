/* Writes a match's result as rows. */
#ifndef ENGINE_JOBS_COMPARE_ROWS_H
#define ENGINE_JOBS_COMPARE_ROWS_H

#include "engine/jobs/compare/match.h"
#include "engine/table/rows.h"

/* Adds a row with the match's problem, its data and where it ran. */
void match_begin_row(Table *table, const Match *match, uint32_t sm, const Provenance *provenance);

/* One row for each contestant after the first. */
void compare_add_rows(Table *table, const Match *match, const MatchResult *result, const Provenance *provenance,
                      double threshold_percent);

#endif

/* Writes a match's result as rows. */
#ifndef ENGINE_JOBS_COMPARE_ROWS_H
#define ENGINE_JOBS_COMPARE_ROWS_H

#include "engine/jobs/compare/match.h"
#include "engine/table/rows.h"

/* One row for each contestant after the first. `input` names the user's data, or is empty. */
void compare_add_rows(Table *table, const Match *match, const MatchResult *result, const Provenance *provenance,
                      double threshold_percent, const char *input);

#endif

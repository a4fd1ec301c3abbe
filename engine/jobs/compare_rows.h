/* Writes a match's result as rows. */
#ifndef ENGINE_COMPARE_ROWS_H
#define ENGINE_COMPARE_ROWS_H

#include "engine/table/rows.h"
#include "engine/timing/match.h"

/* One row for each contestant after the first. `input` names the user's data, or is empty. */
void compare_add_rows(Table *table, const Match *match, const MatchResult *result, const Provenance *provenance,
                      double threshold_percent, const char *input);

#endif

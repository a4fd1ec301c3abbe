/* Writes a finished study as rows. */
#ifndef ENGINE_JOBS_TUNE_ROWS_H
#define ENGINE_JOBS_TUNE_ROWS_H

#include "engine/table/rows.h"
#include "tuning/search/study.h"

/* One row for each size and algorithm, then one for each policy that failed. */
void tune_add_rows(Table *table, const Study *study, const Provenance *provenance);

/* One row for a study that has not ended. */
void tune_add_skipped(Table *table, const Study *study, const char *reason, const Provenance *provenance);

/* "142 policies: 30 close, 108 dropped early, 4 spilling" */
ShortText tune_tally_text(const Study *study);

#endif

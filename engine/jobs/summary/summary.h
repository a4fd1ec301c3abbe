/* The short table of a verification or a comparison, for a reviewer: at most 20 columns, with the status first. */
#ifndef ENGINE_JOBS_SUMMARY_SUMMARY_H
#define ENGINE_JOBS_SUMMARY_SUMMARY_H

#include "engine/table/table.h"

/* The name under which a review's folder, or a sign-off's, has that of its checks. */
#define SUMMARY_FILE "summary.csv"

/* A row's `detail` starts with this where the run stopped before it was done. */
#define SUMMARY_STOPPED "the run stopped: "

/* The `policy` of a row that stands for a card's own verdict: one that did not pass, or passed a narrowed run. */
#define SUMMARY_CARD "the sign-off"

/* The first has a row for each kernel, and the second for each row of the comparison. */
extern const TableKind CHECK_SUMMARY_TABLE, TIME_SUMMARY_TABLE;

bool summary_table_exists(const Table *table);

/* Makes it, without the columns that are empty throughout. `summary` is to be freed, even on failure.
 * `cards` is NULL, or those of the sign-off that made the checks. A card can fail with every check passed, so each that
 * did not pass gets a row of its own. */
bool summary_table_make(const Table *table, const Table *cards, Table *summary, Error *error);
bool summary_table_save(const Table *checks, const Table *cards, const char *folder, Error *error);

#endif

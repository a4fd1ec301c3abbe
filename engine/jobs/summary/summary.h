/* The short table of a verification or a comparison, for a reviewer: at most 20 columns, with the status first. */
#ifndef ENGINE_JOBS_SUMMARY_SUMMARY_H
#define ENGINE_JOBS_SUMMARY_SUMMARY_H

#include "engine/table/table.h"

/* The name under which a review's folder, or a sign-off's, has that of its checks. */
#define SUMMARY_FILE "summary.csv"

/* A row's `detail` starts with this where the run stopped before it was done. */
#define SUMMARY_STOPPED "the run stopped: "

/* The first has a row for each kernel, and the second for each row of the comparison. */
extern const TableKind CHECK_SUMMARY_TABLE, TIME_SUMMARY_TABLE;

bool summary_table_exists(const Table *table);

/* Makes it, without the columns that are empty throughout. `summary` is to be freed, even on failure. */
bool summary_table_make(const Table *table, Table *summary, Error *error);
bool summary_table_save(const Table *checks, const char *folder, Error *error);

#endif

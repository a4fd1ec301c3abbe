/* Joins two saved results by case, and says what changed. */
#ifndef ENGINE_JOBS_DIFF_DIFF_H
#define ENGINE_JOBS_DIFF_DIFF_H

#include "engine/jobs/diff/table.h"

/* A comparison gives a row for each contestant's time. It fails if no row has a partner.
 * `warnings` gets a line for each thing that makes the two less comparable. */
bool table_diff(const Table *old, const Table *new, double threshold_percent, Table *diff, Text *warnings,
                Error *error);

#endif

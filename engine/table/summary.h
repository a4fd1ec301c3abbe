/* What a result comes to, in a few lines under its table. */
#ifndef ENGINE_SUMMARY_H
#define ENGINE_SUMMARY_H

#include "engine/table/table.h"

typedef struct {
    size_t done; /* rows that were checked, or timed on both sides */
    size_t bad;  /* FAIL, FAULT or HANG */
    size_t skipped;
    size_t slow;
} Tally;

Tally summary_tally(const Table *table);

/* Whether a check of the row is a FAIL, FAULT or HANG. */
bool summary_row_is_bad(const Table *table, size_t row);

/* Appends a line for each reason. */
void summary_list_skips(const Table *table, Text *out);

/* Appends lines. One that starts with two spaces belongs to the line above. */
void summary_write(const Table *table, Text *out);

/* Rows of a diff with any of these Changed. */
size_t summary_count_changes(const Table *diff, uint32_t changes);

/* Those whose check has another status. A timing's verdict that merely moved, as from SAME to UNSURE, does not count.
 */
size_t summary_count_checks_changed(const Table *diff);

/* Of a diff: the old and the new policy of every row in which they differ. */
void summary_list_policy_changes(const Table *table, Text *out);

#endif

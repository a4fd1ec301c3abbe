/* What a result comes to, in a few lines under its table, and the parts from which a job makes those lines. */
#ifndef ENGINE_REPORT_SUMMARY_H
#define ENGINE_REPORT_SUMMARY_H

#include "engine/table/rows.h"

typedef struct {
    size_t done; /* rows that were checked, or timed on both sides */
    size_t bad;  /* FAIL, FAULT or HANG */
    size_t skipped;
    size_t slow;
} Tally;

Tally summary_tally(const Table *table);

/* Whether a check of the row is a FAIL, FAULT or HANG. */
bool summary_row_is_bad(const Table *table, size_t row);

/* Appends the kind's lines. One that starts with two spaces belongs to the line above. */
void summary_write(const Table *table, Text *out);

/* Appends the line that names a failed row. `status` is as "FAIL", or "FAIL on GPU 1:" where there are several. */
typedef void FailureNamer(const Table *table, size_t row, const char *status, Text *out);

/* Lists the first failures with their replay commands, and then counts the skipped rows by reason. */
void summary_list_troubles(const Table *table, FailureNamer *name, Text *out);
void summary_list_skips(const Table *table, Text *out);

/* Appends a line that says when, where and with what the rows were made. */
void summary_describe_run(const Table *table, Text *out);

/* Each appends a line if it applies. summary_warn covers disturbed rows and a stopped run. */
void summary_say_if_stopped(const Table *table, const char *subject, Text *out);
void summary_warn(const Table *table, Text *out);

/* Returns FAIL, INCOMPLETE, DISTURBED, or `fine` if some row was done. The sentence counts the words of `column`, as in
 * "192 rows on NVIDIA H100: 180 FAST, 12 SAME". */
const char *summary_verdict(const Table *table, const char *noun, Column column, const char *fine, Text *sentence);

#endif

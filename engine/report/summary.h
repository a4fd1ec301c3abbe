/* What a result comes to, in a few lines under its table; the parts from which a job makes those lines; and the names
 * of the cards in them. */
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

typedef struct {
    char text[560];
} CardLabel;

/* "GPU 1 of node7", or "" where the table is only of work on one card. Where two machines share a name, the start of
 * the UUID follows. */
CardLabel row_card(const Table *table, size_t row);

/* Names the card and the row's problem: "GPU 1: scan i32 sum". */
CardLabel row_title(const Table *table, size_t row);

/* Its device's name, or "unseen GPUs" if it has none. */
const char *row_device(const Table *table, size_t row);

/* What it takes to tell a table's cards apart. */
typedef struct {
    bool by_model, by_number, by_host, by_uuid;
} CardMarks;

CardMarks card_marks_of(const Table *table);

/* The mark has only those words, each with a space before it. It is empty if the table is of one card. */
CardLabel card_mark(CardMarks marks, const Table *table, size_t row);

/* "H200" for "NVIDIA H200". */
const char *model_without_maker(const char *model);

#endif

/* Writes and reads the cells that several kinds of table share. */
#ifndef ENGINE_ROWS_H
#define ENGINE_ROWS_H

#include "engine/engines/engine.h"
#include "engine/table/table.h"
#include "engine/timing/statistics.h"
#include "engine/verify/outcome.h"

/* Where a result comes from. */
typedef struct {
    DeviceInfo device;
    ShortText kernel_hash;
    ShortText date; /* when the run began, in UTC */
    uint64_t seed;
    char host[256];
    char input[4096]; /* the name of the user's data; empty for generated data */
} Provenance;

/* Adds a row, with the problem, the SM whose policy it is, and the format version. */
void row_begin(Table *table, const Problem *problem, uint32_t sm);

/* `field` is FIELD_COUNT where the data has no density. */
void row_put_density(Table *table, FieldId field, uint64_t density);
bool row_has_density(const Table *table, size_t row, FieldId field, uint64_t density);

/* The share of the items that flags or a predicate kept; nothing for other problems. */
void row_put_kept(Table *table, const Problem *problem, uint64_t selected);
void row_put_outcome(Table *table, const Outcome *outcome);
void row_put_provenance(Table *table, const Provenance *provenance, uint32_t device_sm);

/* These write the engine and what it says of itself; a comparison has one for each side. */
void row_put_engine(Table *table, EngineId engine, const Description *description);
void row_put_side_engine(Table *table, Side side, EngineId engine, const Description *description);

/* The engine that a cell names; the default for any other text. */
EngineId row_engine(const Table *table, size_t row, Column column);

/* It is false where the cell holds no policy that can be read. */
bool row_policy(const Table *table, size_t row, Column column, Policy *policy);

void row_put_times(Table *table, Side side, const Statistics *times);

/* False if that side has no time. Without a saved interval, one is estimated from the noise and the sample count.
 * A disturbed row's is unbounded, so that no verdict can follow from it. */
bool row_times(const Table *table, size_t row, Side side, Statistics *times);

/* Reads only the median and its interval, which is faster. */
bool row_median(const Table *table, size_t row, Side side, Statistics *times);

/* "scan_by_key i32 by i64 max (runs to 16)": the problem without its size. */
typedef struct {
    char text[192];
} RowLabel;

RowLabel row_label(const Table *table, size_t row);
RowLabel row_label_without_data(const Table *table, size_t row);

/* This label leaves out the primitive too. */
RowLabel row_short_label(const Table *table, size_t row);

/* The row's size, as size_text gives it. */
ShortText row_size(const Table *table, size_t row);

void row_histogram(const Table *table, size_t row, Side side, uint32_t bins[HISTOGRAM_BINS]);

/* The row's problem, without its form. What its primitive does not use stays as it was. */
bool row_problem(const Table *table, size_t row, Problem *problem);

/* Returns the place of the cell among `words`, or `otherwise`. */
uint32_t row_word(const Table *table, size_t row, Column column, const Names *words, uint32_t otherwise);

/* Anything unknown is a FAIL. */
Status row_status(const Table *table, size_t row);

/* For the row that was just read: refuses a status that is no check's. */
bool row_check_status(Table *table, Error *error);

/* For the row that was just read: gives a cell the usual spelling of one of `words`, and refuses any other word. */
bool row_respell(Table *table, Column column, const Names *words, Error *error);

bool rows_agree_in(const Table *table, size_t a, size_t b, const Column *columns);

/* Lists, as size_t, the first row with each combination of those cells, and stops after `most`. */
List rows_distinct(const Table *table, const Column *columns, size_t most);

bool rows_of_same_card(const Table *table, size_t a, size_t b);

/* This compares rows of two tables, whose letter case may differ. */
bool rows_share_card(const Table *a, size_t row, const Table *b, size_t other);

/* Whether two cells of the column that are not empty differ. */
bool rows_differ_in(const Table *table, Column column);

/* How many rows met a busy or throttled GPU. */
static inline size_t rows_disturbed(const Table *table) {
    return table_count_filled(table, COLUMN_DISTURBED);
}

/* How many rows stand for work that a stopped run left undone. */
static inline size_t rows_not_run(const Table *table) {
    return table_count_filled(table, COLUMN_STOPPED);
}

static inline bool table_is_complete(const Table *table) {
    return table->kind->is_complete != NULL ? table->kind->is_complete(table) : rows_not_run(table) == 0;
}

#endif

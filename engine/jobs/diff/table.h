/* A table of what changed, which `diff` and the comparisons of `policy` fill. */
#ifndef ENGINE_JOBS_DIFF_TABLE_H
#define ENGINE_JOBS_DIFF_TABLE_H

#include "engine/table/table.h"

extern const TableKind DIFF_TABLE;

/* What a row of a diff says. */
typedef enum {
    CHANGED_TIME = 1,
    CHANGED_POLICY = 2,
    CHANGED_VERDICT = 4,
    CHANGED_ONLY_OLD = 8,
    CHANGED_ONLY_NEW = 16
} Changed;

void row_put_changes(Table *diff, uint32_t changes);

/* Counts the rows with any of these Changed. */
size_t diff_count_changes(const Table *diff, uint32_t changes);

/* Counts the rows whose check has another status. A timing's verdict that merely moved, as from SAME to UNSURE, does
 * not count. */
size_t diff_count_checks_changed(const Table *diff);

/* The rows of one primitive, or other algorithm, whose policies change alike. */
typedef struct {
    size_t first, rows;
    ShortText family;
    Text problems;     /* "type i32 u32; op sum" */
    Text change;       /* "sm_90: items_per_thread from 22 to 20" */
    bool has_one_pair; /* of an old and a new policy */
} ChangeGroup;

/* For a diff of what two sides select (groups.c). */
List diff_group_changes(const Table *diff);
void diff_groups_free(List *groups);

/* Joins two saved results by case (diff.c). A comparison gives a row for each contestant's time. It fails if no row has
 * a partner. `warnings` gets a line for each thing that makes the two less comparable. */
bool table_diff(const Table *old, const Table *new, double threshold_percent, Table *diff, Text *warnings,
                Error *error);

#endif

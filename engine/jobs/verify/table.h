/* A verification's table, and the sections of a page that show it. */
#ifndef ENGINE_JOBS_VERIFY_TABLE_H
#define ENGINE_JOBS_VERIFY_TABLE_H

#include "engine/report/report.h"

extern const TableKind VERIFY_TABLE;

/* How many rows from `first` on check the same kernel. */
size_t rows_of_kernel(const Table *table, size_t first);

/* The first FAIL, FAULT or HANG among these rows; else PASS, or SKIP if nothing was checked. */
Status rows_worst_status(const Table *table, size_t first, size_t count);

/* The row's policy, as policy_brief gives it. */
ShortText row_brief_policy(const Table *table, size_t row);

/* A table whose rows were checked. */
typedef struct {
    const Table *table;
    const char *word;   /* stands before a failure; NULL for the row's status */
    const char *prefix; /* stands before its problem; may be NULL */
} CheckedTable;

/* Lists each FAIL, FAULT or HANG of these tables, with its replay command. */
void verify_put_failures(Report *page, const CheckedTable *tables, size_t count);

/* Counts the checks by primitive, algorithm and type, if the report is a page. The table must have rows. */
void verify_put_matrix(Report *page, const Table *checks);

#endif

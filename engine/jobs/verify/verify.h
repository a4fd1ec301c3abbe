/* The job that checks kernels. Its tasks are Cases. */
#ifndef ENGINE_JOBS_VERIFY_VERIFY_H
#define ENGINE_JOBS_VERIFY_VERIFY_H

#include "engine/report/report.h"
#include "engine/request/request.h"
#include "engine/sweep/sweep.h"
#include "engine/verify/case.h"
#include "engine/verify/outcome.h"

typedef struct {
    Outcome outcome;
    Neighbours around;
    uint32_t round; /* that failed */
} CaseResult;

extern const JobType VERIFY_JOB, SHRINK_JOB, PROGRAMS_JOB;
extern const SweepOps VERIFY_SWEEP;

/* The second sets a finished sweep running again, to do what --repro does. */
bool verify_can_write_programs(const Sweep *sweep, Error *error);
bool verify_write_programs(Sweep *sweep, const char *folder, Error *error);

/* Runs a case with all the checks that the worker's device offers. */
bool verify_run_case(Worker *worker, const Case *item, CaseNotes *notes, Error *error);

/* Appends each Problem whose selected policies are to be checked; for a file's kernels, just those that are named.
 * `watched` may be NULL, and gets further ones that are to have only the watched cases. */
bool presets_problems(const Request *request, List *problems, List *watched, Error *error);

/* Appends each Case, those of one kernel together. It fails if the sizes asked for are all beyond the device. */
bool verify_plan(const Request *request, const DeviceInfo *device, List *cases, Text *warnings, Error *error);

extern const TableKind VERIFY_TABLE;

/* How many rows from `first` on check the same kernel. */
size_t rows_of_kernel(const Table *table, size_t first);

/* The first FAIL, FAULT or HANG among these rows; else PASS, or SKIP if nothing was checked. */
Status rows_worst_status(const Table *table, size_t first, size_t count);

/* That status as a word; but INCOMPLETE if some passed and the run stopped before the others. */
const char *rows_outcome(const Table *table, size_t first, size_t count);

/* The row's policy, as policy_brief gives it. */
ShortText row_brief_policy(const Table *table, size_t row);

/* For a file's kernels, appends a line on the sizes that the checks did not reach. The table must have rows. */
void verify_put_reach(const Table *table, Text *out);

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

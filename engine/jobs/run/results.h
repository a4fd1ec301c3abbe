/* What a run gives, as a table or as an array file. */
#ifndef ENGINE_JOBS_RUN_RESULTS_H
#define ENGINE_JOBS_RUN_RESULTS_H

#include "engine/table/table.h"

typedef struct {
    const Problem *problem;
    const void *arrays[MOST_ARRAYS]; /* the outputs */
    uint64_t count;                  /* of a compacted list; else the items */
} RunResults;

typedef enum { RUN_AS_TABLE, RUN_AS_NPY, RUN_AS_BIN } RunForm;

/* By the file's extension. `path` may be NULL. */
RunForm run_form_of(const char *path);

/* Refuses raw bytes for a primitive that has several outputs. */
bool results_check_form(const Problem *problem, RunForm form, Error *error);

bool results_fill_table(const RunResults *results, Table *table, Error *error);
bool results_write_array(const RunResults *results, RunForm form, Text *out, Error *error);

#endif

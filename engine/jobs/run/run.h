/* Runs one primitive on the user's data. */
#ifndef ENGINE_JOBS_RUN_RUN_H
#define ENGINE_JOBS_RUN_RUN_H

#include "engine/input/input.h"
#include "engine/table/table.h"
#include "engine/worker/job.h"

#include <signal.h>

/* A table of the results has only the columns of its primitive. */
extern const TableKind RUN_TABLE;

typedef enum { RUN_AS_TABLE, RUN_AS_NPY, RUN_AS_BIN } RunForm;

/* The file's extension decides. `path` may be NULL. */
RunForm run_form_of(const char *path);

typedef struct {
    RunForm form; /* which of the two is filled */
    Table table;
    Text array;
    Text warnings; /* lines */
} RunOutput;

/* It waits for the result, unless `*interrupted` becomes set; the output then stays empty. */
bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, RunOutput *output, Error *error);

/* Its one task is a Plan. The result is an int64_t, the length of the outputs, which are left in the job's arrays. */
extern const JobType RUN_JOB;

#endif

/* Long work for a source's compiler, done in a worker so that the caller can show progress, and cancel it. */
#ifndef ENGINE_JOBS_SOURCE_SOURCE_JOB_H
#define ENGINE_JOBS_SOURCE_SOURCE_JOB_H

#include "engine/request/subject.h"
#include "engine/worker/runner.h"

typedef enum { SOURCE_IDLE, SOURCE_RUNNING, SOURCE_DONE, SOURCE_FAILED } SourceState;

/* It starts as {0}. */
typedef struct {
    SourceState state;
    Runner runner;
    double started;
    Error error;    /* if it failed */
    Opened *opened; /* once a source_job_open is done */
    Text output;    /* once one of the others is */
} SourceJob;

extern const JobType SOURCE_JOB;

/* These return at once. SourceOps says what each does, and `kernels` is as for sources_load. */
void source_job_open(SourceJob *job, const Subject *subject, const char *kernels, const Axes *axes);
void source_job_prove(SourceJob *job, const Subject *subject, const char *kernels, const Selectors *selectors);

/* Opens it with the answers of those primitives whose selectors can give them. There may be none. */
void source_job_open_for(SourceJob *job, const Subject *subject, const Axes *given, uint32_t primitives);

/* Of the file, unless that is NULL. */
void source_job_survey(SourceJob *job, const Subject *subject, const List *specimens, const char *file, const Axis *sms,
                       uint32_t threads, const char *folder);

void source_job_pump(SourceJob *job, int32_t wait_ms);
void source_job_free(SourceJob *job);

#endif

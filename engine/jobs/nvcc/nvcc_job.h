/* Long work for nvcc, done in a worker so that the caller can show progress, and cancel it with its compilers. */
#ifndef ENGINE_JOBS_NVCC_NVCC_JOB_H
#define ENGINE_JOBS_NVCC_NVCC_JOB_H

#include "engine/cub/code.h"
#include "engine/cub/selectors.h"
#include "engine/cub/tree.h"
#include "engine/worker/runner.h"

typedef enum { NVCC_JOB_IDLE, NVCC_JOB_RUNNING, NVCC_JOB_DONE, NVCC_JOB_FAILED } NvccJobState;

/* It starts as {0}. */
typedef struct {
    NvccJobState state;
    Runner runner;
    double started;
    Error error;  /* if it failed */
    CubTree tree; /* once an nvcc_job_ask is done; after the others, only its `cccl` is set */
    Text kernels; /* of CubKernel, once an nvcc_job_compile is */
} NvccJob;

extern const JobType NVCC_JOB;

/* These return at once. `folder` is "" for the toolkit's tree, and `kernels` as for sources_load. */
void nvcc_job_ask(NvccJob *nvcc_job, const char *folder, const char *kernels, const Axes *axes);
void nvcc_job_compile(NvccJob *nvcc_job, const char *folder, const char *kernels, const List *plans, const Axis *sms);
void nvcc_job_prove(NvccJob *nvcc_job, const char *folder, const char *kernels, const Selectors *selectors);

void nvcc_job_pump(NvccJob *nvcc_job, int32_t wait_ms);
void nvcc_job_free(NvccJob *nvcc_job);

#endif

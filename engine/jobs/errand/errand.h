/* Long work for nvcc, done in a worker so that the caller can show progress, and cancel it with its compilers. */
#ifndef ENGINE_JOBS_ERRAND_ERRAND_H
#define ENGINE_JOBS_ERRAND_ERRAND_H

#include "engine/cub/code.h"
#include "engine/cub/selectors.h"
#include "engine/cub/tree.h"
#include "engine/worker/runner.h"

typedef enum { ERRAND_IDLE, ERRAND_RUNNING, ERRAND_DONE, ERRAND_FAILED } ErrandState;

/* It starts as {0}. */
typedef struct {
    ErrandState state;
    Runner runner;
    double started;
    Error error;  /* if it failed */
    CubTree tree; /* once an errand_ask is done; after the others, only its `cccl` is set */
    Text kernels; /* of CubKernel, once an errand_compile is */
} Errand;

extern const JobType ERRAND_JOB;

/* These return at once. `folder` is "" for the toolkit's tree, and `kernels` as for sources_load. */
void errand_ask(Errand *errand, const char *folder, const char *kernels, const Axes *axes);
void errand_compile(Errand *errand, const char *folder, const char *kernels, const List *plans, const Axis *sms);
void errand_prove(Errand *errand, const char *folder, const char *kernels, const Selectors *selectors);

void errand_pump(Errand *errand, int32_t wait_ms);
void errand_free(Errand *errand);

#endif

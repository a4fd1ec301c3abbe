/* The job that checks kernels. Its tasks are Cases. */
#ifndef ENGINE_JOBS_VERIFY_VERIFY_H
#define ENGINE_JOBS_VERIFY_VERIFY_H

#include "engine/sweep/sweep.h"
#include "engine/verify/case.h"
#include "engine/verify/outcome.h"

typedef struct {
    Outcome outcome;
    Neighbours around;
} CaseResult;

extern const JobType VERIFY_JOB;
extern const SweepOps VERIFY_SWEEP;

#endif

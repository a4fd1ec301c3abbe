/* The job that checks kernels. Its tasks are Cases. */
#ifndef ENGINE_JOBS_VERIFY_VERIFY_H
#define ENGINE_JOBS_VERIFY_VERIFY_H

#include "engine/request/request.h"
#include "engine/sweep/sweep.h"
#include "engine/verify/case.h"
#include "engine/verify/outcome.h"

typedef struct {
    Outcome outcome;
    Neighbours around;
} CaseResult;

extern const JobType VERIFY_JOB;
extern const SweepOps VERIFY_SWEEP;

/* Appends each Problem whose selected policies are to be checked. */
bool presets_problems(const Request *request, List *problems, Error *error);

/* Appends each Case, those of one kernel together. It fails if the sizes asked for are all beyond the device. */
bool verify_plan(const Request *request, const DeviceInfo *device, List *cases, Text *warnings, Error *error);

#endif

/* Every kind of job. Each has a folder here, with its plan, its side in the worker, and its rows. */
#ifndef ENGINE_JOBS_JOBS_H
#define ENGINE_JOBS_JOBS_H

#include "engine/worker/job.h"

/* It ends with NULL. */
extern const JobType *const JOB_TYPES[];

#endif

/* The job that times contestants against each other. Its tasks are Matches. */
#ifndef ENGINE_JOBS_COMPARE_COMPARE_H
#define ENGINE_JOBS_COMPARE_COMPARE_H

#include "engine/sweep/sweep.h"

extern const JobType COMPARE_JOB;
extern const SweepOps COMPARE_SWEEP;

#endif

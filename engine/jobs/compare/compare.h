/* The job that times contestants against each other. Its tasks are Matches. */
#ifndef ENGINE_JOBS_COMPARE_COMPARE_H
#define ENGINE_JOBS_COMPARE_COMPARE_H

#include "engine/sweep/sweep.h"

extern const JobType COMPARE_JOB;
extern const SweepOps COMPARE_SWEEP;

/* For any sweep whose tasks begin with a Match: rules out the contestant that broke the worker, or else fails. */
void match_on_broken(Sweep *sweep);

#endif

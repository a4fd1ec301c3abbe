/* The job that finds what bounds each contestant. Its tasks are WhyTasks. */
#ifndef ENGINE_JOBS_WHY_WHY_H
#define ENGINE_JOBS_WHY_WHY_H

#include "engine/sweep/sweep.h"

extern const JobType WHY_JOB;
extern const SweepOps WHY_SWEEP;

#endif

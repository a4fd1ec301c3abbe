/* The job that searches for policies. Its tasks are Studies, which the worker advances in place. */
#ifndef ENGINE_JOBS_TUNE_TUNE_H
#define ENGINE_JOBS_TUNE_TUNE_H

#include "engine/sweep/sweep.h"
#include "tuning/search/study.h"

extern const JobType TUNE_JOB;
extern const SweepOps TUNE_SWEEP;

/* The study in hand; NULL before its first report. */
const Study *tune_latest(const Sweep *sweep);

#endif

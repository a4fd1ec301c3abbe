/* The job that searches for policies. Its tasks are Studies, which the worker advances in place. */
#ifndef ENGINE_JOBS_TUNE_TUNE_H
#define ENGINE_JOBS_TUNE_TUNE_H

#include "engine/sweep/sweep.h"
#include "tuning/search/study.h"

extern const JobType TUNE_JOB;

/* A subject that has a source must have it opened. */
extern const SweepOps TUNE_SWEEP;

/* The profile in which a request's winners are saved. */
bool tune_profile(const Request *request, Path *profile, Error *error);

/* The study in hand; NULL before its first report. */
const Study *tune_latest(const Sweep *sweep);

#endif

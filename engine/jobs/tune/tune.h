/* The job that searches for policies. Its tasks are Studies, which the worker advances in place. */
#ifndef ENGINE_JOBS_TUNE_TUNE_H
#define ENGINE_JOBS_TUNE_TUNE_H

#include "engine/input/input.h"
#include "engine/sweep/sweep.h"
#include "tuning/search/study.h"

extern const JobType TUNE_JOB;

/* A subject that has a source must have it opened. */
extern const SweepOps TUNE_SWEEP;

/* The profile in which a request's winners are saved. */
bool tune_profile(const Request *request, Path *profile, Error *error);

/* The study in hand; NULL before its first report. */
const Study *tune_latest(const Sweep *sweep);

/* Appends each Study: one for each class, unless the request names problems. Of the default sizes, those beyond the
 * device's memory are left out. `input` is NULL for generated data, and `profile` will get the picks. Unless primitives
 * are named, a problem that the engine cannot run gets a warning in place of a study. */
bool tune_plan(const Request *request, const DeviceInfo *device, const Input *input, const char *profile, List *studies,
               Text *warnings, Error *error);

#endif

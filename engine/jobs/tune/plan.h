/* Turns a request into the studies to run. */
#ifndef ENGINE_JOBS_TUNE_PLAN_H
#define ENGINE_JOBS_TUNE_PLAN_H

#include "engine/input/input.h"
#include "tuning/search/study.h"

/* Appends each Study: one for each class, unless the request names problems. Of the default sizes, those beyond the
 * device's memory are left out. `input` is NULL for generated data, and `profile` will get the picks. Unless primitives
 * are named, a problem that the engine cannot run gets a warning in place of a study. */
bool tune_plan(const Request *request, const DeviceInfo *device, const Input *input, const char *profile, List *studies,
               Text *warnings, Error *error);

#endif

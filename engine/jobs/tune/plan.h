/* Turns a request into the studies to run. */
#ifndef ENGINE_JOBS_TUNE_PLAN_H
#define ENGINE_JOBS_TUNE_PLAN_H

#include "engine/request/request.h"
#include "tuning/search/study.h"

/* Appends each Study: one for each class, unless the request names problems. Of the default sizes, those beyond the
 * device's memory are left out. */
bool tune_plan(const Request *request, const DeviceInfo *device, List *studies, Error *error);

#endif

/* Turns a request into the studies to run. */
#ifndef ENGINE_TUNE_PLAN_H
#define ENGINE_TUNE_PLAN_H

#include "engine/jobs/request.h"
#include "tuning/search/study.h"

/* A request that names no more than primitives is for their classes. */
bool tune_is_by_class(const Request *request);

/* Appends each Study. Of the default sizes, those beyond the device's memory are left out. */
bool tune_plan(const Request *request, const DeviceInfo *device, List *studies, Error *error);

#endif

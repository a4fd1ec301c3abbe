/* Turns a request into inquiries: the matches of a comparison, with one problem unless more are named. */
#ifndef ENGINE_JOBS_WHY_PLAN_H
#define ENGINE_JOBS_WHY_PLAN_H

#include "engine/input/input.h"
#include "engine/jobs/why/why_task.h"

/* As compare_plan, but it appends each WhyTask. */
bool why_plan(const Request *request, const DeviceInfo *device, const Input *input, List *inquiries, Text *warnings,
              Error *error);

#endif

/* Turns a request into the cases to check. */
#ifndef ENGINE_JOBS_VERIFY_PLAN_H
#define ENGINE_JOBS_VERIFY_PLAN_H

#include "engine/request/request.h"

/* Appends each Case, those of one kernel together. It fails if the sizes asked for are all beyond the device. */
bool verify_plan(const Request *request, const DeviceInfo *device, List *cases, Text *warnings, Error *error);

#endif

/* Turns a request into the matches to time. */
#ifndef ENGINE_JOBS_COMPARE_PLAN_H
#define ENGINE_JOBS_COMPARE_PLAN_H

#include "engine/input/input.h"
#include "engine/jobs/compare/contestants.h"

/* Appends each Match, a problem's sizes together. `input` is the user's data, or NULL for generated data.
 * It fails if every match is beyond the device's memory. */
bool compare_plan(const Request *request, const DeviceInfo *device, const Input *input, List *matches, Text *warnings,
                  Error *error);

#endif

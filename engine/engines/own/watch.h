/* The watched forms of our kernels, which log each call of the user's operator or predicate. */
#ifndef ENGINE_ENGINES_OWN_WATCH_H
#define ENGINE_ENGINES_OWN_WATCH_H

#include "engine/engines/engine.h"

bool watch_has_form(const Plan *plan, CallForm form);

/* A predicate that may be undefined for some values is watched on the usual data, and not on any bits. */
void watch_adapt_case(Case *item, bool form_is_given);

/* The plan whose kernel runs. It differs only for a watched operator that is built in, which becomes one from a file.
 */
bool watch_plan_to_run(const Plan *plan, const DeviceInfo *device, Plan *to_run, Error *error);

/* Launches that plan's kernel and waits for it. A value that the caller never supplied is an ERROR_WRONG. */
bool watch_run(Device *device, void *kernel, const Plan *plan, const Launch *launch, Error *error);

#endif

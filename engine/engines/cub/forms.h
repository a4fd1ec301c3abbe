/* The other forms in which CUB's users call a primitive. */
#ifndef ENGINE_ENGINES_CUB_FORMS_H
#define ENGINE_ENGINES_CUB_FORMS_H

#include "engine/compile/plan.h"
#include "kernels/cub_calls/call.h"

bool cub_has_form(const Plan *plan, CallForm form);

/* For nvcc's -arch. */
ShortText form_architecture(CallForm form, uint32_t target);

bool form_is_watched(CallForm form);

/* The input whose items a watched function may be given, and whether it may be given the initial value too. */
ArrayId form_watched_array(const Problem *problem, CallForm form);
bool form_watches_start(const Plan *plan);

/* Appends the type `Call`, from `Plain`, which is the plan's call in the plain form. */
void form_put_call(Text *out, const Plan *plan);

/* Appends `entry`, which runs that function. */
void form_put_entry(Text *out, const Plan *plan, const char *function);

/* Fails with an ERROR_WRONG if there are any. */
bool form_check_strays(const Plan *plan, const SsStrays *strays, Error *error);

#endif

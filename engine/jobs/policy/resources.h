/* Compiles a set of kernels on all cores, to learn their registers and spills. It needs NVRTC but no GPU. */
#ifndef ENGINE_JOBS_POLICY_RESOURCES_H
#define ENGINE_JOBS_POLICY_RESOURCES_H

#include "engine/cuda/compiler.h"
#include "util/list.h"

/* It starts as {0}. */
typedef struct {
    List kernels;
} Survey;

bool survey_add(Survey *survey, const Plan *plan, Error *error);

/* `folder` is as for sources_load. */
bool survey_run(Survey *survey, const char *folder, Error *error);

/* For a plan that was added. */
const Resources *survey_get(const Survey *survey, const Plan *plan);
void survey_free(Survey *survey);

#endif

/* A problem, and how it runs on a device. */
#ifndef ENGINE_COMPILE_PLAN_H
#define ENGINE_COMPILE_PLAN_H

#include "tuning/policy/geometry.h"

/* Whose kernels run. engine/engines has a row for each. */
typedef enum { ENGINE_SCANSCOPE, ENGINE_CUB, ENGINE_COUNT } EngineId;

typedef struct {
    Problem problem;
    Policy policy;     /* it has no part where the engine chooses for itself */
    Geometry geometry; /* all zeros where the engine does not tell */
    uint32_t device_sm;
    EngineId engine;
    PolicyText extra; /* knobs that only that engine has, as in a rule's cub_extra */
} Plan;

static inline bool plan_has_policy(const Plan *plan) {
    return policy_has_part(&plan->policy, plan->policy.algorithm);
}

/* NULL where the engine does not tell. */
static inline const Geometry *plan_geometry(const Plan *plan) {
    return plan->geometry.tile_items != 0 ? &plan->geometry : NULL;
}

#endif

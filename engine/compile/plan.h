/* A problem, and how it runs on a device. */
#ifndef ENGINE_COMPILE_PLAN_H
#define ENGINE_COMPILE_PLAN_H

#include "tuning/policy/geometry.h"
#include "tuning/problem/stated.h"

/* Whose kernels run. Each has a folder in engine/engines, which defines its row; the first is the default. */
#define ENGINE_LIST(X) X(OWN) X(CUB) X(SOURCE)
#define ENGINE_ID(id) ENGINE_##id,
typedef enum { ENGINE_LIST(ENGINE_ID) ENGINE_COUNT, ENGINE_DEFAULT = 0 } EngineId;
#undef ENGINE_ID

/* A job has a source for each side, and then the files that compete. */
enum { PLAN_FIRST_FILE = 2, PLAN_MOST_SOURCES = PLAN_FIRST_FILE + 16 };

/* The other ways in which an engine may let its users make one call. They are only verified, and never timed. */
#define CALL_FORMS(X)                                                                                                  \
    X(PLAIN, "")                                                                                                       \
    X(WIDE_OFFSETS, "64-bit-offsets")                                                                                  \
    X(IN_PLACE, "in-place")                                                                                            \
    X(COMPUTED_FLAGS, "computed-flags")                                                                                \
    X(FLAGGED_IF, "flagged-if")                                                                                        \
    X(DISTINCT_OUTPUTS, "distinct-outputs")                                                                            \
    X(ITERATORS, "iterators")                                                                                          \
    X(OLDER_PTX, "older-ptx")                                                                                          \
    X(WATCHED_OPERATOR, "watched-operator")                                                                            \
    X(WATCHED_PREDICATE, "watched-predicate")                                                                          \
    X(WATCHED_EQUALITY, "watched-equality")
#define CALL_FORM_ID(id, name) CALL_##id,
typedef enum { CALL_FORMS(CALL_FORM_ID) CALL_FORM_COUNT } CallForm;
#undef CALL_FORM_ID

static inline const char *call_form_name(CallForm form) {
#define CALL_FORM_NAME(id, name) name,
    static const char *const names[] = {CALL_FORMS(CALL_FORM_NAME)};
#undef CALL_FORM_NAME
    return names[form];
}

/* What each SM runs alone, as kernels/apart_abi.h sets out: the plan's own kernel, or a probe beside it. */
typedef enum { APART_NOT, APART_PIPELINE, APART_WORDS, APART_MESSAGES } ApartWork;

typedef struct {
    Problem problem;
    Policy policy;     /* it may have no part where the engine chooses for itself */
    Geometry geometry; /* all zeros where the engine does not tell */
    uint32_t device_sm;
    EngineId engine;
    PolicyText extra;       /* knobs that only that engine has, as rules carry them */
    bool own_choice;        /* the engine chooses, and `policy` only says what that is */
    uint32_t chosen_for_sm; /* it chooses as it would for this SM; 0 for the device's */
    bool wide_offsets;      /* it is called as for the largest sizes */
    CallForm form;          /* in another than the plain one, the engine may choose another policy than `policy` */
    uint32_t source;        /* which of the job's, for an engine that has one */
    uint32_t batch;         /* plans with one number above 0 may be compiled together */
    bool traced;            /* it records what its roles do, as kernels/trace_abi.h sets out */
    ApartWork apart;
    Stated stated;
} Plan;

/* A plain call for the largest sizes is named for its offsets too. */
static inline const char *plan_form_name(const Plan *plan) {
    return call_form_name(plan->form == CALL_PLAIN && plan->wide_offsets ? CALL_WIDE_OFFSETS : plan->form);
}

static inline bool plan_has_policy(const Plan *plan) {
    return policy_has_part(&plan->policy, plan->policy.algorithm);
}

static inline bool plan_is_forced(const Plan *plan) {
    return plan_has_policy(plan) && !plan->own_choice;
}

#endif

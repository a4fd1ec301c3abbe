/* One round of a case: a call on new data, and its check. */
#ifndef ENGINE_VERIFY_ROUND_H
#define ENGINE_VERIFY_ROUND_H

#include "engine/engines/engine.h"
#include "engine/verify/check.h"
#include "engine/verify/rare_path.h"

typedef struct {
    Plan plan;
    DataSpec data_spec;
    Placement placement;
    LaunchMode mode;
    RarePath rare_path;
    uint64_t seed;        /* of the poison, and of the emulator's schedule */
    uint64_t longest_run; /* as in a Case */
    bool zeroes_scratch;  /* likewise */
    Fixture *fixture;     /* it has a workspace already */
    Engines *engines;
    Call call; /* to be released once the round has been set up, even if that failed */
    CheckSummary summary;
} Round;

static inline uint64_t round_longest_run(const Round *round) {
    return round->longest_run != 0 ? round->longest_run : problem_longest_run(&round->plan.problem);
}

/* How the results of a plan are checked. */
static inline CheckRequest check_request_for(const Plan *plan, const DataSpec *data_spec) {
    return (CheckRequest){&plan->problem,
                          data_spec,
                          geometry_fit(&plan->geometry, plan->problem.n),
                          problem_longest_run(&plan->problem),
                          ENGINES[plan->engine]->multiplies_in_results,
                          plan_is_of_file(plan),
                          plan_is_of_file(plan) && data_spec->values == VALUES_TENTHS};
}

/* A file is promised scratch that is aligned as cudaMalloc's is. CUB is not. */
static inline uint32_t scratch_offset(const Plan *plan) {
    return plan_is_of_file(plan) ? 0 : 1;
}

/* It is no guard's byte, nor 0 or -1. */
static inline uint8_t scratch_poison(uint64_t random) {
    return (uint8_t)(0x65 + random % 0x80);
}

/* Lays the arrays out, binds the call to them, fills the inputs and poisons the outputs. */
bool round_set_up(Round *round, Error *error);

/* Binds the call anew, to other arrays. */
bool round_bind(Round *round, const Buffers *buffers, Error *error);

/* Fills the inputs and poisons the outputs, as round_set_up does. */
bool round_fill(Round *round, Error *error);

/* Scratch that an engine asked for may hold anything, so every launch finds new rubbish in it. What the launch before
 * left there would be the right values, and would hide a read that comes too early. */
bool round_poison_scratch(const Round *round, uint64_t launch, Error *error);
uint8_t round_scratch_poison(const Round *round, uint64_t launch); /* the byte that it writes */

/* Waits for what was queued, and checks it. */
bool round_check(Round *round, Error *error);

#endif

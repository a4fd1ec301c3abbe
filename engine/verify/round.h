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
    Fixture *fixture;     /* it has a workspace already */
    Engines *engines;
    Call call; /* to be released once the round has been set up, even if that failed */
    CheckSummary summary;
} Round;

static inline uint64_t round_longest_run(const Round *round) {
    return round->longest_run != 0 ? round->longest_run : problem_longest_run(&round->plan.problem);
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

/* Waits for what was queued, and checks it. */
bool round_check(Round *round, Error *error);

#endif

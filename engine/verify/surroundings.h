/* Runs a call on a GPU in the ways that a caller may, and a plain test does not. They serve every engine alike. */
#ifndef ENGINE_VERIFY_SURROUNDINGS_H
#define ENGINE_VERIFY_SURROUNDINGS_H

#include "engine/verify/round.h"

typedef enum {
    AMID_NOTHING,
    AMID_UNMAPPED_AFTER,  /* every array ends where mapped memory does */
    AMID_UNMAPPED_BEFORE, /* every array begins there */
    AMID_LATE_INPUT,      /* the input is written by earlier work on the call's stream, which is slow */
    AMID_USED_SCRATCH,    /* the scratch is as a call on other input left it */
    AMID_FEW_SMS,         /* the stream has only a few SMs */
    AMID_OTHER_THREAD,    /* another host thread makes the same call for a smaller input meanwhile */
    AMID_RACE             /* thousands of launches on two inputs in turn, half of them beside a stream of copies */
} Surroundings;

/* What the other thread's calls take, in AMID_OTHER_THREAD. */
static inline uint64_t other_threads_size(const Plan *plan) {
    return stated_size(&plan->stated, plan->geometry.tile_items + 1);
}

/* Launches a round that has been set up, and checks it. If this GPU or driver cannot offer the surroundings, that is no
 * failure, and `missed` says why. If it has a message but no kind, the round was made, only with fewer launches. */
bool surroundings_run(Surroundings surroundings, Round *round, Error *missed, Error *error);

#endif

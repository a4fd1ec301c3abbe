/* What the tests of a card's parts share in the worker: its free memory, cut into a place for each SM, and launches
 * apart. A round deals the places out afresh, launches a few times, and is then tallied. */
#ifndef ENGINE_JOBS_PARTS_RIG_H
#define ENGINE_JOBS_PARTS_RIG_H

#include "engine/jobs/parts/parts.h"
#include "engine/worker/worker.h"

enum { NO_SM = SS_MOST_SMS };

/* It starts as {0}, and lasts as long as its worker. */
typedef struct {
    Worker *worker;
    FreeMemory memory;
    uint64_t place_bytes;
    uint64_t apart;    /* an SsApart on the GPU */
    Region workspaces; /* one for each place */
    SmSet found;
    uint32_t count; /* of those SMs, and so of the places */

    const PartTest *test;
    Call words, call;
    Random random;
    List wrong;   /* of WrongTry */
    SmSet paired; /* they were wrong twice with one and the same other SM, so either may be at fault */
    PartResult *result;

    SsOrders orders;
    uint32_t sm_at[SS_MOST_SMS]; /* by place; NO_SM too if its SM missed a launch of this round */
    SsSighting seen[SS_MOST_SMS][SS_VIEWS];
} Rig;

/* The rig is to be ended, even on failure. */
bool rig_begin(Rig *rig, Worker *worker, const PartTest *test, size_t number, PartResult *result, Error *error);
void rig_end(Rig *rig);
void rig_free(Rig *rig);

static inline uint64_t rig_place(const Rig *rig, uint32_t place) {
    return rig->memory.address + place * rig->place_bytes;
}

/* Binds `call` to the plan for each place. Arrays that `moves` marks are offsets into the place. */
bool rig_bind(Rig *rig, const Plan *plan, const Buffers *buffers, const bool moves[MOST_ARRAYS], Error *error);
bool rig_bind_probe(Rig *rig, const Plan *plan, Call *call, Error *error);

/* Begins a round in the first `places` places. */
bool rig_deal(Rig *rig, uint32_t places, Error *error);

/* These wait for the launch. */
bool rig_launch(Rig *rig, Call *call, Error *error);
bool rig_words(Rig *rig, SsWordsJob job, Error *error);

/* Fills `seen` with the round's sightings, and clears them on the GPU. */
bool rig_look(Rig *rig, Error *error);

/* Counts a try at each place, and keeps those that `seen` shows to be wrong. */
bool rig_tally(Rig *rig, uint32_t item_bytes, Error *error);

/* Tells the parent of the first wrong try at once, since the further ones take time that it may not get. */
void rig_report(Rig *rig);

/* Turns the wrong tries into the result's blame and its evidence. */
void rig_judge(Rig *rig);

/* The tests. A wrong result is in the rig's tries, and no failure. */
bool test_memory(Rig *rig, Error *error);
bool test_arithmetic(Rig *rig, Error *error);
bool test_ordering(Rig *rig, Error *error);

#endif

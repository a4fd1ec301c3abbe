/* One problem's contestants: each is checked at the timed size, and those that are right are timed together. */
#ifndef ENGINE_JOBS_COMPARE_MATCH_H
#define ENGINE_JOBS_COMPARE_MATCH_H

#include "engine/cub/adapters.h"
#include "engine/launch/store.h"
#include "engine/timing/sampler.h"
#include "engine/verify/outcome.h"
#include "engine/verify/rig.h"

enum { MATCH_COPIES = 2, MATCH_MOST_CONTESTANTS = SAMPLER_MOST_CALLS - MATCH_COPIES };

typedef struct {
    char name[64];
    uint32_t sm; /* whose policy it runs */
    bool is_cub;
    Plan plan;         /* ours */
    RivalSpec rival;   /* CUB's */
    Outcome ruled_out; /* STATUS_PASS while it may still run */
} Contestant;

/* The first contestant is the one that the others are set against. */
typedef struct {
    Problem problem;
    Recipe recipe;
    uint32_t sm;        /* whose policies run, where a side does not say otherwise */
    Algorithm selected; /* by the default layers, or --profile */
    uint32_t offset;    /* of every array, in items past an aligned address */
    uint32_t count;
    Contestant contestants[MATCH_MOST_CONTESTANTS];
} Match;

typedef struct {
    Outcome checks[MATCH_MOST_CONTESTANTS];
    Statistics times[MATCH_MOST_CONTESTANTS];
    Statistics copy;        /* the faster of the driver's and a plain kernel's */
    uint64_t traffic_bytes; /* which the copy moves too */
    double clock_mhz;
    uint32_t throttled, late;
    uint32_t cccl_version; /* 0 if none was used */
} MatchResult;

/* What a match needs, and how it keeps its owner informed. */
typedef struct {
    Rig *rig;
    Store *store;
    Rivals *rivals;
    Sampler *sampler;
    SamplingGoal goal;
    /* Called before the GPU runs one contestant, and with `count` before it runs them all. */
    void (*running)(void *context, uint32_t contestant);
    void *context;
} Arena;

Placement match_placement(const Match *match);
bool match_expect(const Match *match, Store *store, Rivals *rivals, size_t task, Error *error);

/* A contestant that is wrong or cannot run is no failure. A fault, a hang or trouble with CUPTI is. */
bool match_run(const Match *match, const Arena *arena, MatchResult *result, Error *error);

#endif

/* One problem's contestants: each is checked at the timed size, and those that are right are timed together. */
#ifndef ENGINE_JOBS_COMPARE_MATCH_H
#define ENGINE_JOBS_COMPARE_MATCH_H

#include "engine/engines/engine.h"
#include "engine/request/request.h"
#include "engine/timing/sampler.h"
#include "engine/verify/fixture.h"
#include "engine/verify/outcome.h"

enum { MATCH_COPIES = 3, MATCH_MOST_CONTESTANTS = SAMPLER_MOST_CALLS - MATCH_COPIES };

typedef struct {
    char name[64];
    uint32_t sm; /* whose policy it runs */
    Plan plan;
    Outcome ruled_out; /* STATUS_PASS while it may still run */
} Contestant;

/* The first contestant is the one that the others are set against. */
typedef struct {
    Problem problem;
    DataSpec data_spec;
    uint32_t sm;        /* whose policies run, where a side does not say otherwise */
    Algorithm selected; /* by the default layers, or --profile */
    uint32_t offset;    /* of every array, in items past an aligned address */
    CacheState cache;
    uint32_t count;
    Contestant contestants[MATCH_MOST_CONTESTANTS];
} Match;

typedef struct {
    Outcome checks[MATCH_MOST_CONTESTANTS];
    Statistics times[MATCH_MOST_CONTESTANTS];
    Statistics copy;        /* the faster of the driver's and a plain kernel's */
    uint64_t selected;      /* the length of a compacted list */
    uint64_t traffic_bytes; /* which the copy moves too */
    double clock_mhz;
    uint32_t throttled, late;
    Disturbance disturbance;
    Description descriptions[MATCH_MOST_CONTESTANTS];
} MatchResult;

#define MATCH_NO_SAMPLES "every sample was throttled or late"

/* What to report if its match never ran. A fault or a hang from an earlier try is kept. */
static inline Outcome contestant_skipped(const Contestant *contestant, const char *reason) {
    return status_is_bad(contestant->ruled_out.status) ? contestant->ruled_out : outcome_skip(reason);
}

static inline Placement match_placement(const Match *match) {
    Placement placement = {.copy_room = true};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        placement.offsets[id] = primitive_array(match->problem.primitive, id)->extent != EXTENT_ONE ? match->offset : 0;
    }
    return placement;
}

/* So that the match can run again: without the contestant that broke a worker, or without all of them if there is no
 * telling which. False if none was left to rule out. */
static inline bool match_rule_out(Match *match, uint32_t blamed, const Error *error) {
    bool anyone = false;
    for (uint32_t i = 0; i < match->count; ++i) {
        Outcome *const ruled_out = &match->contestants[i].ruled_out;
        if (ruled_out->status == STATUS_PASS && (i == blamed || blamed >= match->count)) {
            *ruled_out = outcome_of(error);
            anyone = true;
        }
    }
    return anyone;
}

#endif

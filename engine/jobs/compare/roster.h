/* The contestants that a request names, before they meet a problem. */
#ifndef ENGINE_JOBS_COMPARE_ROSTER_H
#define ENGINE_JOBS_COMPARE_ROSTER_H

#include "engine/jobs/compare/match.h"

extern const Names CONTESTANT_NAMES;

typedef struct {
    const char *name; /* NULL where the policy is given outright */
    EngineId engine;
    Force force;
    bool by_rule;
    const char *policy;
    Side side;
} ContestantSpec;

typedef struct {
    const Request *request;
    Layers layers[SIDE_COUNT][ENGINE_COUNT];
    ContestantSpec specs[MATCH_MOST_CONTESTANTS]; /* the reference first */
    uint32_t count;
    Error *error;
} Roster;

/* Refuses a profile or a tree that no contestant would use. The roster is to be freed, even on failure. */
bool roster_make(Roster *roster, const Request *request, Error *error);
void roster_free(Roster *roster);

/* Names a contestant that has its plan. */
void roster_name(const ContestantSpec *spec, const SideRequest *side, Contestant *contestant);

#endif

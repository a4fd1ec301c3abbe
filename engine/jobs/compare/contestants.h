/* The contestants that a request names, before they meet a problem. */
#ifndef ENGINE_JOBS_COMPARE_CONTESTANTS_H
#define ENGINE_JOBS_COMPARE_CONTESTANTS_H

#include "engine/jobs/compare/match.h"

const Names *contestant_names(void);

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
} Contestants;

/* Refuses a profile or a source that no contestant would use. They are to be freed, even on failure. */
bool contestants_make(Contestants *contestants, const Request *request, Error *error);
void contestants_free(Contestants *contestants);

/* Names a contestant that has its plan. */
void contestants_name(const ContestantSpec *spec, const Subject *side, Contestant *contestant);

#endif

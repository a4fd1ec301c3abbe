/* What a search needs from a device. An error that is not named below ends it. */
#ifndef TUNING_BENCH_H
#define TUNING_BENCH_H

#include "tuning/search/study.h"

typedef enum {
    EFFORT_GLANCE, /* enough to rank roughly */
    EFFORT_CLOSE,
    EFFORT_VERDICT /* enough for a confidence interval as narrow as the threshold needs */
} Effort;

/* One call to time. */
typedef struct {
    uint64_t n;
    uint32_t offset;  /* of its arrays, in items past an aligned address; with `n`, at most the largest size */
    uint32_t density; /* its place among the study's */
} SampleCall;

typedef struct {
    void *context;
    /* Starts compiling these, in order, and forgets all others. Only they may be run. */
    bool (*prepare)(void *context, const Candidate *const *candidates, uint32_t count, Error *error);
    /* Runs it once, alone. An ERROR_INPUT or ERROR_TOO_LARGE says that it spills, or cannot be compiled or launched,
     * and has not run. */
    bool (*try_out)(void *context, const Candidate *candidate, bool may_spill, Error *error);
    /* At most STUDY_BATCH, interleaved. A time that could not be taken is infinite. */
    bool (*time)(void *context, const Candidate *const *candidates, uint32_t count, SampleCall call, Effort effort,
                 Timing *timings, Error *error);
    /* Starts compiling the further kernels that checks of these will want, and forgets those of all others. */
    bool (*prepare_checks)(void *context, const Candidate *const *candidates, uint32_t count, Error *error);
    /* Checks its results at n items, and with `edges` in the verifier's quick cases too. ERROR_WRONG if they are. */
    bool (*check)(void *context, const Candidate *candidate, uint64_t n, bool edges, Error *error);
    double (*seconds)(void *context);
    /* The study has advanced, and is in a state to resume from. */
    void (*report)(void *context, const Study *study);
} Bench;

#endif

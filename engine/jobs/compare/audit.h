/* Makes sure that a file's kernels do the whole job in every call that is timed. Before each, the outputs and the
 * scratch are poisoned and the input is one of two that differ in a few items. After each, the GPU compares the output
 * with that of an earlier call on the same input, and in the end the host checks those two. */
#ifndef ENGINE_JOBS_COMPARE_AUDIT_H
#define ENGINE_JOBS_COMPARE_AUDIT_H

#include "engine/timing/sampler.h"
#include "engine/verify/round.h"

enum { AUDIT_ITEMS = 64, AUDIT_INPUTS = 2 };

/* It starts as {fixture, plan, call, data_spec}. The fixture holds that data, and the call has passed its check. */
typedef struct {
    Fixture *fixture;
    const Plan *plan;
    const Call *call;
    DataSpec data_spec;
    uint64_t first; /* of the items that differ */
    uint32_t count;
    Item items[AUDIT_INPUTS][MOST_ARRAYS][AUDIT_ITEMS]; /* packed */
    Region memory;                                      /* those, a tally, and an output for each input */
    Random random;
    uint32_t input; /* of the call that was queued last */
    bool is_kept[AUDIT_INPUTS];
    bool is_blind; /* once judged: both inputs have one result, so a call that reused it would have passed */
} Audit;

/* Gives the call its `before` and `after`. Audits of one fixture may take turns. */
bool audit_begin(Audit *audit, TimedCall *call, Error *error);

/* Fails with an ERROR_WRONG if any call was wrong. It leaves the fixture with its own data. */
bool audit_judge(Audit *audit, Error *error);

/* Harmless on one that has not begun. */
void audit_free(Audit *audit);

#endif

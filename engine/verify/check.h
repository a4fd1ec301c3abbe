/* Checks what a launch left in a fixture against the reference, a block at a time on all cores. */
#ifndef ENGINE_CHECK_H
#define ENGINE_CHECK_H

#include "engine/verify/fixture.h"
#include "engine/verify/mismatch.h"

typedef struct {
    const Problem *problem;
    const DataSpec *data_spec;
    Geometry geometry;    /* of the launch, for placing a bad item; it has no tile where the engine does not tell */
    uint64_t longest_run; /* a longer one must make the run count -1 */
    bool multiplies_in_results; /* as the engine's row says */
    bool any_zero;              /* a result or a run's key may be a zero of either sign */
    bool may_add_in_order;      /* so a run of equal floats may round one way throughout */
} CheckRequest;

typedef struct {
    uint64_t selected; /* the length of a compacted list */
    Neighbours around; /* a wrong item */
    uint64_t digest;   /* of the joined values, for deterministic problems */
    uint64_t used_bytes[MOST_ARRAYS];
} CheckSummary;

enum { UNUSED_BYTES_CHECKED = 1 << 20 }; /* of the room after a compacted list */

/* Before a launch: folds the data by the user's operator, if there is one, so that its crash or hang is reported with
 * its line and not as the kernel's. Sizes above 2^24 are left out, since it doubles the host's work. */
bool check_rehearse(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, Error *error);

/* A wrong output, a changed input or a touched guard is an ERROR_WRONG. */
bool check_fixture(Fixture *fixture, const CheckRequest *request, CheckSummary *summary, Error *error);

/* The part of that which looks at the guards around the workspace. It is for a fixture that has had a whole check. */
bool check_workspace(Fixture *fixture, Error *error);

#endif

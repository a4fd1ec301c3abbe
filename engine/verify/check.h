/* Checks what a launch left in a rig against the reference, a block at a time on all cores. */
#ifndef ENGINE_CHECK_H
#define ENGINE_CHECK_H

#include "engine/verify/mismatch.h"
#include "engine/verify/rig.h"

typedef struct {
    const Problem *problem;
    const Recipe *recipe;
    const Geometry *geometry;   /* for placing a bad item; NULL where the engine does not tell */
    uint64_t longest_run;       /* a longer one must make the run count -1 */
    bool multiplies_in_results; /* as the engine's row says */
} CheckRequest;

typedef struct {
    uint64_t selected; /* the length of a compacted list */
    Neighbours around; /* a wrong item */
    uint64_t digest;   /* of the joined values, for deterministic problems */
} CheckSummary;

/* Before a launch: folds the data by the user's operator, if there is one, so that its crash or hang is reported with
 * its line and not as the kernel's. Sizes above 2^24 are left out, since it doubles the host's work. */
bool check_rehearse(Rig *rig, const Problem *problem, const Recipe *recipe, Error *error);

/* A wrong output, a changed input or a touched guard is an ERROR_WRONG. */
bool check_rig(Rig *rig, const CheckRequest *request, CheckSummary *summary, Error *error);

/* The part of that which looks at the guards around the workspace. It is for a rig that has had a whole check. */
bool check_workspace(Rig *rig, Error *error);

#endif

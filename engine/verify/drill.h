/* Sends a launch down one of the protocol's rare paths, and reads the proof that it went there.
 * kernels/pipelines/drill.h is the kernels' side. */
#ifndef ENGINE_DRILL_H
#define ENGINE_DRILL_H

#include "engine/launch/launch.h"

typedef enum {
    DRILL_NONE,
    DRILL_LONG_WALK,    /* no tile shares the prefix that it works out, and an early one is late */
    DRILL_DEEPEST_WALK, /* deterministic lookback: the only prefix is as far back as a tile can look */
    DRILL_LATE,         /* one tile starts only after the others have stalled */
    DRILL_FULL_RING,    /* lookahead: the same, with enough tiles to fill every stage meanwhile */
    DRILL_RESIDENT      /* as DRILL_LATE, in a grid that must be resident */
} Drill;

void drill_apply(Drill drill, Launch *launch);

/* After the launch, which was number `epoch` on its workspace. If it missed its path, `*missed` is set to say so. */
bool drill_check(Drill drill, Device *device, const Plan *plan, const Launch *launch, uint32_t epoch,
                 const char **missed, Error *error);

#endif

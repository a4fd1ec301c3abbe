/* Sends a launch down one of the protocol's rare paths, and reads the proof that it went there.
 * kernels/pipelines/rare_path.h is the kernels' side. */
#ifndef ENGINE_VERIFY_RARE_PATH_H
#define ENGINE_VERIFY_RARE_PATH_H

#include "engine/launch/launch.h"

typedef enum {
    RARE_PATH_NONE,
    RARE_PATH_LONG_WALK,    /* no tile shares the prefix that it works out, and an early one is late */
    RARE_PATH_DEEPEST_WALK, /* deterministic lookback: the only prefix is as far back as a tile can look */
    RARE_PATH_LATE,         /* one tile starts only after the others have stalled */
    RARE_PATH_FULL_RING,    /* lookahead: the same, with enough tiles to fill every stage meanwhile */
    RARE_PATH_RESIDENT,     /* as RARE_PATH_LATE, in a grid that must be resident */
    RARE_PATH_HIGH_WORDS    /* lookback: counts past 2^32, which high_words.h forges and checks */
} RarePath;

void rare_path_force(RarePath rare_path, Launch *launch);

/* After the launch, which was number `epoch` on its workspace. If it missed its path, `*missed` is set to say so. */
bool rare_path_check(RarePath rare_path, Device *device, const Plan *plan, const Launch *launch, uint32_t epoch,
                     const char **missed, Error *error);

#endif

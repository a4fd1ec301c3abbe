/* A copy on the GPU of a rig's arrays after a launch that passed its check. A later launch that leaves the same bytes
 * is right too, and the GPU tells that far sooner than the host's reference does. */
#ifndef ENGINE_JOBS_COMPARE_TWIN_H
#define ENGINE_JOBS_COMPARE_TWIN_H

#include "engine/verify/rig.h"

/* It starts as zeros, and serves one placement of the rig. */
typedef struct {
    Region memory;
    bool is_held;
} Twin;

/* Where the GPU has no room for it, nothing is held, and that is no failure. */
bool twin_take(Twin *twin, const Rig *rig, Error *error);

/* Whether the rig's inputs, outputs and their guards are those that are held. It uses the copy up. */
bool twin_compare(Twin *twin, const Rig *rig, bool *same, Error *error);

void twin_free(Twin *twin, Device *device);

#endif

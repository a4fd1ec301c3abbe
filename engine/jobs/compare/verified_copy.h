/* A copy on the GPU of a fixture's arrays after a launch that passed its check. A later launch that leaves the same
 * bytes is right too, and the GPU tells that far sooner than the host's reference does. */
#ifndef ENGINE_JOBS_COMPARE_VERIFIED_COPY_H
#define ENGINE_JOBS_COMPARE_VERIFIED_COPY_H

#include "engine/verify/fixture.h"

/* It starts as zeros, and serves one placement of the fixture. */
typedef struct {
    Region memory;
    bool is_held;
} VerifiedCopy;

/* Where the GPU has no room for it, nothing is held, and that is no failure. */
bool verified_copy_take(VerifiedCopy *verified, const Fixture *fixture, Error *error);

/* Whether the fixture's inputs, outputs and their guards are those that are held. It uses the copy up. */
bool verified_copy_compare(VerifiedCopy *verified, const Fixture *fixture, bool *same, Error *error);

void verified_copy_free(VerifiedCopy *verified, Device *device);

#endif

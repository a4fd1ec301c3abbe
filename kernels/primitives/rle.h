/* Run-length encode: each head's key, and the distance to the next head. */
#ifndef SS_RLE_H
#define SS_RLE_H

#include "common/lengths.h"

/* The listing's first head ends the run before it. */
SS_FN Carry listing_emit(const SsParams *params, Chunk chunk, const Listing *listing, Carry before, uint32_t epoch) {
    listing_write(listing);
    const uint64_t first_head = chunk.first + listing_position(listing, listing->first);
    const uint64_t last_head = chunk.first + listing_position(listing, listing->end - 1);
    if (lane_index() == 0 && before.runs > 0) {
        write_long_run(params, before.runs - 1, first_head - before.last_head, epoch);
    }
    return carry_of(before.runs + (listing->end - listing->first), last_head);
}

SS_FN void list_finish(const SsParams *params, Chunk chunk, Staged staged, Carry whole, uint32_t epoch) {
    (void)chunk, (void)staged;
    write_long_run(params, whole.runs - 1, params->n - whole.last_head, epoch);
    write_run_count(params, whole.runs, epoch);
}

#endif

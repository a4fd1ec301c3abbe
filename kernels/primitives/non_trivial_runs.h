/* Non-trivial runs. Its heads are turns (common/keys.h), and so come in pairs: turn 2k is one item after the start of
 * run k, and turn 2k + 1 is just past its end. A run that ends the input has only the first. */
#ifndef SS_NON_TRIVIAL_RUNS_H
#define SS_NON_TRIVIAL_RUNS_H

#include "common/lengths.h"

/* A lane takes a pair. A listing may begin with the second half of one, and end with the first half of another. */
SS_FN Carry listing_emit(const SsParams *params, Chunk chunk, const Listing *listing, Carry before, uint32_t epoch) {
    const uint32_t unfinished = (uint32_t)before.runs % 2;
    if (lane_index() == 0 && unfinished != 0) {
        const uint64_t end = chunk.first + listing_position(listing, listing->first);
        write_long_run(params, before.runs / 2, end - before.last_head + 1, epoch);
    }
    uint64_t run = (before.runs + 1) / 2 + lane_index();
    SS_NO_UNROLL
    for (uint32_t slot = listing->first + unfinished + 2 * lane_index(); slot < listing->end;
         slot += 2 * SS_LANES, run += SS_LANES) {
        const uint32_t second = listing_position(listing, slot);
        const uint32_t end = listing_position(listing, ss_min(slot + 1, listing->end - 1));
        const uint64_t offset = chunk.first + second - 1;
        write_length_if(true, params->items_out + run * SS_TOTAL_BYTES, offset);
        write_length_if(slot + 1 < listing->end, params->totals_out + run * SS_TOTAL_BYTES, end - second + 1);
        if (offset > params->longest_run) {
            report_overflow(params, epoch);
        }
    }
    return carry_of(before.runs + (listing->end - listing->first),
                    chunk.first + listing_position(listing, listing->end - 1));
}

SS_FN void list_finish(const SsParams *params, Chunk chunk, Staged staged, Carry whole, uint32_t epoch) {
    (void)chunk, (void)staged;
    if (whole.runs % 2 != 0) {
        write_long_run(params, whole.runs / 2, params->n - whole.last_head + 1, epoch);
    }
    write_run_count(params, (whole.runs + 1) / 2, epoch);
}

#endif

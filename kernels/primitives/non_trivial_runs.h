/* Non-trivial runs. Its heads are turns (common/keys.h), and so come in pairs: turn 2k is one item after the start of
 * run k, and turn 2k + 1 is just past its end. A run that ends the input has only the first. */
#ifndef SS_NON_TRIVIAL_RUNS_H
#define SS_NON_TRIVIAL_RUNS_H

#include "common/lengths.h"

enum { SS_PAIRS_AT_ONCE = 2 };

/* A lane takes a pair, such that a warp's stores fill whole sectors. A listing may begin with the second half of a
 * pair, and end with the first half of another. */
SS_FN Carry listing_emit(const SsParams *params, Chunk chunk, const Listing *listing, Carry before, uint32_t epoch) {
    const uint32_t unfinished = (uint32_t)before.runs % 2;
    const uint32_t turns = listing->end - listing->first - unfinished;
    const uint64_t first_run = (before.runs + 1) / 2;
    const uint32_t gaps = (uint32_t)(output_address(params, 0) / SS_TOTAL_BYTES + first_run) % SS_LANES;
    uint64_t offset_at = output_address(params, 0) + (first_run - gaps + lane_index()) * SS_TOTAL_BYTES;
    uint64_t length_at = output_address(params, 1) + (first_run - gaps + lane_index()) * SS_TOTAL_BYTES;
    SS_NO_UNROLL
    for (uint32_t base = 0; base < turns + 2 * gaps; base += SS_PAIRS_AT_ONCE * 2 * SS_LANES) {
        SS_UNROLL
        for (uint32_t i = 0; i < SS_PAIRS_AT_ONCE; ++i) {
            const uint32_t turn = base + 2 * (i * SS_LANES + lane_index() - gaps);
            const bool starts = turn < turns;
            const bool ends = turn + 1 < turns;
            const uint32_t second = starts ? listing_position(listing, listing->first + unfinished + turn) : 0;
            const uint32_t end = ends ? listing_position(listing, listing->first + unfinished + turn + 1) : 0;
            write_length_if(starts, offset_at, chunk.first + second - 1);
            write_length_if(ends, length_at, end - second + 1);
            offset_at += (uint64_t)SS_LANES * SS_TOTAL_BYTES;
            length_at += (uint64_t)SS_LANES * SS_TOTAL_BYTES;
        }
    }
    if (lane_index() == 0 && unfinished != 0) {
        const uint64_t end = chunk.first + listing_position(listing, listing->first);
        write_long_run(params, before.runs / 2, end - before.last_head + 1, epoch);
    }
    if (chunk.first + SS_WARP_ITEMS > params->longest_run && turns > 0 && lane_index() == 0 &&
        chunk.first + listing_position(listing, listing->end - 2 + turns % 2) - 1 > params->longest_run) {
        report_overflow(params, epoch); /* the last offset is the largest */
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

/* The hooks of a traced build (trace.h) that know the ring. */
#ifndef SS_LOOKAHEAD_TRACE_H
#define SS_LOOKAHEAD_TRACE_H

#include "pipelines/ring.h"
#include "pipelines/trace.h"

/* For the producer. `begun` is when the stage was free, before its tile had a number. */
SS_FN void trace_ticketed(const SsParams *params, uint32_t tile, uint32_t begun) {
    trace_mark(params, true, tile, SS_MARK_TICKETED);
    trace_put(params, true, tile, SS_MARK_BEGUN, begun);
    trace_put(params, true, tile, SS_TRACE_OWNER, block_index() + 1);
}

/* Nobody watches a load land while the reduce warps are busy. So on taking up a tile they note how many of the stages
 * behind it have landed, which dates those to within one tile's time. */
SS_FN void trace_landed_behind(const SsParams *params, Ring ring, uint32_t warp, uint32_t tile) {
    if (SS_TRACING && warp == 0) {
        trace_mark(params, true, tile, SS_MARK_LOADED);
        const uint32_t ring_bytes = SS_STAGES * ring_layout().stage_bytes;
        const uint32_t at = ring.stage + ss_min(lane_index() + 1, SS_STAGES - 1) * ring_layout().stage_bytes;
        const Ring behind = {at % ring_bytes, ring.parity ^ at / ring_bytes};
        const bool landed =
            lane_index() + 1 < SS_STAGES && mbarrier_peek(ring_barrier(behind, SS_WAIT_LOADED), behind.parity);
        const uint32_t all = warp_ballot(landed);
        trace_put(params, true, tile, SS_MARK_LANDED, count_bits(all & ~(all + 1)));
    }
}

/* For the lookahead warp, which counts its own reads. */
typedef struct {
    uint32_t polls, misses, missed;
} FoldTally;

SS_FN void trace_poll(FoldTally *tally) {
    ++tally->polls;
}

SS_FN void trace_miss(FoldTally *tally) {
    ++tally->misses;
    tally->missed = trace_now();
}

SS_FN void trace_folded(const SsParams *params, uint32_t tile, FoldTally tally) {
    trace_mark(params, true, tile, SS_MARK_FOLDED);
    trace_put(params, true, tile, SS_MARK_MISSED, tally.missed);
    trace_put(params, true, tile, SS_TRACE_WINDOWS, tally.polls - tally.misses);
    trace_put(params, true, tile, SS_TRACE_POLLS, tally.polls);
}

#endif

/* The hooks of a traced build, for `scanscope why`. Without SS_TRACED each compiles to nothing.
 * They keep nothing in registers: lookback would lose blocks on each SM, and so no longer be the kernel in question. */
#ifndef SS_TRACE_H
#define SS_TRACE_H

#include "intrinsics/intrinsics.h"
#include "trace_abi.h"

#ifdef SS_TRACED
#define SS_TRACING 1
#else
#define SS_TRACING 0
#endif

SS_FN uint32_t trace_now(void) {
    return SS_TRACING ? sm_cycles() : 0;
}

SS_FN uint64_t trace_record(const SsParams *params, uint32_t record) {
    return params->workspace + ss_trace_offset(params->tiles, SS_STATE_BYTES) +
           (uint64_t)record * 4 * SS_TRACE_TILE_WORDS;
}

/* For a role's first warp, which says so with `first`. */
SS_FN void trace_put(const SsParams *params, bool first, uint32_t record, uint32_t word, uint32_t value) {
    if (SS_TRACING) {
        workspace_write_if(first && lane_index() == 0, trace_record(params, record) + 4 * word, value);
    }
}

SS_FN void trace_mark(const SsParams *params, bool first, uint32_t record, SsMark mark) {
    trace_put(params, first, record, mark, trace_now());
}

/* For the whole block, as it starts. Its last warp has time to spare then. */
SS_FN void trace_block(const SsParams *params, uint32_t threads) {
    if (SS_TRACING && thread_index() == threads - 1) {
        const uint64_t record = trace_record(params, params->tiles) + block_index() * 4 * SS_TRACE_BLOCK_WORDS;
        const uint32_t ns = device_ns();
        workspace_write_if(true, record + 4 * SS_TRACE_CYCLES, sm_cycles());
        workspace_write_if(true, record + 4 * SS_TRACE_NS, ns);
        workspace_write_if(true, record + 4 * SS_TRACE_SM, sm_index());
    }
}

/* ---- Lookback. Its first thread counts in shared memory, behind the ticket. ---- */

SS_FN uint32_t *trace_tally(uint32_t word) {
    return (uint32_t *)shared_at(8 + 4 * (word - SS_TRACE_WINDOWS));
}

SS_FN void trace_block_mark(const SsParams *params, SsMark mark) {
    trace_mark(params, thread_index() == 0, block_index(), mark);
}

SS_FN void trace_block_begun(const SsParams *params, uint32_t threads) {
    trace_block_mark(params, SS_MARK_BEGUN);
    trace_block(params, threads);
    if (SS_TRACING && thread_index() == 0) {
        *trace_tally(SS_TRACE_WINDOWS) = 0;
        *trace_tally(SS_TRACE_POLLS) = 0;
    }
}

/* The word is stored first, so that the clock is read only once it has arrived. */
SS_FN void trace_block_loaded(const SsParams *params, uint32_t last_word) {
    trace_put(params, thread_index() == 0, block_index(), SS_TRACE_SPARE, last_word);
    trace_block_mark(params, SS_MARK_LOADED);
}

SS_FN void trace_count(uint32_t word) {
    if (SS_TRACING && thread_index() == 0) {
        ++*trace_tally(word);
    }
}

SS_FN void trace_block_written(const SsParams *params, uint32_t tile) {
    trace_block_mark(params, SS_MARK_WRITTEN);
    if (SS_TRACING && thread_index() == 0) {
        trace_put(params, true, block_index(), SS_TRACE_OWNER, tile + 1);
        trace_put(params, true, block_index(), SS_TRACE_WINDOWS, *trace_tally(SS_TRACE_WINDOWS));
        trace_put(params, true, block_index(), SS_TRACE_POLLS, *trace_tally(SS_TRACE_POLLS));
    }
}

#endif

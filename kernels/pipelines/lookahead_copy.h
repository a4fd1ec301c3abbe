/* The `copy` knob: how lookahead fills a stage and empties it. */
#ifndef SS_LOOKAHEAD_COPY_H
#define SS_LOOKAHEAD_COPY_H

#include "common/direct.h"
#include "pipelines/ring.h"

/* Starts loading one input's tile to `home`. `passing` is a hint, as for bulk_load. */
SS_FN void warp_fill(Ring ring, const SsParams *params, Input input, Chunk tile, uint32_t home, bool passing) {
    const Span span = chunk_span(params, input, tile);
#if SS_COPY == SS_COPY_BULK
    if (lane_index() == 0 && span.end > span.begin) {
        bulk_load(home + (uint32_t)span.begin, span.origin + (uint64_t)(int64_t)span.begin,
                  (uint32_t)(span.end - span.begin), ring_barrier(ring, SS_WAIT_LOADED), passing);
    }
#else
    (void)ring, (void)passing;
    SS_UNROLL_4
    for (int32_t at = span.begin + (int32_t)lane_index() * SS_VECTOR; at < span.end; at += SS_LANES * SS_VECTOR) {
        async_load(home + (uint32_t)at, span.origin + (uint64_t)(int64_t)at);
    }
#endif
    warp_stage_edges(span, home);
}

/* Lets "loaded" complete once everything that warp_fill started has landed. */
SS_FN void warp_finish_filling(Ring ring) {
#if SS_COPY == SS_COPY_ASYNC
    async_arrive(ring_barrier(ring, SS_WAIT_LOADED));
#endif
    ring_signal(ring, SS_WAIT_LOADED);
}

/* A later lap's bulk copy overwrites the stage through another proxy, which no barrier orders after this thread's reads
 * and writes. So each output thread calls this after its last use of the stage, and before it frees it.
 * That also covers the producer's edges and the reduce warps' reads, which the thread has waited for. */
SS_FN void leave_stage(void) {
#if SS_COPY == SS_COPY_BULK
    bulk_fence();
#endif
}

#if !SS_COMPACTS
#if SS_COPY == SS_COPY_BULK
SS_FN void warp_store_in_bulk(uint64_t address, uint32_t home, uint32_t bytes) {
    leave_stage(); /* which also shows the results to the bulk store */
    warp_sync();
    if (lane_index() == 0) {
        bulk_store(address, home, bytes);
        bulk_store_wait();
    }
}

/* Whether a tile's results are shifted in registers, to leave by a bulk store although the output is not aligned. */
SS_FN bool empties_shifted(const SsParams *params, uint32_t tile) {
    return SS_THREAD_RESULT_BYTES % SS_VECTOR == 0 && SS_RESULT_ALIGN < SS_VECTOR &&
           output_address(params, 0) % SS_VECTOR != 0 && tile + 1 < params->tiles;
}

/* The first vector of `home` is skipped. The previous warp's last values may lie there, and the rest then agree with
 * the output modulo SS_LINE, if the input does. */
SS_FN void warp_empty_shifted(const SsParams *params, Chunk chunk, uint32_t home, const uint32_t *scanned) {
    const uint64_t address = output_address(params, 0) + chunk.first * SS_RESULT_BYTES;
    uint32_t shifted[SS_RESULT_WORDS];
    const uint32_t bytes = warp_align_results(shifted, scanned, address);
    warp_sync();
    SS_UNROLL
    for (uint32_t at = 0; at + SS_VECTOR <= SS_THREAD_RESULT_BYTES; at += SS_VECTOR) {
        if (at < bytes) {
            shared_write(home + SS_VECTOR + lane_index() * SS_THREAD_RESULT_BYTES + at, shifted + at / 4, SS_VECTOR);
        }
    }
    warp_store_in_bulk(address - address % SS_VECTOR + SS_VECTOR, home + SS_VECTOR,
                       SS_LANES * SS_THREAD_RESULT_BYTES - SS_VECTOR);
}
#else
#define empties_shifted(...) false
#define warp_empty_shifted(...)
#endif

/* Writes out the warp's results from `home`, and leaves the stage. */
SS_FN void warp_empty(const SsParams *params, Chunk chunk, uint32_t home) {
    const uint64_t address = output_address(params, 0) + chunk.first * SS_RESULT_BYTES;
    const uint32_t bytes = chunk.valid * SS_RESULT_BYTES;
#if SS_COPY == SS_COPY_BULK
    if (bytes > 0 && (address | bytes) % SS_VECTOR == 0) {
        warp_store_in_bulk(address, home, bytes);
        return;
    }
#endif
    warp_sync();
    warp_drain(address, home, bytes);
    leave_stage();
}
#endif

#endif

/* No policy can know how much of a tile a compacted list keeps, yet the best way to load depends on it. So the producer
 * goes by the runs of the tile that last left the stage. The figures are for 1-byte keys with lengths on an H100, as a
 * share of a copy's bandwidth.
 */
#ifndef SS_LOOKAHEAD_PACE_H
#define SS_LOOKAHEAD_PACE_H

#include "pipelines/ring.h"

#if !SS_COMPACTS || SS_LISTS_THE_REST

#define SS_PACED 0

SS_FN void pace_init(void) {}

SS_FN void pace_note(Ring ring, Carry aggregate) {
    (void)ring, (void)aggregate;
}

SS_FN bool pace_next_load(Ring ring, const SsParams *params) {
    (void)ring, (void)params;
    return false;
}

#else

#define SS_PACED 1

enum {
    SS_SPARSE_TILE_RUNS = SS_TILE_ITEMS / 64,
    SS_DENSE_TILE_RUNS = SS_TILE_ITEMS / 2,
    SS_DENSE_RING_BYTES = 96 * 1024,
    SS_LEAST_DENSE_STAGES = 3
};

/* For the whole block, before ring_init. The first lap is neither sparse nor dense. */
SS_FN void pace_init(void) {
    const uint32_t runs = SS_DENSE_TILE_RUNS;
    if (thread_index() < SS_STAGES) {
        shared_write(thread_index() * ring_layout().stage_bytes + SS_STAGE_LISTED, &runs, 4);
    }
}

/* For one thread. */
SS_FN void pace_note(Ring ring, Carry aggregate) {
    const uint32_t runs = (uint32_t)carry_listed(aggregate);
    shared_write(ring.stage + SS_STAGE_LISTED, &runs, 4);
}

/* Called once the stage is free.
 * Dense 1-byte keys write over three times what they read. Memory does better if a deep ring does not keep the writers
 * saturated, so only some stages are used: 89% against 87% for runs up to 2. Wider keys lose 10% or more by that.
 * Sparse runs write little, and do better if L2 drops the input first, which this returns: 97% against 90% for runs up
 * to 256. For runs up to 16 the same hint loses 5%. */
SS_FN bool pace_next_load(Ring ring, const SsParams *params) {
    const uint32_t depth = SS_KEY_BYTES > 1 || SS_TOTAL_BYTES == 0 || SS_VALUED
                               ? SS_STAGES
                               : ss_max(SS_DENSE_RING_BYTES / SS_TILE_ITEMS, SS_LEAST_DENSE_STAGES);
    uint32_t runs;
    shared_read(&runs, ring.stage + SS_STAGE_LISTED, 4);
    for (uint32_t stage = depth; stage < SS_STAGES && runs > SS_DENSE_TILE_RUNS; ++stage) {
        ring = ring_next(ring);
        ring_wait(ring, SS_WAIT_FREE, params); /* only for speed */
    }
    return runs < SS_SPARSE_TILE_RUNS;
}

#endif

SS_FN void pace_prefetch_input(Input input, uint32_t tile) {
    const uint32_t bytes = SS_TILE_ITEMS * input.item_bytes;
    if (bytes != 0) {
        bulk_prefetch(input.address - staging_shift(input) + (uint64_t)tile * bytes, bytes);
    }
}

/* For the producer, once a load is on its way. Where many narrow items are listed, a stage spends most of its time
 * being written out, and too few are loading. So after the first lap, the tile that is a round of tickets away starts
 * for L2. On an H200 that gives 85% against 78% for runs up to 2. Wider items lose by it. Bytes that are dealt to
 * three parts gain 2% on an H100. */
SS_FN void pace_prefetch(const SsParams *params, uint32_t tile, bool passing) {
    const bool narrow = SS_PACED ? SS_KEY_BYTES <= 2 && SS_VALUE_BYTES <= 2 : SS_DEALS && SS_VALUE_BYTES == 1;
    const uint32_t ahead = tile + block_count();
    if (narrow && SS_COPY == SS_COPY_BULK && !passing && lane_index() == 0 && ahead + 1 < params->tiles &&
        tile > SS_STAGES * block_count()) {
        pace_prefetch_input(key_input(params), ahead);
        pace_prefetch_input(value_input(params), ahead);
    }
}

#endif

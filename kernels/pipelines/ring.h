/* Lookahead's ring of stages in shared memory. A stage holds one tile, and five mbarriers mark its progress:
 *
 *   ticketed   the producer has named the tile
 *   loaded     its items have landed, and any segments are marked in its notes
 *   reduced    every reduce warp has left its total
 *   prefixed   the warps' prefixes within the tile and the tile's own prefix are there
 *   free       every output warp is done with it */
#ifndef SS_RING_H
#define SS_RING_H

#include "pipelines/workspace.h"

/* A role's place in the ring. Each role gets its own copy, which stays in registers. */
typedef struct {
    uint32_t stage;  /* the current stage's offset */
    uint32_t parity; /* of the lap */
} Ring;

SS_FN SsRingLayout ring_layout(void) {
    return ss_ring_layout(shape(), SS_STAGES);
}

SS_FN Ring ring_next(Ring ring) {
    ring.stage += ring_layout().stage_bytes;
    if (ring.stage == SS_STAGES * ring_layout().stage_bytes) {
        ring.stage = 0;
        ring.parity ^= 1;
    }
    return ring;
}

SS_FN uint32_t ring_barrier(Ring ring, SsWait event) {
    return ring.stage + 8 * (uint32_t)(event - SS_WAIT_TICKETED);
}

/* For the whole block. Lanes would set up their barriers one after another, so warps share the stages. */
SS_FN void ring_init(uint32_t warp, uint32_t warps) {
    for (uint32_t stage = warp; stage < SS_STAGES && lane_index() == 0; stage += warps) {
        const Ring ring = {stage * ring_layout().stage_bytes, 0};
        mbarrier_init(ring_barrier(ring, SS_WAIT_TICKETED), SS_LANES);
        mbarrier_init(ring_barrier(ring, SS_WAIT_LOADED),
                      ((SS_COPY == SS_COPY_ASYNC ? 2 : 1) + SS_SEGMENTED * SS_FINDERS) * SS_LANES);
        mbarrier_init(ring_barrier(ring, SS_WAIT_REDUCED), SS_WARPS * SS_LANES);
        mbarrier_init(ring_barrier(ring, SS_WAIT_PREFIXED), 2 * SS_LANES);
        mbarrier_init(ring_barrier(ring, SS_WAIT_FREE), SS_WARPS * SS_LANES);
#if SS_COPY == SS_COPY_BULK
        bulk_fence();
#endif
    }
    block_sync();
}

/* "Free" is awaited for the lap before, which on the first lap has trivially passed. */
SS_FN void ring_wait(Ring ring, SsWait event, const SsParams *params) {
    Spin spin = {0, 0};
    while (!mbarrier_test(ring_barrier(ring, event), event == SS_WAIT_FREE ? ring.parity ^ 1 : ring.parity)) {
        spin_again(&spin, params, event);
    }
}

/* Every lane arrives. One arrival for the warp is no faster, and racecheck cannot follow it to the other lanes. */
SS_FN void ring_signal(Ring ring, SsWait event) {
    mbarrier_arrive(ring_barrier(ring, event));
    warp_sync();
}

SS_FN Ticket *ring_ticket(Ring ring) {
    return (Ticket *)shared_at(ring.stage + SS_STAGE_TICKET);
}

/* An array is staged at its address modulo SS_LINE, if all its pieces agree in that. The layout then has the room. */
SS_FN uint32_t line_shift(uint64_t address, uint32_t piece_bytes) {
    return piece_bytes % SS_LINE == 0 ? (uint32_t)address & (SS_LINE - SS_VECTOR) : 0;
}

/* Where the aligned vector lands that holds the first of the tile's keys, or values. */
SS_FN uint32_t ring_keys(Ring ring, const SsParams *params) {
    return ring.stage + ring_layout().keys + line_shift(key_input(params).address, SS_TILE_ITEMS * SS_KEY_BYTES);
}

SS_FN uint32_t ring_values(Ring ring, const SsParams *params) {
    return ring.stage + ring_layout().values + line_shift(value_input(params).address, SS_TILE_ITEMS * SS_VALUE_BYTES);
}

/* Where item `index` of the stage's tile has landed. */
SS_FN uint32_t ring_key(Ring ring, const SsParams *params, uint32_t index) {
    return ring_keys(ring, params) + staging_shift(key_input(params)) + index * SS_KEY_BYTES;
}

SS_FN uint32_t ring_value(Ring ring, const SsParams *params, uint32_t index) {
    return ring_values(ring, params) + staging_shift(value_input(params)) + index * SS_VALUE_BYTES;
}

/* Notes lie word by word, so that neighbouring threads use neighbouring banks. */
SS_FN uint32_t ring_note(Ring ring, uint32_t thread, uint32_t word) {
    return ring.stage + ring_layout().notes + 4 * (word * SS_WARPS * SS_LANES + thread);
}

SS_FN void ring_leave_note(Ring ring, uint32_t thread, Lead lead, Heads heads) {
    uint32_t words[SS_LEAD_WORDS];
    lead_to_words(words, lead);
    SS_UNROLL
    for (uint32_t i = 0; i < ss_note_words(shape()); ++i) {
        const uint32_t word = i < SS_LEAD_WORDS ? words[i] : heads.bits[i - SS_LEAD_WORDS];
        shared_write(ring_note(ring, thread, i), &word, 4);
    }
}

SS_FN Lead ring_read_note(Ring ring, uint32_t thread, Heads *heads) {
    uint32_t words[SS_LEAD_WORDS];
    *heads = heads_none();
    SS_UNROLL
    for (uint32_t i = 0; i < ss_note_words(shape()); ++i) {
        shared_read(i < SS_LEAD_WORDS ? &words[i] : &heads->bits[i - SS_LEAD_WORDS], ring_note(ring, thread, i), 4);
    }
    return lead_from_words(words);
}

#endif

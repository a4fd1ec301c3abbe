/* For the primitives that list lengths: a stretch of items reduces to its number of heads and the position of the last
 * one. */
#ifndef SS_LENGTHS_H
#define SS_LENGTHS_H

#include "common/counting.h"

typedef struct {
    uint64_t runs;
    uint64_t last_head; /* an index into the input; 0 without a head */
} Carry;

#define SS_CARRY_ANY_ORDER 1
#define SS_PAYLOAD_WORDS (SS_LOOKAHEAD ? 1 : 4)

SS_FN Carry carry_of(uint64_t runs, uint64_t last_head) {
    const Carry carry = {runs, last_head};
    return carry;
}

SS_FN Carry carry_identity(void) {
    return carry_of(0, 0);
}

SS_FN Carry carry_join(Carry earlier, Carry later) {
    return carry_of(earlier.runs + later.runs,
                    later.last_head > earlier.last_head ? later.last_head : earlier.last_head);
}

SS_FN Carry carry_shuffle(Carry carry, uint32_t lane) {
    const uint64_t runs = warp_shuffle_64(carry.runs, lane);
    return carry_of(runs, warp_shuffle_64(carry.last_head, lane));
}

SS_FN bool carry_hides_earlier(Carry carry) {
    (void)carry;
    return false;
}

/* Lookahead publishes only aggregates, whose two numbers fit 16 bits each when taken from the tile's start. */
SS_FN Payload carry_pack(Carry carry, uint32_t tile) {
    Payload payload = {{0}, false};
#if SS_LOOKAHEAD
    payload.words[0] = ((uint32_t)carry.last_head - tile * SS_TILE_ITEMS) << 16 | (uint32_t)carry.runs;
#else
    (void)tile;
    payload.words[0] = (uint32_t)carry.runs;
    payload.words[1] = (uint32_t)(carry.runs >> 32);
    payload.words[2] = (uint32_t)carry.last_head;
    payload.words[3] = (uint32_t)(carry.last_head >> 32);
#endif
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
#if SS_LOOKAHEAD
    const uint32_t runs = payload.words[0] & 0xffff;
    return carry_of(runs, runs == 0 ? 0 : (uint64_t)tile * SS_TILE_ITEMS + (payload.words[0] >> 16));
#else
    (void)tile;
    return carry_of(join_words(payload.words[0], payload.words[1]), join_words(payload.words[2], payload.words[3]));
#endif
}

#define SS_CARRY_SUMS SS_WARP_SUMS

#if SS_CARRY_SUMS
SS_FN Carry carry_warp_sum(Carry carry) {
    const uint64_t last_head = warp_max_64(carry.last_head);
    return carry_of(warp_sum_64(carry.runs), last_head);
}
#endif

SS_FN Carry thread_reduce(const uint32_t *values, Heads heads, Chunk chunk) {
    (void)values;
    const uint32_t last = lane_index() * SS_ITEMS + heads_last(heads);
    return carry_of(heads_count(heads), heads_any(heads) ? chunk.first + last : 0);
}

/* The position of the last head in the warp's chunk; meaningless without one. */
SS_FN uint32_t warp_last_head(Heads heads) {
    const uint32_t owner = highest_bit(warp_ballot(heads_any(heads)));
    return warp_shuffle(lane_index() * SS_ITEMS + heads_last(heads), owner);
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    (void)values;
    const uint32_t through = warp_count_heads(heads, lead);
    const uint32_t last = warp_last_head(heads);
    return carry_of(through, through == 0 ? 0 : chunk.first + last);
}

SS_FN uint64_t carry_listed(Carry carry) {
    return carry.runs;
}

/* The run count must end as -1 whether this comes before or after write_run_count. Each side writes, fences and
 * then touches the other's word, so either the -1 here lands last or that side sees the mark. */
SS_FN void report_overflow(const SsParams *params, uint32_t epoch) {
    relaxed_write(params->workspace + SS_WORKSPACE_OVERFLOW, epoch);
    device_fence();
    relaxed_write(count_address(params), ~0ULL);
}

SS_FN void write_run_count(const SsParams *params, uint64_t runs, uint32_t epoch) {
    relaxed_write(count_address(params), runs);
    if (params->n > params->longest_run) {
        device_fence();
        if (relaxed_read(params->workspace + SS_WORKSPACE_OVERFLOW) == epoch) {
            relaxed_write(count_address(params), ~0ULL);
        }
    }
}

SS_FN void write_length_if(bool wanted, uint64_t address, uint64_t length) {
    const uint32_t words[2] = {(uint32_t)length, (uint32_t)(length >> 32)};
    output_write_if(wanted, address, words, SS_TOTAL_BYTES);
}

/* Only a run that began before the chunk can be too long. */
SS_FN void write_long_run(const SsParams *params, uint64_t run, uint64_t length, uint32_t epoch) {
    write_length_if(true, output_address(params, 1) + run * SS_TOTAL_BYTES, length);
    if (length > params->longest_run) {
        report_overflow(params, epoch);
    }
}

#endif

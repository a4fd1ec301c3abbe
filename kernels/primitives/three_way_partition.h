/* Three-way partition: a stretch of items reduces to how many each of two predicates takes. The others are the rest. */
#ifndef SS_THREE_WAY_PARTITION_H
#define SS_THREE_WAY_PARTITION_H

#define SS_LISTS_THE_REST 1

#include "common/counting.h"
#include "common/dealing.h"

typedef struct {
    uint64_t first, second;
} Carry;

#define SS_CARRY_ANY_ORDER 1
#define SS_PAYLOAD_WORDS (SS_LOOKAHEAD ? 1 : 4) /* lookahead publishes only one tile's counts */

SS_STATIC_ASSERT(!SS_LOOKAHEAD || SS_TILE_ITEMS < 1 << 16, "a tile's two counts share a word");

SS_FN Carry carry_of(uint64_t first, uint64_t second) {
    const Carry carry = {first, second};
    return carry;
}

/* A Lead has two such halves too. */
SS_FN Carry carry_of_halves(uint32_t counts) {
    return carry_of(counts & 0xffff, counts >> 16);
}

SS_FN Carry carry_identity(void) {
    return carry_of(0, 0);
}

SS_FN Carry carry_join(Carry earlier, Carry later) {
    return carry_of(earlier.first + later.first, earlier.second + later.second);
}

SS_FN Carry carry_shuffle(Carry carry, uint32_t lane) {
    const uint64_t first = warp_shuffle_64(carry.first, lane);
    return carry_of(first, warp_shuffle_64(carry.second, lane));
}

SS_FN bool carry_hides_earlier(Carry carry) {
    (void)carry;
    return false;
}

SS_FN Payload carry_pack(Carry carry, uint32_t tile) {
    (void)tile;
#if SS_LOOKAHEAD
    const Payload payload = {{(uint32_t)(carry.first | carry.second << 16)}, false};
#else
    const Payload payload = {
        {(uint32_t)carry.first, (uint32_t)(carry.first >> 32), (uint32_t)carry.second, (uint32_t)(carry.second >> 32)},
        false};
#endif
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
    (void)tile;
#if SS_LOOKAHEAD
    return carry_of_halves(payload.words[0]);
#else
    return carry_of(join_words(payload.words[0], payload.words[1]), join_words(payload.words[2], payload.words[3]));
#endif
}

#define SS_CARRY_SUMS SS_WARP_SUMS

#if SS_CARRY_SUMS
SS_FN Carry carry_warp_sum(Carry carry) {
    const uint64_t first = warp_sum_64(carry.first);
    return carry_of(first, warp_sum_64(carry.second));
}
#endif

SS_FN uint32_t thread_counts(Heads heads) {
    return heads_count(heads) | heads_count(heads_second(heads)) << 16;
}

SS_FN Carry thread_reduce(const uint32_t *values, Heads heads, Chunk chunk) {
    (void)values, (void)chunk;
    return carry_of_halves(thread_counts(heads));
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    (void)values, (void)chunk;
    return carry_of_halves(warp_count(thread_counts(heads), lead));
}

SS_FN void warp_compact(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, Staged staged,
                        uint32_t epoch) {
    (void)epoch;
    const Carry below = carry_of_halves(lead);
    const Carry own = carry_of_halves(warp_shuffle(lead + thread_counts(heads), SS_LANES - 1));
    const uint64_t rest_before = chunk.first - before.first - before.second;
    const Part parts[SS_PARTS] = {
        {output_address(params, 0) + before.first * SS_LISTED_BYTES, (uint32_t)below.first, (uint32_t)own.first},
        {output_address(params, 1) + before.second * SS_LISTED_BYTES, (uint32_t)below.second, (uint32_t)own.second},
        {params->third_output + rest_before * SS_LISTED_BYTES,
         lane_index() * SS_ITEMS - (uint32_t)(below.first + below.second),
         chunk.valid - (uint32_t)(own.first + own.second)}};
    warp_deal(parts, heads, staged);
    if (lane_index() == 0 && chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        relaxed_write(count_address(params), before.first + own.first);
        relaxed_write(count_address(params) + 8, before.second + own.second);
    }
}

#endif

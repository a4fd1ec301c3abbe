/* Run-length encode: a stretch of items reduces to its number of heads and the position of the last one. */
#ifndef SS_RLE_H
#define SS_RLE_H

#include "common/heads.h"

typedef struct {
    uint64_t runs;
    uint64_t last_head; /* an index into the input; 0 without a head */
} Carry;

typedef uint32_t Lead; /* heads in the lanes below */

#define SS_CARRY_ANY_ORDER 1
#define SS_LEAD_WORDS 1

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
    if (SS_LOOKAHEAD) {
        payload.words[0] = ((uint32_t)carry.last_head - tile * SS_TILE_ITEMS) << 16 | (uint32_t)carry.runs;
    } else {
        payload.words[0] = (uint32_t)carry.runs;
        payload.words[1] = (uint32_t)(carry.runs >> 32);
        payload.words[2] = (uint32_t)carry.last_head;
        payload.words[3] = (uint32_t)(carry.last_head >> 32);
    }
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
    if (SS_LOOKAHEAD) {
        const uint32_t runs = payload.words[0] & 0xffff;
        return carry_of(runs, runs == 0 ? 0 : (uint64_t)tile * SS_TILE_ITEMS + (payload.words[0] >> 16));
    }
    return carry_of(join_words(payload.words[0], payload.words[1]), join_words(payload.words[2], payload.words[3]));
}

SS_FN void lead_to_words(uint32_t *words, Lead lead) {
    words[0] = lead;
}

SS_FN Lead lead_from_words(const uint32_t *words) {
    return words[0];
}

/* The position of the last head in the warp's chunk; meaningless without one. */
SS_FN uint32_t warp_last_head(Heads heads) {
    const uint32_t owner = highest_bit(warp_ballot(heads_any(heads)));
    return warp_shuffle(lane_index() * SS_ITEMS + heads_last(heads), owner);
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    (void)values;
    const uint32_t own = heads_count(heads);
    uint32_t through = own;
    SS_UNROLL
    for (uint32_t step = 1; step < SS_LANES; step *= 2) {
        const uint32_t earlier = warp_shuffle(through, lane_index() - step);
        through += step <= lane_index() ? earlier : 0;
    }
    *lead = through - own;
    const uint32_t last = warp_last_head(heads);
    return carry_of(through, through == 0 ? 0 : chunk.first + last);
}

#include "primitives/rle_output.h"

#endif

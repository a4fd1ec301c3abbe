/* Unique: a stretch of items reduces to its number of heads.
 *
 * It works in place. A tile writes only once every earlier one has been loaded, and never beyond its own items. The
 * next tile also reads the key before it, but that is written only if every key so far was kept, and then with itself.
 *
 * "Loaded" holds even where the count does not depend on the items, as with flags. Listed items are always picked out
 * of shared memory, and all of a tile's are there before the barrier that precedes its state: a store to shared memory
 * waits for the load that feeds it, and copies are awaited. Items that stayed in registers would need a fence.
 */
#ifndef SS_UNIQUE_H
#define SS_UNIQUE_H

#include "common/counting.h"
#if SS_PACKS
#include "common/narrow_items.h"
#endif

typedef uint64_t Carry;

#define SS_CARRY_ANY_ORDER 1
#define SS_PAYLOAD_WORDS (SS_LOOKAHEAD ? 1 : 2) /* lookahead publishes only one tile's count */

SS_FN Carry carry_identity(void) {
    return 0;
}

SS_FN Carry carry_join(Carry earlier, Carry later) {
    return earlier + later;
}

SS_FN Carry carry_shuffle(Carry carry, uint32_t lane) {
    return warp_shuffle_64(carry, lane);
}

SS_FN bool carry_hides_earlier(Carry carry) {
    (void)carry;
    return false;
}

SS_FN Payload carry_pack(Carry carry, uint32_t tile) {
    (void)tile;
    Payload payload = {{(uint32_t)carry}, false};
#if !SS_LOOKAHEAD
    payload.words[1] = (uint32_t)(carry >> 32);
#endif
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
    (void)tile;
#if SS_LOOKAHEAD
    return payload.words[0];
#else
    return join_words(payload.words[0], payload.words[1]);
#endif
}

#define SS_CARRY_SUMS SS_WARP_SUMS

#if SS_CARRY_SUMS
SS_FN Carry carry_warp_sum(Carry carry) {
    return warp_sum_64(carry);
}
#endif

SS_FN Carry thread_reduce(const uint32_t *values, Heads heads, Chunk chunk) {
    (void)values, (void)chunk;
    return heads_count(heads);
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    (void)values, (void)chunk;
    return warp_count_heads(heads, lead);
}

SS_FN uint64_t carry_listed(Carry carry) {
    return carry;
}

SS_FN Carry listing_emit(const SsParams *params, Chunk chunk, const Listing *listing, Carry before, uint32_t epoch) {
    (void)params, (void)chunk, (void)epoch;
    listing_write(listing);
    return before + (listing->end - listing->first);
}

#if SS_PACKS
SS_FN Carry packing_emit(const SsParams *params, Chunk chunk, Packing packing, Carry before, Staged staged) {
    const uint64_t rest_end = params->n - (chunk.first - before);
    warp_pack(packing, staged.room, output_address(params, 0) + before * SS_LISTED_BYTES, chunk.valid - packing.count,
              output_address(params, 0) + rest_end * SS_LISTED_BYTES);
    if (SS_LISTS_PAIRS) {
        packing.items = staged.scanned;
        warp_pack(packing, staged.room, output_address(params, 1) + before * SS_TOTAL_BYTES, 0, 0);
    }
    return before + packing.count;
}
#endif

SS_FN void list_finish(const SsParams *params, Chunk chunk, Staged staged, Carry whole, uint32_t epoch) {
    (void)chunk, (void)staged, (void)epoch;
    relaxed_write(count_address(params), whole);
}

#endif

/* How a warp emits its part of a compacted list. It comes after the primitive's header, whose carry says where. */
#ifndef SS_COMPACT_H
#define SS_COMPACT_H

#include "common/listing.h"

/* Returns the carry after the listing's heads. */
SS_FN Carry warp_write_listing(const SsParams *params, Chunk chunk, const Listing *listing, Carry before,
                               uint32_t epoch) {
    if (listing->end == listing->first) {
        return before;
    }
    warp_sync();
    const Carry after = listing_emit(params, chunk, listing, before, epoch);
    warp_sync();
    return after;
}

/* `below` counts the heads in the lanes below. Returns the carry after them all. */
SS_FN Carry warp_list(const SsParams *params, Chunk chunk, Heads heads, Carry before, uint32_t below, Staged staged,
                      uint32_t epoch) {
    const uint32_t count = warp_shuffle(below + heads_count(heads), SS_LANES - 1);
    if (count <= ss_most_sparse_heads(shape()) && !(SS_PACKS && SS_LISTS_THE_REST)) {
        Listing listing = listing_open(params, carry_listed(before), staged);
        list_sparse_heads(heads, staged.list + 2 * (listing.first + below));
        listing.end += count;
        return warp_write_listing(params, chunk, &listing, before, epoch);
    }
#if SS_PACKS
    const Packing packing = {staged.items, heads, below, count};
    return packing_emit(params, chunk, packing, before, staged);
#else
    SS_NO_UNROLL
    for (uint32_t round = 0; round < SS_HEAD_WORDS; ++round) {
        Listing listing = listing_open(params, carry_listed(before), staged);
        const uint32_t slot = staged.list + 2 * listing.first;
        listing.end += list_dense_heads(warp_deal_pieces(heads, below, round), slot);
        before = warp_write_listing(params, chunk, &listing, before, epoch);
    }
    return before;
#endif
}

#if SS_LISTS_THE_REST && !SS_PACKS
/* The items that are no heads, as if the chunk ran backwards: lane 0 has the last thread's, last first. */
SS_FN Heads warp_mirror_rest(Heads heads, Chunk chunk) {
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        heads.bits[i] = ~heads.bits[i];
    }
    heads = heads_within(heads, chunk_part(chunk, lane_index(), SS_ITEMS));
    uint32_t words[SS_HEAD_WORDS + 1] = {0};
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        words[SS_HEAD_WORDS - 1 - i] = reverse_bits(heads.bits[i]);
    }
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        const uint32_t own = funnel_right(words[i], words[i + 1], 32 * SS_HEAD_WORDS - SS_ITEMS);
        heads.bits[i] = warp_shuffle(own, SS_LANES - 1 - lane_index());
    }
    return heads;
}

/* They fill the output from its end. Mirrored, they are a listing like any other. The carry is a count. */
SS_FN void warp_list_rest(const SsParams *params, Chunk chunk, Heads heads, Carry after, Staged staged,
                          uint32_t epoch) {
    const Heads rest = warp_mirror_rest(heads, chunk);
    const uint64_t passed_over = chunk.first + chunk.valid - carry_listed(after);
    uint32_t below;
    (void)warp_count_heads(rest, &below);
    staged.items += (SS_WARP_ITEMS - 1) * SS_LISTED_BYTES;
    staged.stride = -SS_LISTED_BYTES;
    (void)warp_list(params, chunk, rest, params->n - passed_over, below, staged, epoch);
}
#endif

SS_FN void warp_compact(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, Staged staged,
                        uint32_t epoch) {
    const Carry after = warp_list(params, chunk, heads, before, lead_listed(lead), staged, epoch);
#if SS_LISTS_THE_REST && !SS_PACKS
    warp_list_rest(params, chunk, heads, after, staged, epoch);
#endif
    if (lane_index() == 0 && chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        list_finish(params, chunk, staged, after, epoch);
    }
}

#endif

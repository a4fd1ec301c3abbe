/* How a warp emits its part of a compacted list. It comes after the primitive's header, whose carry says where. */
#ifndef SS_COMPACT_H
#define SS_COMPACT_H

#include "common/kept_positions.h"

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

/* A primitive with a further list defines this after it includes this file. `after` is the carry after the heads. */
#ifdef SS_LISTS_MORE
SS_FN void warp_list_more(const SsParams *params, Chunk chunk, Heads heads, Carry after, Staged staged, uint32_t epoch);
#else
#define warp_list_more(...)
#endif

SS_FN void warp_compact(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, Staged staged,
                        uint32_t epoch) {
    const Carry after = warp_list(params, chunk, heads, before, lead_listed(lead), staged, epoch);
    warp_list_more(params, chunk, heads, after, staged, epoch);
    if (lane_index() == 0 && chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        list_finish(params, chunk, staged, after, epoch);
    }
}

#endif

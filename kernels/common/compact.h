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
    listing_write(listing);
    const Carry after = listing_close(params, chunk, listing, before, epoch);
    warp_sync();
    return after;
}

/* `keys` and `list` are this warp's, in shared memory. */
SS_FN void warp_compact(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, uint32_t keys,
                        uint32_t list, uint32_t epoch) {
    const uint32_t count = warp_shuffle(lead + heads_count(heads), SS_LANES - 1);
    if (count <= SS_MOST_SPARSE_HEADS) {
        Listing listing = listing_open(params, carry_listed(before), keys, list);
        list_sparse_heads(heads, list + 2 * (listing.first + lead));
        listing.end += count;
        before = warp_write_listing(params, chunk, &listing, before, epoch);
    } else {
        SS_NO_UNROLL
        for (uint32_t round = 0; round < SS_HEAD_WORDS; ++round) {
            Listing listing = listing_open(params, carry_listed(before), keys, list);
            listing.end += list_dense_heads(heads, lead, round, list + 2 * listing.first);
            before = warp_write_listing(params, chunk, &listing, before, epoch);
        }
    }
    if (lane_index() == 0 && chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        list_finish(params, before, epoch);
    }
}

#endif

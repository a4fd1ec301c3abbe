/* Partition: select, and the other values from the end of the output backwards. */
#ifndef SS_PARTITION_H
#define SS_PARTITION_H

#define SS_LISTS_THE_REST 1

#include "primitives/select.h"

/* Packing writes both ends at once, and a listing only one. */
#if !SS_PACKS
#define SS_LISTS_MORE
#include "common/compact.h"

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
SS_FN void warp_list_more(const SsParams *params, Chunk chunk, Heads heads, Carry after, Staged staged,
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

#endif

/* A listing is the positions of some of a warp's heads, from which it writes their keys to a compacted output.
 * With SS_LENGTH_BYTES, a second output gets the distance from each head to the next. */
#ifndef SS_LISTING_H
#define SS_LISTING_H

#include "common/positions.h"

enum {
    /* The heads that a lane writes at once: as many as one access holds, to each output and to their positions. */
    SS_WIDER_OUTPUT_BYTES = SS_KEY_BYTES > SS_LENGTH_BYTES ? SS_KEY_BYTES : SS_LENGTH_BYTES,
    SS_LIST_GROUP = SS_VECTOR / (SS_WIDER_OUTPUT_BYTES > 2 ? SS_WIDER_OUTPUT_BYTES : 2),
    SS_FEW_LISTED = 2 * SS_LANES /* these are quicker written singly */
};

typedef uint32_t Lead; /* heads in the lanes below */

SS_FN void lead_to_words(uint32_t *words, Lead lead) {
    words[0] = lead;
}

SS_FN Lead lead_from_words(const uint32_t *words) {
    return words[0];
}

/* Returns the heads in this lane and those below. */
SS_FN uint32_t warp_count_heads(Heads heads, Lead *lead) {
    const uint32_t own = heads_count(heads);
    uint32_t through = own;
    SS_UNROLL
    for (uint32_t step = 1; step < SS_LANES; step *= 2) {
        const uint32_t earlier = warp_shuffle(through, lane_index() - step);
        through += step <= lane_index() ? earlier : 0;
    }
    *lead = through - own;
    return through;
}

/* The heads are in slots first..end-1. Slot 0 stands for a place in the output that is aligned to 32 keys, so that a
 * warp's stores fill whole sectors. */
typedef struct {
    uint64_t keys_out, lengths_out; /* of slot 0 */
    uint32_t keys, list;            /* in shared memory */
    uint32_t first, end;
} Listing;

SS_FN Listing listing_open(const SsParams *params, uint64_t listed, uint32_t keys, uint32_t list) {
    const uint32_t first = (uint32_t)(params->items_out / SS_KEY_BYTES + listed) % SS_LANES;
    const Listing listing = {params->items_out + (listed - first) * SS_KEY_BYTES,
                             params->lengths_out + (listed - first) * SS_LENGTH_BYTES,
                             keys,
                             list,
                             first,
                             first};
    return listing;
}

SS_FN uint32_t listing_position(const Listing *listing, uint32_t slot) {
    uint32_t position;
    shared_read(&position, listing->list + 2 * slot, 2);
    return position;
}

SS_FN void write_length_if(bool wanted, uint64_t address, uint64_t length) {
    const uint32_t words[2] = {(uint32_t)length, (uint32_t)(length >> 32)};
    if (SS_LENGTH_BYTES != 0) {
        output_write_if(wanted, address, words, SS_LENGTH_BYTES);
    }
}

/* The last head has no next yet, so it gets no length. */
SS_FN void write_single(const Listing *listing, uint32_t slot) {
    const uint32_t position = listing_position(listing, ss_min(slot, listing->end - 1));
    const uint32_t next = listing_position(listing, ss_min(slot + 1, listing->end - 1));
    uint32_t key[SS_ONE_KEY_WORDS];
    shared_read(key, listing->keys + position * SS_KEY_BYTES, SS_KEY_BYTES);
    output_write_if(slot < listing->end, listing->keys_out + (uint64_t)slot * SS_KEY_BYTES, key, SS_KEY_BYTES);
    write_length_if(slot + 1 < listing->end, listing->lengths_out + (uint64_t)slot * SS_LENGTH_BYTES, next - position);
}

SS_FN void write_group_if(bool wanted, const Listing *listing, uint32_t slot) {
    uint32_t positions[4];
    uint32_t keys[4];
    uint32_t lengths[4] = {0, 0, 0, 0};
    shared_read(positions, listing->list + 2 * slot, 2 * SS_LIST_GROUP);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_LIST_GROUP; ++i) {
        const uint32_t position = narrow_item(positions, i, 2);
        const uint32_t next =
            i + 1 < SS_LIST_GROUP ? narrow_item(positions, i + 1, 2) : listing_position(listing, slot + SS_LIST_GROUP);
        uint32_t key[SS_ONE_KEY_WORDS];
        shared_read(key, listing->keys + position * SS_KEY_BYTES, SS_KEY_BYTES);
        words_put(keys, key, i * SS_KEY_BYTES, SS_KEY_BYTES);
        lengths[i * SS_LENGTH_BYTES / 4] = next - position;
    }
    output_write_if(wanted, listing->keys_out + (uint64_t)slot * SS_KEY_BYTES, keys, SS_LIST_GROUP * SS_KEY_BYTES);
    if (SS_LENGTH_BYTES != 0) {
        output_write_if(wanted, listing->lengths_out + (uint64_t)slot * SS_LENGTH_BYTES, lengths,
                        SS_LIST_GROUP * SS_LENGTH_BYTES);
    }
}

/* Slots begin..stop-1 go in groups, if the two outputs agree on where one starts. The rest go singly. */
SS_FN void listing_write(const Listing *listing) {
    const bool grouped = listing->end - listing->first > SS_FEW_LISTED &&
                         listing->lengths_out / ss_max(SS_LENGTH_BYTES, 1) % SS_LIST_GROUP == 0;
    const uint32_t begin = grouped ? ss_round_up(listing->first, SS_LIST_GROUP) : 0;
    const uint32_t stop = grouped ? (listing->end - 1) / SS_LIST_GROUP * SS_LIST_GROUP : 0;
    SS_NO_UNROLL
    for (uint32_t base = 0; base < stop; base += SS_LANES * SS_LIST_GROUP) {
        const uint32_t slot = base + lane_index() * SS_LIST_GROUP;
        const bool wanted = slot - begin < stop - begin;
        write_group_if(wanted, listing, wanted ? slot : begin);
    }
    SS_NO_UNROLL
    for (uint32_t base = listing->first; base + (stop - begin) < listing->end; base += SS_LANES) {
        const uint32_t slot = base + lane_index();
        write_single(listing, slot < begin ? slot : slot + (stop - begin));
    }
}

#endif

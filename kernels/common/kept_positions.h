/* A listing is the positions of some of a warp's heads, from which it writes their keys or values to a compacted
 * output. With SS_TOTAL_BYTES, a second output gets what lies from each head to the next: the values joined, or the
 * first of them, or where there are none the distance. */
#ifndef SS_KEPT_POSITIONS_H
#define SS_KEPT_POSITIONS_H

#include "common/positions.h"

#ifndef SS_LISTS_THE_REST
#define SS_LISTS_THE_REST 0
#endif

enum {
    SS_LISTED_BYTES = SS_LISTS_VALUES ? SS_VALUE_BYTES : SS_KEY_BYTES,
    SS_LISTED_ALIGN = SS_LISTS_VALUES ? SS_VALUE_ALIGN : SS_KEY_BYTES,
    SS_TOTAL_ALIGN = SS_JOINS || SS_LISTS_PAIRS ? SS_RESULT_ALIGN : SS_TOTAL_BYTES,
    SS_LISTS_TUPLES = SS_LISTED_ALIGN != SS_LISTED_BYTES || SS_TOTAL_ALIGN != SS_TOTAL_BYTES, /* which go singly */
    SS_LISTED_WORDS = (SS_LISTED_BYTES + 3) / 4,
    /* The heads that a lane writes at once: as many as one access holds, to each output and to their positions. */
    SS_WIDER_OUTPUT_BYTES = SS_LISTED_BYTES > SS_TOTAL_BYTES ? SS_LISTED_BYTES : SS_TOTAL_BYTES,
    SS_LIST_GROUP = SS_LISTS_TUPLES ? 1 : SS_VECTOR / (SS_WIDER_OUTPUT_BYTES > 2 ? SS_WIDER_OUTPUT_BYTES : 2),
    SS_LIST_ROUND = SS_LANES * SS_LIST_GROUP,
    SS_FEW_LISTED = 2 * SS_LANES /* these are quicker written singly */
};

/* Returns the sum of this lane's count and those below. `below` gets that of those below alone. */
SS_FN uint32_t warp_count(uint32_t own, uint32_t *below) {
    uint32_t through = own;
    SS_UNROLL
    for (uint32_t step = 1; step < SS_LANES; step *= 2) {
        const uint32_t earlier = warp_shuffle(through, lane_index() - step);
        through += step <= lane_index() ? earlier : 0;
    }
    *below = through - own;
    return through;
}

SS_FN uint32_t warp_count_heads(Heads heads, uint32_t *below) {
    return warp_count(heads_count(heads), below);
}

/* Where a warp's chunk is in shared memory. */
typedef struct {
    uint32_t items;   /* the first of those that may be listed */
    int32_t stride;   /* in bytes, to the next */
    uint32_t scanned; /* the values beside keys; with an operator, each joined with those before it in its run */
    uint32_t list;    /* room for the positions */
    uint32_t room;    /* with SS_PACKS: for a chunk of the listed items, and the gaps that align them */
} Staged;

/* The heads are in slots first..end-1. Slot 0 stands for a place in the output that is aligned to 32 items, so that a
 * warp's stores fill whole sectors. */
typedef struct {
    uint64_t items, totals; /* of slot 0 */
    Staged staged;
    uint32_t first, end;
} Listing;

SS_FN Listing listing_open(const SsParams *params, uint64_t listed, Staged staged) {
    const uint32_t first = (uint32_t)(output_address(params, 0) / SS_LISTED_BYTES + listed) % SS_LANES;
    const Listing listing = {output_address(params, 0) + (listed - first) * SS_LISTED_BYTES,
                             output_address(params, 1) + (listed - first) * SS_TOTAL_BYTES, staged, first, first};
    return listing;
}

SS_FN uint32_t listing_position(const Listing *listing, uint32_t slot) {
    uint32_t position;
    shared_read(&position, listing->staged.list + 2 * slot, 2);
    return position;
}

SS_FN void listing_item(uint32_t *item, const Listing *listing, uint32_t position) {
    item_from_shared(item, listing->staged.items + position * (uint32_t)listing->staged.stride, SS_LISTED_BYTES,
                     SS_LISTED_ALIGN);
}

/* Of the items from `position` up to `next`. */
SS_FN void listing_total(uint32_t *total, const Listing *listing, uint32_t position, uint32_t next) {
#if SS_JOINS
    item_from_shared(total, listing->staged.scanned + (ss_max(next, position + 1) - 1) * SS_TOTAL_BYTES, SS_TOTAL_BYTES,
                     SS_TOTAL_ALIGN);
#elif SS_LISTS_PAIRS
    (void)next;
    item_from_shared(total, listing->staged.scanned + position * SS_TOTAL_BYTES, SS_TOTAL_BYTES, SS_TOTAL_ALIGN);
#else
    (void)listing;
    total[0] = next - position;
#endif
}

/* The last head has no next yet, so it gets no total, unless that is its own value. */
SS_FN void write_single(const Listing *listing, uint32_t slot) {
    const uint32_t position = listing_position(listing, ss_min(slot, listing->end - 1));
    const uint32_t next = listing_position(listing, ss_min(slot + 1, listing->end - 1));
    uint32_t item[SS_LISTED_WORDS];
    uint32_t total[8] = {0};
    listing_item(item, listing, position);
    item_to_output_if(slot < listing->end, listing->items + (uint64_t)slot * SS_LISTED_BYTES, item, SS_LISTED_BYTES,
                      SS_LISTED_ALIGN);
    if (SS_TOTAL_BYTES != 0) {
        listing_total(total, listing, position, next);
        item_to_output_if(slot + !SS_LISTS_PAIRS < listing->end, listing->totals + (uint64_t)slot * SS_TOTAL_BYTES,
                          total, SS_TOTAL_BYTES, SS_TOTAL_ALIGN);
    }
}

/* Each lane writes its group of the round at slot `base`, if that lies in begin..stop-1. */
SS_FN void write_round(const Listing *listing, uint32_t base, uint32_t begin, uint32_t stop) {
    const uint32_t own = base + lane_index() * SS_LIST_GROUP;
    const bool wanted = own - begin < stop - begin;
    const uint32_t slot = wanted ? own : begin;
    uint32_t positions[4];
    uint32_t items[8];
    uint32_t totals[8];
    shared_read(positions, listing->staged.list + 2 * slot, 2 * SS_LIST_GROUP);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_LIST_GROUP; ++i) {
        const uint32_t position = narrow_item(positions, i, 2);
        const uint32_t next =
            i + 1 < SS_LIST_GROUP ? narrow_item(positions, i + 1, 2) : listing_position(listing, slot + SS_LIST_GROUP);
        uint32_t item[SS_LISTED_WORDS];
        uint32_t total[8] = {0};
        listing_item(item, listing, position);
        words_put(items, item, i * SS_LISTED_BYTES, SS_LISTED_BYTES);
        listing_total(total, listing, position, next);
        words_put(totals, total, i * SS_TOTAL_BYTES, SS_TOTAL_BYTES);
    }
    output_write_if(wanted, listing->items + (uint64_t)slot * SS_LISTED_BYTES, items, SS_LIST_GROUP * SS_LISTED_BYTES);
    if (SS_TOTAL_BYTES != 0) {
        output_write_if(wanted, listing->totals + (uint64_t)slot * SS_TOTAL_BYTES, totals,
                        SS_LIST_GROUP * SS_TOTAL_BYTES);
    }
}

/* Slots begin..stop-1 go in groups, if the two outputs agree on where one starts. The rest go singly.
 * Lookahead has few warps to hide a round's loads behind, so it overlaps two, which gains up to 4% on an H200. */
SS_FN void listing_write(const Listing *listing) {
    const bool grouped = !SS_LISTS_TUPLES && listing->end - listing->first > SS_FEW_LISTED &&
                         listing->totals / ss_max(SS_TOTAL_BYTES, 1) % SS_LIST_GROUP == 0;
    const uint32_t begin = grouped ? ss_round_up(listing->first, SS_LIST_GROUP) : 0;
    const uint32_t stop = grouped ? (listing->end - 1) / SS_LIST_GROUP * SS_LIST_GROUP : 0;
    uint32_t done = 0;
    SS_NO_UNROLL
    for (; SS_LOOKAHEAD && !SS_PACKS && done + SS_LIST_ROUND < stop; done += 2 * SS_LIST_ROUND) {
        write_round(listing, done, begin, stop);
        write_round(listing, done + SS_LIST_ROUND, begin, stop);
    }
    SS_NO_UNROLL
    for (; done < stop; done += SS_LIST_ROUND) {
        write_round(listing, done, begin, stop);
    }
    SS_NO_UNROLL
    for (uint32_t base = listing->first; base + (stop - begin) < listing->end; base += SS_LANES) {
        const uint32_t slot = base + lane_index();
        write_single(listing, slot < begin ? slot : slot + (stop - begin));
    }
}

#endif

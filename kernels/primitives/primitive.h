/* What a primitive's header gives the pipelines, which name none:
 *
 *   Carry                      what a stretch of items reduces to; SS_CARRY_ANY_ORDER if regrouping cannot change it
 *   carry_identity, carry_join, carry_shuffle
 *   carry_warp_sum             with SS_CARRY_SUMS: joins all lanes' carries exactly, by warp_sum
 *   carry_hides_earlier        whether nothing before this stretch can affect what follows it
 *   carry_pack, carry_unpack   to and from SS_PAYLOAD_WORDS of a tile state
 *   Lead, lead_to_words, lead_from_words
 *                              what lies between the start of a warp's chunk and a thread; SS_LEAD_BYTES if its
 *                              words leave some of it out
 *   thread_reduce              gives a thread's Carry
 *   warp_reduce                gives each thread its Lead, and lane 31 the warp's Carry
 *
 * One that joins values adds:
 *
 *   thread_scan                scans a thread's values into results, for the pipeline to write out
 *
 * One that joins them within segments adds, for lookahead's fold:
 *
 *   SS_CARRY_SEGMENTS          whether only the segments have an order, so that each lane can keep a share of a carry
 *   share_add, share_join      adds the warp's next 32 carries to the shares; joins two lanes' shares
 *
 * One that emits a compacted list includes common/kept_positions.h and adds:
 *
 *   carry_listed, lead_listed  how many heads each holds
 *   listing_emit               writes all that a listing settles, and returns the carry after it
 *   packing_emit               with SS_PACKS: the same for a chunk that common/narrow_items.h packs
 *   list_finish                for one thread, given the last chunk and the carry after it: writes the count
 *   warp_list_more             with SS_LISTS_MORE: writes further lists (common/compact.h)
 *   SS_LISTS_THE_REST          1 if the items that are no heads follow the list, reversed; defined before the include
 *
 * One that deals its items to three outputs adds only warp_compact, in place of that of common/compact.h.
 *
 * Items past the end of the input hold arbitrary values and no heads. They reach no output, since results depend only
 * on earlier items. */
#ifndef SS_PRIMITIVE_H
#define SS_PRIMITIVE_H

#include "common/heads.h"
#if SS_KEYED
#include "common/keys.h"
#endif
#if SS_SEGMENTED
#include "common/segments.h"
#endif
#ifdef SS_WHERE
#include "common/where.h"
#else
#define heads_after_predicate(heads, values, chunk) (heads)
#endif

/* A tile state's payload: as many words as the primitive's row asks for, and one bit that rides in the tag. */
typedef struct {
    uint32_t words[SS_STATE_WORDS];
    bool flag;
} Payload;

#include SS_PRIMITIVE

#ifndef SS_CARRY_SEGMENTS
#define SS_CARRY_SEGMENTS 0
#define share_add carry_join
#define share_join carry_join
#endif

#ifndef SS_LEAD_BYTES
#define SS_LEAD_BYTES sizeof(Lead)
#endif

SS_STATIC_ASSERT(SS_PAYLOAD_WORDS <= SS_STATE_WORDS && sizeof(Carry) <= SS_CARRY_SLOT &&
                     SS_LEAD_BYTES <= 4 * SS_LEAD_WORDS,
                 "the primitive's row leaves too little room for its carry");

#if SS_COMPACTS && !SS_DEALS
#include "common/compact.h"
#endif

/* Joins all 32 lanes' carries in lane order, always grouped the same way. Every lane gets the result. */
SS_FN Carry carry_warp_total(Carry carry) {
#if SS_CARRY_SUMS
    return carry_warp_sum(carry);
#else
    SS_UNROLL
    for (uint32_t step = 1; step < SS_LANES; step *= 2) {
        const Carry other = carry_shuffle(carry, lane_index() ^ step);
        const bool later = !SS_CARRY_ANY_ORDER && (lane_index() & step) != 0;
        carry = carry_join(later ? other : carry, later ? carry : other);
    }
    return carry;
#endif
}

SS_FN Carry *carry_slot(uint32_t slots, uint32_t index) {
    return (Carry *)shared_at(slots + index * SS_CARRY_SLOT);
}

/* Every lane gets the join of the first `count`. */
SS_FN Carry carry_slots_total(uint32_t slots, uint32_t count) {
    return carry_warp_total(lane_index() < count ? *carry_slot(slots, lane_index()) : carry_identity());
}

/* Scans the warps' totals. Lane w gets what precedes warp w in the tile; every lane gets the tile's aggregate. */
SS_FN Carry scan_warp_totals(uint32_t totals, Carry *aggregate) {
    const uint32_t lane = lane_index();
    Carry carry = lane < tile_warps() ? *carry_slot(totals, lane) : carry_identity();
    SS_UNROLL
    for (uint32_t step = 1; step < SS_WARPS; step *= 2) {
        const Carry earlier = carry_shuffle(carry, lane - step);
        carry = step <= lane ? carry_join(earlier, carry) : carry;
    }
    *aggregate = carry_shuffle(carry, SS_WARPS - 1);
    const Carry before = carry_shuffle(carry, lane - 1);
    return lane == 0 ? carry_identity() : before;
}

#endif

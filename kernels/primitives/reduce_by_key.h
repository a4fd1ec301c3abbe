/* Reduce by key: a stretch of items reduces to its number of heads, and the join of its values from the last one on.
 * The values are scanned as in scan by key, and a run's total is then its last scanned value. */
#ifndef SS_REDUCE_BY_KEY_H
#define SS_REDUCE_BY_KEY_H

#include "common/kept_positions.h"
#include "common/values.h"
#if SS_PACKS
#include "common/narrow_items.h"
#endif

typedef struct {
    Acc tail;
    uint64_t runs;
} Carry;

/* The same, within a warp's chunk. The tail is in words, which need no padding. */
typedef struct {
    uint32_t tail[SS_ACC_WORDS];
    uint32_t runs;
} Lead;

#define SS_CARRY_ANY_ORDER 0
#define SS_CARRY_SEGMENTS SS_SHARES_SEGMENTS
#define SS_PAYLOAD_WORDS (SS_ACC_WORDS + (SS_LOOKAHEAD ? 1 : 2)) /* lookahead publishes only one tile's count */

SS_FN void lead_to_words(uint32_t *words, Lead lead) {
    acc_to_words(words, acc_from_words(lead.tail));
    words[SS_ACC_WORDS] = lead.runs;
}

SS_FN Lead lead_from_words(const uint32_t *words) {
    Lead lead;
    acc_to_words(lead.tail, acc_from_words(words));
    lead.runs = words[SS_ACC_WORDS];
    return lead;
}

SS_FN uint32_t lead_listed(Lead lead) {
    return lead.runs;
}

SS_FN Carry carry_of(Acc tail, uint64_t runs) {
    Carry carry;
    carry.tail = tail;
    carry.runs = runs;
    return carry;
}

SS_FN Carry carry_identity(void) {
    return carry_of(SS_ACC_IDENTITY, 0);
}

SS_FN Carry carry_join(Carry earlier, Carry later) {
    return carry_of(later.runs != 0 ? later.tail : acc_join(earlier.tail, later.tail), earlier.runs + later.runs);
}

SS_FN Carry carry_shuffle(Carry carry, uint32_t lane) {
    const Acc tail = acc_shuffle_carried(carry.tail, lane);
    return carry_of(tail, warp_shuffle_64(carry.runs, lane));
}

SS_FN Carry share_add(Carry share, Carry carry) {
    return carry_of(segment_share(share.tail, carry.tail, carry.runs != 0), share.runs + carry.runs);
}

SS_FN Carry share_join(Carry a, Carry b) {
    return carry_of(acc_join(a.tail, b.tail), a.runs + b.runs);
}

SS_FN bool carry_hides_earlier(Carry carry) {
    (void)carry;
    return false;
}

SS_FN Payload carry_pack(Carry carry, uint32_t tile) {
    (void)tile;
    Payload payload = {{0}, false};
    acc_to_words(payload.words, carry.tail);
    payload.words[SS_ACC_WORDS] = (uint32_t)carry.runs;
#if !SS_LOOKAHEAD
    payload.words[SS_ACC_WORDS + 1] = (uint32_t)(carry.runs >> 32);
#endif
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
    (void)tile;
#if SS_LOOKAHEAD
    return carry_of(acc_from_words(payload.words), payload.words[SS_ACC_WORDS]);
#else
    return carry_of(acc_from_words(payload.words),
                    join_words(payload.words[SS_ACC_WORDS], payload.words[SS_ACC_WORDS + 1]));
#endif
}

#define SS_CARRY_SUMS SS_ACC_SUMS

#if SS_CARRY_SUMS
SS_FN Carry carry_warp_sum(Carry carry) {
    const Acc tail = acc_warp_sum_segment(carry.tail, warp_ballot(carry.runs != 0));
    return carry_of(tail, warp_sum_64(carry.runs));
}
#endif

SS_FN Carry thread_reduce(const uint32_t *values, Heads heads, Chunk chunk) {
    return carry_of(values_reduce(values_of_lane(values, chunk), heads), heads_count(heads));
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    Acc before;
    const Acc through =
        warp_scan_segments(values_of_lane(values, chunk), heads, warp_ballot(heads_any(heads)), &before);
    acc_to_words(lead->tail, before);
    return carry_of(through, warp_count_heads(heads, &lead->runs));
}

SS_FN void thread_scan(uint32_t *scanned, const uint32_t *values, Heads heads, Chunk chunk, Carry before_warp,
                       Lead lead, const SsParams *params) {
    (void)params;
    const Acc prefix = carry_join(before_warp, carry_of(lead_value(acc_from_words(lead.tail)), lead.runs)).tail;
    values_scan_runs(scanned, values_of_lane(values, chunk), heads, prefix);
}

SS_FN uint64_t carry_listed(Carry carry) {
    return carry.runs;
}

/* Writes the total of the last run in `before`, which ends ahead of position `end`. At 0 it lies wholly before the
 * chunk. */
SS_FN void write_total(const SsParams *params, Staged staged, Carry before, uint32_t end) {
    uint32_t total[SS_ITEM_WORDS];
    if (end > 0) {
        item_from_shared(total, staged.scanned + (end - 1) * SS_RESULT_BYTES, SS_RESULT_BYTES, SS_RESULT_ALIGN);
    } else {
        const Acc group[SS_GROUP] = {before.tail};
        results_put_group(total, 0, group);
    }
    item_to_output_if(true, output_address(params, 1) + (before.runs - 1) * SS_RESULT_BYTES, total, SS_RESULT_BYTES,
                      SS_RESULT_ALIGN);
}

/* The listing's first head ends the run before it. The tail that this returns is of no further use. */
SS_FN Carry listing_emit(const SsParams *params, Chunk chunk, const Listing *listing, Carry before, uint32_t epoch) {
    (void)chunk, (void)epoch;
    listing_write(listing);
    if (lane_index() == 0 && before.runs > 0) {
        write_total(params, listing->staged, before, listing_position(listing, listing->first));
    }
    return carry_of(before.tail, before.runs + (listing->end - listing->first));
}

#if SS_PACKS
/* The items just before a head of the same chunk. */
SS_FN Heads warp_tails(Heads heads) {
    const uint32_t next_opens = warp_shuffle(heads.bits[0], lane_index() + 1) & (lane_index() + 1 < SS_LANES ? 1 : 0);
    Heads tails;
    SS_UNROLL
    for (uint32_t i = 0; i + 1 < SS_HEAD_WORDS; ++i) {
        tails.bits[i] = funnel_right(heads.bits[i], heads.bits[i + 1], 1);
    }
    tails.bits[SS_HEAD_WORDS - 1] = heads.bits[SS_HEAD_WORDS - 1] >> 1 | next_opens << (SS_ITEMS - 1) % 32;
    return tails;
}

/* The keys are packed at the heads, and then the scanned values at the tails. */
SS_FN Carry packing_emit(const SsParams *params, Chunk chunk, Packing keys, Carry before, Staged staged) {
    (void)chunk;
    const uint32_t opens = keys.kept.bits[0] & 1;
    const uint32_t warp_opens = warp_shuffle(opens, 0);
    const Packing totals = {staged.scanned, warp_tails(keys.kept), keys.below + opens - warp_opens,
                            keys.count - warp_opens};
    if (lane_index() == 0 && opens != 0 && before.runs > 0) {
        write_total(params, staged, before, 0);
    }
    warp_pack(keys, staged.room, output_address(params, 0) + before.runs * SS_KEY_BYTES, 0, 0);
    warp_pack(totals, staged.room, output_address(params, 1) + (before.runs + warp_opens - 1) * SS_RESULT_BYTES, 0, 0);
    return carry_of(before.tail, before.runs + keys.count);
}
#endif

SS_FN void list_finish(const SsParams *params, Chunk chunk, Staged staged, Carry whole, uint32_t epoch) {
    (void)epoch;
    write_total(params, staged, whole, chunk.valid);
    relaxed_write(count_address(params), whole.runs);
}

#endif

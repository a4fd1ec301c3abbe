/* Reduce by key: a stretch of items reduces to its number of heads, and the join of its values from the last one on.
 * The values are scanned as in scan by key, and a run's total is then its last scanned value. */
#ifndef SS_REDUCE_BY_KEY_H
#define SS_REDUCE_BY_KEY_H

#include "common/listing.h"
#include "common/values.h"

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
    const Acc tail = acc_shuffle(carry.tail, lane);
    return carry_of(tail, warp_shuffle_64(carry.runs, lane));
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

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    (void)chunk;
    Acc before;
    const Acc through = warp_scan_segments(values, heads, warp_ballot(heads_any(heads)), &before);
    acc_to_words(lead->tail, before);
    return carry_of(through, warp_count_heads(heads, &lead->runs));
}

SS_FN void thread_scan(uint32_t *values, Heads heads, Carry before_warp, Lead lead, const SsParams *params) {
    (void)params;
    const Acc prefix = carry_join(before_warp, carry_of(acc_from_words(lead.tail), lead.runs)).tail;
    values_scan_as(values, heads, prefix, SS_ACC_IDENTITY, true);
}

SS_FN uint64_t carry_listed(Carry carry) {
    return carry.runs;
}

/* Writes the total of the last run in `before`, which ends ahead of position `end`. At 0 it lies wholly before the
 * chunk. */
SS_FN void write_total(const SsParams *params, Staged staged, Carry before, uint32_t end) {
    uint32_t total[SS_ACC_WORDS];
    if (end > 0) {
        shared_read(total, staged.scanned + (end - 1) * SS_VALUE_BYTES, SS_VALUE_BYTES);
    } else {
        const Acc group[SS_GROUP] = {before.tail};
        values_put_group(total, 0, group);
    }
    output_write(params->totals_out + (before.runs - 1) * SS_VALUE_BYTES, total, SS_VALUE_BYTES);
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

SS_FN void list_finish(const SsParams *params, Chunk chunk, Staged staged, Carry whole, uint32_t epoch) {
    (void)epoch;
    write_total(params, staged, whole, chunk.valid);
    relaxed_write(params->run_count, whole.runs);
}

#endif

/* Scan by key: a stretch of items reduces to the join of its values from the last head on, and whether it has one. */
#ifndef SS_SCAN_BY_KEY_H
#define SS_SCAN_BY_KEY_H

#include "common/values.h"

typedef struct {
    Acc tail;
    uint32_t has_head;
} Carry;

/* Only the value: a ballot tells a thread whether a lower lane has a head. */
typedef Acc Lead;

#define SS_CARRY_ANY_ORDER 0
#define SS_CARRY_SEGMENTS SS_SHARES_SEGMENTS
#define SS_PAYLOAD_WORDS SS_ACC_WORDS
#define SS_LEAD_BYTES (4 * SS_ACC_WORDS)
#define lead_to_words acc_to_words
#define lead_from_words acc_from_words

SS_FN Carry carry_of(Acc tail, uint32_t has_head) {
    Carry carry;
    carry.tail = tail;
    carry.has_head = has_head;
    return carry;
}

SS_FN Carry carry_identity(void) {
    return carry_of(SS_ACC_IDENTITY, 0);
}

SS_FN Carry carry_join(Carry earlier, Carry later) {
    return carry_of(later.has_head ? later.tail : acc_join(earlier.tail, later.tail),
                    earlier.has_head | later.has_head);
}

SS_FN Carry carry_shuffle(Carry carry, uint32_t lane) {
    const Acc tail = acc_shuffle_carried(carry.tail, lane);
    return carry_of(tail, warp_shuffle(carry.has_head, lane));
}

/* A prefix is only ever joined from the left, so it need not know of its heads. */
SS_FN Carry share_add(Carry share, Carry carry) {
    return carry_of(segment_share(share.tail, carry.tail, carry.has_head != 0), 0);
}

SS_FN Carry share_join(Carry a, Carry b) {
    return carry_of(acc_join(a.tail, b.tail), 0);
}

SS_FN bool carry_hides_earlier(Carry carry) {
    return carry.has_head != 0;
}

SS_FN Payload carry_pack(Carry carry, uint32_t tile) {
    (void)tile;
    Payload payload = {{0}, carry.has_head != 0};
    acc_to_words(payload.words, carry.tail);
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
    (void)tile;
    return carry_of(acc_from_words(payload.words), payload.flag ? 1 : 0);
}

#define SS_CARRY_SUMS SS_ACC_SUMS

#if SS_CARRY_SUMS
SS_FN Carry carry_warp_sum(Carry carry) {
    const uint32_t headed = warp_ballot(carry.has_head != 0);
    return carry_of(acc_warp_sum_segment(carry.tail, headed), headed != 0 ? 1 : 0);
}
#endif

SS_FN Carry thread_reduce(const uint32_t *values, Heads heads, Chunk chunk) {
    return carry_of(values_reduce(values_of_lane(values, chunk), heads), heads_any(heads) ? 1 : 0);
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    const uint32_t headed = warp_ballot(heads_any(heads));
    const Acc through = warp_scan_segments(values_of_lane(values, chunk), heads, headed, lead);
    return carry_of(through, headed != 0 ? 1 : 0);
}

SS_FN void thread_scan(uint32_t *scanned, const uint32_t *values, Heads heads, Chunk chunk, Carry before_warp,
                       Lead lead, const SsParams *params) {
    const uint32_t headed_below = warp_ballot(heads_any(heads)) & lanes_below();
    values_scan(scanned, values_of_lane(values, chunk), heads,
                carry_join(before_warp, carry_of(lead_value(lead), headed_below)).tail, params);
}

#endif

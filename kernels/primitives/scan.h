/* Scan: a stretch of items reduces to one value. */
#ifndef SS_SCAN_H
#define SS_SCAN_H

#include "common/values.h"

typedef Acc Carry;
typedef Acc Lead;

#define SS_CARRY_ANY_ORDER SS_ACC_ANY_ORDER
#define SS_PAYLOAD_WORDS SS_ACC_WORDS
#define carry_join acc_join
#define carry_shuffle acc_shuffle_carried
#define SS_LEAD_BYTES (4 * SS_ACC_WORDS)
#define lead_to_words acc_to_words
#define lead_from_words acc_from_words

SS_FN Carry carry_identity(void) {
    return SS_ACC_IDENTITY;
}

SS_FN bool carry_hides_earlier(Carry carry) {
    return acc_hides_earlier(carry);
}

SS_FN Payload carry_pack(Carry carry, uint32_t tile) {
    (void)tile;
    Payload payload = {{0}, false};
    acc_to_words(payload.words, carry);
    return payload;
}

SS_FN Carry carry_unpack(Payload payload, uint32_t tile) {
    (void)tile;
    return acc_from_words(payload.words);
}

#define SS_CARRY_SUMS SS_ACC_SUMS

#if SS_CARRY_SUMS
SS_FN Carry carry_warp_sum(Carry carry) {
    return acc_warp_sum(carry);
}
#endif

SS_FN Carry thread_reduce(const uint32_t *values, Heads heads, Chunk chunk) {
    return values_reduce(values_of_lane(values, chunk), heads);
}

SS_FN Carry warp_reduce(const uint32_t *values, Heads heads, Chunk chunk, Lead *lead) {
    const Acc through = acc_warp_scan(thread_reduce(values, heads, chunk), lane_index());
    const Acc before = acc_shuffle(through, lane_index() - 1);
    *lead = lane_index() == 0 ? SS_ACC_IDENTITY : before;
    return through;
}

SS_FN void thread_scan(uint32_t *scanned, const uint32_t *values, Heads heads, Chunk chunk, Carry before_warp,
                       Lead lead, const SsParams *params) {
    values_scan(scanned, values_of_lane(values, chunk), heads, acc_join(before_warp, lead_value(lead)), params);
}

#endif

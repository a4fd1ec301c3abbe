/* Reduces and scans one thread's packed values, starting afresh at each head of a segment. */
#ifndef SS_VALUES_H
#define SS_VALUES_H

#include "common/chunk.h"
#include "common/formats.h"
#include "common/heads.h"

/* Byte sums never unpack: a dot product with ones adds up a word, or its first few bytes. */
#ifdef SS_CONVERTS_TO
#define SS_SUMS_BYTES 0
#else
#define SS_SUMS_BYTES (SS_VALUE_BYTES == 1 && SS_ACC_ADDS)
#endif

/* A thread's packed values, of which the first `valid` lie before the end of the input. */
typedef struct {
    const uint32_t *words;
    uint32_t valid;
} Values;

SS_FN Values values_of_lane(const uint32_t *words, Chunk chunk) {
    const Values values = {words, chunk_part(chunk, lane_index(), SS_ITEMS).valid};
    return values;
}

/* The user's operator may index a table or loop by its operands, so it never sees what lies past the end. What
 * results there is never written, and calling it not empty spares later joins their test. */
SS_FN Acc acc_add_value(Acc acc, Values values, uint32_t index) {
#if SS_SUMS_BYTES
    return dot_bytes(values.words[index / 4], 1U << index % 4 * 8, acc);
#elif defined(SS_ACC_IS_USERS)
    return acc_emptied_if(index < values.valid ? acc_join(acc, acc_of(value_at(values.words, index))) : acc, false);
#else
    return acc_join(acc, acc_of(value_at(values.words, index)));
#endif
}

/* The values from the last head on, or all of them. */
SS_FN Acc values_reduce(Values values, Heads heads) {
    Acc acc = SS_ACC_IDENTITY;
#if SS_SUMS_BYTES
    const int32_t skipped_bits = 8 * (int32_t)heads_last(heads);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_VALUE_WORDS; ++i) {
        const int32_t wanted_bits = 32 * (int32_t)(i + 1) - skipped_bits;
        const uint32_t ones = funnel_right_up_to_32(0, 0x01010101U, (uint32_t)(wanted_bits > 0 ? wanted_bits : 0));
        acc = dot_bytes(values.words[i], 4 * (i + 1) > SS_ITEMS ? ones & low_bits(SS_ITEMS % 4 * 8) : ones, acc);
    }
#else
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEMS; ++i) {
        acc = acc_add_value(heads_has(heads, i) ? SS_ACC_IDENTITY : acc, values, i);
    }
#endif
    return acc;
}

/* Joins the values from the last head in this lane or below to the lane's end. `before` gets that of the lane below.
 * `headed` has a bit for each lane with a head. */
SS_FN Acc warp_scan_segments(Values values, Heads heads, uint32_t headed, Acc *before) {
    const uint32_t lane = lane_index();
    const uint32_t segment_start = highest_bit((headed | 1) & ((2U << lane) - 1));
    const Acc through = acc_warp_scan(values_reduce(values, heads), lane - segment_start);
    const Acc below = acc_shuffle(through, lane - 1);
    *before = lane == 0 ? SS_ACC_IDENTITY : below;
    return through;
}

/* A Lead loses its mark on the way through shared memory. */
SS_FN Acc lead_value(Acc lead) {
    return acc_emptied_if(lead, lane_index() == 0);
}

/* Whether lookahead folds segments by shares. On an H100 that gains up to 7% with narrow values, whose tiles leave the
 * lookahead warp few issue slots, and loses up to 11% with 8-byte ones. */
#define SS_SHARES_SEGMENTS (SS_ACC_ANY_ORDER && SS_RESULT_BYTES < 4)

/* For a run of carries whose values may be joined in any order, one in each lane: every lane keeps a share of the last
 * segment, and this adds a further 32 to it. */
SS_FN Acc segment_share(Acc share, Acc tail, bool has_head) {
    const uint32_t headed = warp_ballot(has_head);
    return headed >> lane_index() > 1 ? SS_ACC_IDENTITY : headed != 0 ? tail : acc_join(share, tail);
}

SS_FN void values_scan_as(uint32_t *scanned, Values values, Heads heads, Acc acc, Acc init, bool inclusive) {
    SS_UNROLL
    for (uint32_t group = 0; group * SS_GROUP < SS_ITEMS; ++group) {
        Acc results[SS_GROUP];
        SS_UNROLL
        for (uint32_t i = 0; i < SS_GROUP; ++i) {
            const Acc before = heads_has(heads, group * SS_GROUP + i) ? init : acc;
            acc = acc_add_value(before, values, group * SS_GROUP + i);
            results[i] = inclusive ? acc : before;
        }
        results_put_group(scanned, group, results);
    }
}

/* An inclusive scan in which a head starts from its own value. */
SS_FN void values_scan_runs(uint32_t *scanned, Values values, Heads heads, Acc acc) {
#if SS_SUMS_BYTES /* one predicated addition depends on the item before, not a choice and an addition */
    SS_UNROLL
    for (uint32_t group = 0; group < SS_VALUE_WORDS; ++group) {
        Acc results[SS_GROUP];
        SS_UNROLL
        for (uint32_t i = 0; i < SS_GROUP; ++i) {
            const uint32_t value = i == 0 ? values.words[group] : byte_of(values.words[group], i);
            acc = results[i] = add_if(!heads_has(heads, group * SS_GROUP + i), value, acc);
        }
        results_put_group(scanned, group, results);
    }
#else
    values_scan_as(scanned, values, heads, acc, SS_ACC_IDENTITY, true);
#endif
}

/* `prefix` joins the values between the segment's head and this thread, without the initial value. */
SS_FN void values_scan(uint32_t *scanned, Values values, Heads heads, Acc prefix, const SsParams *params) {
    const Acc init = initial_value(params);
    if (params->inclusive) {
        values_scan_as(scanned, values, heads, acc_join(init, prefix), init, true);
    } else {
        values_scan_as(scanned, values, heads, acc_join(init, prefix), init, false);
    }
}

#endif

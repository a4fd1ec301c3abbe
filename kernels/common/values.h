/* Reduces and scans one thread's packed values, starting afresh at each head of a segment. */
#ifndef SS_VALUES_H
#define SS_VALUES_H

#include "common/accumulator.h"
#include "common/heads.h"

/* Byte sums never unpack: a dot product with ones adds up a word, or its first few bytes. */
#define SS_SUMS_BYTES (SS_VALUE_BYTES == 1 && SS_ACC_ADDS)

enum { SS_GROUP = SS_VALUE_BYTES < 4 ? 4 / SS_VALUE_BYTES : 1 }; /* values that are packed together */

SS_FN Acc value_at(const uint32_t *words, uint32_t index) {
#if SS_VALUE_BYTES >= 4
    return acc_from_words(words + index * SS_ACC_WORDS);
#elif SS_VALUE_KIND == SS_KIND_FLOAT
    return f32_from_f16(narrow_item(words, index, 2));
#elif SS_VALUE_KIND == SS_KIND_BFLOAT
    return f32_from_bits(narrow_item(words, index, 2) << 16);
#elif SS_VALUE_KIND == SS_KIND_SIGNED && SS_VALUE_BYTES == 1
    return signed_byte(words[index / 4], index % 4);
#elif SS_VALUE_KIND == SS_KIND_SIGNED
    return (int32_t)(narrow_item(words, index, 2) << 16) >> 16;
#elif SS_ACC_ADDS
    return words[index / SS_GROUP] >> index % SS_GROUP * SS_VALUE_BYTES * 8;
#elif SS_VALUE_BYTES == 1
    return byte_of(words[index / 4], index % 4);
#else
    return narrow_item(words, index, 2);
#endif
}

SS_FN void values_put_group(uint32_t *words, uint32_t group, const Acc *values) {
#if SS_VALUE_BYTES >= 4
    acc_to_words(words + group * SS_ACC_WORDS, values[0]);
#elif SS_VALUE_KIND == SS_KIND_FLOAT
    words[group] = f16_pair(values[0], values[1]);
#elif SS_VALUE_KIND == SS_KIND_BFLOAT
    words[group] = bf16_pair(values[0], values[1]);
#elif SS_VALUE_BYTES == 2
    words[group] = pick_bytes(acc_bits(values[0]), acc_bits(values[1]), 0x5410);
#else
    words[group] = pick_bytes(pick_bytes(acc_bits(values[0]), acc_bits(values[1]), 0x40),
                              pick_bytes(acc_bits(values[2]), acc_bits(values[3]), 0x40), 0x5410);
#endif
}

SS_FN Acc acc_add_value(Acc acc, const uint32_t *words, uint32_t index) {
#if SS_SUMS_BYTES
    return dot_bytes(words[index / 4], 1U << index % 4 * 8, acc);
#else
    return acc_join(acc, value_at(words, index));
#endif
}

/* The values from the last head on, or all of them. */
SS_FN Acc values_reduce(const uint32_t *words, Heads heads) {
    Acc acc = SS_ACC_IDENTITY;
#if SS_SUMS_BYTES
    const int32_t skipped_bits = 8 * (int32_t)heads_last(heads);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_VALUE_WORDS; ++i) {
        const int32_t wanted_bits = 32 * (int32_t)(i + 1) - skipped_bits;
        const uint32_t ones = funnel_right_up_to_32(0, 0x01010101U, (uint32_t)(wanted_bits > 0 ? wanted_bits : 0));
        acc = dot_bytes(words[i], 4 * (i + 1) > SS_ITEMS ? ones & low_bits(SS_ITEMS % 4 * 8) : ones, acc);
    }
#else
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEMS; ++i) {
        acc = acc_add_value(heads_has(heads, i) ? SS_ACC_IDENTITY : acc, words, i);
    }
#endif
    return acc;
}

/* Joins the values from the last head in this lane or below to the lane's end. `before` gets that of the lane below.
 * `headed` has a bit for each lane with a head. */
SS_FN Acc warp_scan_segments(const uint32_t *words, Heads heads, uint32_t headed, Acc *before) {
    const uint32_t lane = lane_index();
    const uint32_t segment_start = highest_bit((headed | 1) & ((2U << lane) - 1));
    const Acc through = acc_warp_scan(values_reduce(words, heads), lane - segment_start);
    const Acc below = acc_shuffle(through, lane - 1);
    *before = lane == 0 ? SS_ACC_IDENTITY : below;
    return through;
}

/* Whether lookahead folds segments by shares. On an H100 that gains up to 7% with narrow values, whose tiles leave the
 * lookahead warp few issue slots, and loses up to 11% with 8-byte ones. */
#define SS_SHARES_SEGMENTS (SS_ACC_ANY_ORDER && SS_VALUE_BYTES < 4)

/* For a run of carries whose values may be joined in any order, one in each lane: every lane keeps a share of the last
 * segment, and this adds a further 32 to it. */
SS_FN Acc segment_share(Acc share, Acc tail, bool has_head) {
    const uint32_t headed = warp_ballot(has_head);
    return headed >> lane_index() > 1 ? SS_ACC_IDENTITY : headed != 0 ? tail : acc_join(share, tail);
}

SS_FN void values_scan_as(uint32_t *words, Heads heads, Acc acc, Acc init, bool inclusive) {
    SS_UNROLL
    for (uint32_t group = 0; group * SS_GROUP < SS_ITEMS; ++group) {
        Acc results[SS_GROUP];
        SS_UNROLL
        for (uint32_t i = 0; i < SS_GROUP; ++i) {
            const Acc before = heads_has(heads, group * SS_GROUP + i) ? init : acc;
            acc = acc_add_value(before, words, group * SS_GROUP + i);
            results[i] = inclusive ? acc : before;
        }
        values_put_group(words, group, results);
    }
}

/* An inclusive scan in which a head starts from its own value. */
SS_FN void values_scan_runs(uint32_t *words, Heads heads, Acc acc) {
#if SS_SUMS_BYTES /* one predicated addition depends on the item before, not a choice and an addition */
    SS_UNROLL
    for (uint32_t group = 0; group < SS_VALUE_WORDS; ++group) {
        Acc results[SS_GROUP];
        SS_UNROLL
        for (uint32_t i = 0; i < SS_GROUP; ++i) {
            const uint32_t value = i == 0 ? words[group] : byte_of(words[group], i);
            acc = results[i] = add_if(!heads_has(heads, group * SS_GROUP + i), value, acc);
        }
        values_put_group(words, group, results);
    }
#else
    values_scan_as(words, heads, acc, SS_ACC_IDENTITY, true);
#endif
}

/* Scans in place. `prefix` joins the values between the segment's head and this thread, without the initial value. */
SS_FN void values_scan(uint32_t *words, Heads heads, Acc prefix, const SsParams *params) {
    const Acc init = value_at(params->init, 0);
    if (params->inclusive) {
        values_scan_as(words, heads, acc_join(init, prefix), init, true);
    } else {
        values_scan_as(words, heads, acc_join(init, prefix), init, false);
    }
}

#endif

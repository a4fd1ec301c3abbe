/* A result as registers hold it, the accumulator that values are combined in, and the operator. */
#ifndef SS_ACCUMULATOR_H
#define SS_ACCUMULATOR_H

#include "common/words.h"

#define SS_ACC_IS_FLOAT (SS_RESULT_KIND == SS_KIND_FLOAT || SS_RESULT_KIND == SS_KIND_BFLOAT)
#define SS_ACC_IS_COMPOUND (SS_RESULT_KIND == SS_KIND_COMPOUND)

enum { SS_ITEM_WORDS = (SS_RESULT_BYTES + 3) / 4 };

#if SS_ACC_IS_COMPOUND
#include "common/compound.h"
#else

/* Narrow integers widen to a word. Their sums need no masking: the low bits are right whatever lies above. */
#if SS_RESULT_BYTES == 16
typedef unsigned __int128 Bits;
typedef __int128 SignedBits;
#elif SS_RESULT_BYTES == 8
typedef uint64_t Bits;
typedef int64_t SignedBits;
#else
typedef uint32_t Bits;
typedef int32_t SignedBits;
#endif

#if SS_ACC_IS_FLOAT && SS_RESULT_BYTES == 8
typedef double Result;
#define result_from_bits f64_from_bits
#define result_bits f64_bits
#define acc_min f64_min
#define acc_max f64_max
#define SS_MIN_IDENTITY f64_from_bits(0x7ff8000000000000ULL) /* a NaN, which min and max skip */
#define SS_MAX_IDENTITY SS_MIN_IDENTITY
#elif SS_ACC_IS_FLOAT
typedef float Result;
#define result_from_bits f32_from_bits
#define result_bits f32_bits
#define acc_min f32_min
#define acc_max f32_max
#define SS_MIN_IDENTITY f32_from_bits(0x7fc00000U)
#define SS_MAX_IDENTITY SS_MIN_IDENTITY
#else
#if SS_RESULT_KIND == SS_KIND_SIGNED
typedef SignedBits Result;
#define SS_MIN_IDENTITY ((Result)(~(Bits)0 >> 1))
#else
typedef Bits Result;
#define SS_MIN_IDENTITY (~(Bits)0)
#endif
#define SS_MAX_IDENTITY (~SS_MIN_IDENTITY)

SS_FN Result result_from_bits(Bits bits) {
    return (Result)bits;
}

SS_FN Bits result_bits(Result result) {
    return (Bits)result;
}

SS_FN Result acc_min(Result a, Result b) {
    return b < a ? b : a;
}

SS_FN Result acc_max(Result a, Result b) {
    return b > a ? b : a;
}
#endif

SS_FN Result result_from_words(const uint32_t *words) {
    Bits bits = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEM_WORDS; ++i) {
        bits |= (Bits)words[i] << 32 * i;
    }
    return result_from_bits(bits);
}

SS_FN void result_to_words(uint32_t *words, Result result) {
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEM_WORDS; ++i) {
        words[i] = (uint32_t)(result_bits(result) >> 32 * i);
    }
}

#endif

/* The operator's header gives:
 *
 *   Acc                         from common/with_identity.h, or from common/optional.h if it has no exact identity
 *   acc_join, SS_ACC_IDENTITY   the first operand comes earlier in the input
 *   SS_ACC_ANY_ORDER            whether no regrouping or swap changes a bit
 *   SS_ACC_ADDS                 whether it is addition, so that narrow integers can stay packed
 *   acc_hides_earlier           whether nothing before this value can affect a join with it
 *   SS_ACC_IS_USERS             defined for an operator from a file, which must see no value from past the end
 */
#include SS_OPERATOR

SS_FN Acc acc_shuffle(Acc acc, uint32_t lane) {
    uint32_t words[SS_ACC_WORDS];
    acc_to_words(words, acc);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ACC_WORDS; ++i) {
        words[i] = warp_shuffle(words[i], lane);
    }
    return acc_from_words(words);
}

/* acc_shuffle is for what threads reduce to, which is never empty. A carry can be. */
SS_FN Acc acc_shuffle_carried(Acc acc, uint32_t lane) {
    return acc_emptied_if(acc_shuffle(acc, lane), acc_is_empty_in(acc, lane));
}

/* Joins each lane's value with those of the `reach` lanes below it. */
SS_FN Acc acc_warp_scan(Acc acc, uint32_t reach) {
    SS_UNROLL
    for (uint32_t step = 1; step < SS_LANES; step *= 2) {
        const Acc earlier = acc_shuffle(acc, lane_index() - step);
        acc = step <= reach ? acc_join(earlier, acc) : acc;
    }
    return acc;
}

#define SS_ACC_SUMS (SS_WARP_SUMS && SS_ACC_ADDS && SS_ACC_ANY_ORDER)

#if SS_ACC_SUMS
/* Every word but the highest goes in halves, whose sums keep their carries. */
SS_FN Acc acc_warp_sum(Acc acc) {
    uint32_t words[SS_ACC_WORDS];
    acc_to_words(words, acc);
    Bits sum = (Bits)warp_sum(words[SS_ACC_WORDS - 1]) << 32 * (SS_ACC_WORDS - 1);
    SS_UNROLL
    for (uint32_t half = 0; half + 2 < 2 * SS_ACC_WORDS; ++half) {
        sum += (Bits)warp_sum(narrow_item(words, half, 2)) << 16 * half;
    }
    return result_from_bits(sum);
}

/* Of the lanes from the last one in `headed` on. */
SS_FN Acc acc_warp_sum_segment(Acc acc, uint32_t headed) {
    return acc_warp_sum(headed >> lane_index() > 1 ? SS_ACC_IDENTITY : acc);
}
#endif

#endif

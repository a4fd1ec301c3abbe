/* A head is an item whose key differs from the one before, that starts a segment, or that a flag or predicate keeps. A
 * thread has one bit for each of its items. */
#ifndef SS_HEADS_H
#define SS_HEADS_H

#include "common/chunk.h"

enum { SS_HEAD_WORDS = (SS_ITEMS + 31) / 32 };

typedef struct {
    uint32_t bits[(1 + SS_DEALS) * SS_HEAD_WORDS]; /* a second mask is of what a second predicate keeps */
} Heads;

SS_FN Heads heads_none(void) {
    const Heads heads = {{0}};
    return heads;
}

#if SS_DEALS
SS_FN Heads heads_second(Heads heads) {
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        heads.bits[i] = heads.bits[SS_HEAD_WORDS + i];
    }
    return heads;
}
#endif

SS_FN bool heads_has(Heads heads, uint32_t index) {
    return (heads.bits[index / 32] & 1U << index % 32) != 0;
}

SS_FN uint32_t heads_count(Heads heads) {
    uint32_t count = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        count += count_bits(heads.bits[i]);
    }
    return count;
}

SS_FN bool heads_any(Heads heads) {
    uint32_t any = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        any |= heads.bits[i];
    }
    return any != 0;
}

/* The last head's index; 0 without one. */
SS_FN uint32_t heads_last(Heads heads) {
    uint32_t word = heads.bits[0] | 1;
    uint32_t first = 0;
    SS_UNROLL
    for (uint32_t i = 1; i < SS_HEAD_WORDS; ++i) {
        first = heads.bits[i] != 0 ? 32 * i : first;
        word = heads.bits[i] != 0 ? heads.bits[i] : word;
    }
    return first + highest_bit(word);
}

/* Nothing past the end of the input is a head. */
SS_FN Heads heads_within(Heads heads, Chunk mine) {
    SS_UNROLL
    for (uint32_t i = 0; i < sizeof heads.bits / 4; ++i) {
        const uint32_t first = i % SS_HEAD_WORDS * 32;
        heads.bits[i] &= low_bits(ss_max(mine.valid, first) - first);
    }
    return heads;
}

#endif

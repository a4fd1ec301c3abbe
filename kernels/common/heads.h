/* A head is an item whose key differs from the one before. A thread keeps one bit for each of its items. */
#ifndef SS_HEADS_H
#define SS_HEADS_H

#include "common/chunk.h"

enum { SS_HEAD_WORDS = (SS_ITEMS + 31) / 32 };

typedef struct {
    uint32_t bits[SS_HEAD_WORDS];
} Heads;

SS_FN Heads heads_none(void) {
    const Heads heads = {{0}};
    return heads;
}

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
    uint32_t last = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        last = heads.bits[i] != 0 ? 32 * i + highest_bit(heads.bits[i]) : last;
    }
    return last;
}

#if SS_KEYED

enum { SS_ONE_KEY_WORDS = (SS_KEY_BYTES + 3) / 4 };

typedef struct {
    uint32_t previous[SS_ONE_KEY_WORDS]; /* the key before this thread's first */
    uint32_t words[SS_KEY_WORDS];
} Keys;

SS_FN Keys keys_from_shared(uint32_t offset) {
    Keys keys;
    shared_read(keys.previous, offset - SS_KEY_BYTES, SS_KEY_BYTES);
    words_from_shared(keys.words, offset, SS_THREAD_KEY_BYTES, SS_KEY_BYTES);
    return keys;
}

#if SS_KEY_KIND == SS_KIND_UNSIGNED && SS_KEY_BYTES < 4

/* Compares a word of keys at once with the same word shifted by one key. Adding all ones below each key's top bit
 * carries any difference into that bit, and a dot product with powers of two gathers those bits, times 128. */
SS_FN Heads keys_compare(const Keys *keys) {
    const uint32_t key_bits = 8 * SS_KEY_BYTES;
    const uint32_t per_word = 4 / SS_KEY_BYTES;
    const uint32_t tops = SS_KEY_BYTES == 1 ? 0x80808080U : 0x80008000U;
    const uint32_t weights = SS_KEY_BYTES == 1 ? 0x08040201U : 0x02000100U;
    Heads heads = heads_none();
    uint32_t before = keys->previous[0] << (32 - key_bits);
    uint32_t gathered = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_KEY_WORDS; ++i) {
        const uint32_t key = i * per_word;
        const uint32_t change = keys->words[i] ^ funnel_right(before, keys->words[i], 32 - key_bits);
        gathered = dot_bytes((((change & ~tops) + ~tops) | change) & tops, weights << key % 8, gathered);
        before = keys->words[i];
        if ((key + per_word) % 8 == 0 || i + 1 == SS_KEY_WORDS) {
            const uint32_t byte = key % 32 / 8;
            heads.bits[key / 32] += byte == 0 ? gathered >> 7 : gathered << (8 * byte - 7);
            gathered = 0;
        }
    }
    return heads;
}

#else

SS_FN bool keys_differ(const uint32_t *a, uint32_t a_index, const uint32_t *b, uint32_t b_index) {
#if SS_KEY_KIND == SS_KIND_BFLOAT
    return f32_from_bits(narrow_item(a, a_index, 2) << 16) != f32_from_bits(narrow_item(b, b_index, 2) << 16);
#elif SS_KEY_KIND == SS_KIND_FLOAT && SS_KEY_BYTES == 2
    return f32_from_f16(narrow_item(a, a_index, 2)) != f32_from_f16(narrow_item(b, b_index, 2));
#elif SS_KEY_KIND == SS_KIND_FLOAT && SS_KEY_BYTES == 4
    return f32_from_bits(a[a_index]) != f32_from_bits(b[b_index]);
#elif SS_KEY_KIND == SS_KIND_FLOAT
    return f64_from_bits(join_words(a[2 * a_index], a[2 * a_index + 1])) !=
           f64_from_bits(join_words(b[2 * b_index], b[2 * b_index + 1]));
#else
    uint32_t change = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ONE_KEY_WORDS; ++i) {
        change |= a[a_index * SS_ONE_KEY_WORDS + i] ^ b[b_index * SS_ONE_KEY_WORDS + i];
    }
    return change != 0;
#endif
}

SS_FN Heads keys_compare(const Keys *keys) {
    Heads heads = heads_none();
    heads.bits[0] = keys_differ(keys->previous, 0, keys->words, 0) ? 1 : 0;
    SS_UNROLL
    for (uint32_t i = 1; i < SS_ITEMS; ++i) {
        heads.bits[i / 32] |= keys_differ(keys->words, i - 1, keys->words, i) ? 1U << i % 32 : 0;
    }
    return heads;
}

#endif

/* The input's first item is a head, and nothing past its end is. */
SS_FN Heads keys_heads(const Keys *keys, Chunk mine) {
    Heads heads = keys_compare(keys);
    heads.bits[0] |= mine.first == 0 ? 1 : 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        heads.bits[i] &= low_bits(ss_max(mine.valid, 32 * i) - 32 * i);
    }
    return heads;
}

#endif

#endif

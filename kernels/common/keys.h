/* Finds the heads among a thread's keys or flags. */
#ifndef SS_KEYS_H
#define SS_KEYS_H

#include "common/direct.h"
#include "common/heads.h"

enum { SS_ONE_KEY_WORDS = (SS_KEY_BYTES + 3) / 4 };

typedef struct {
    uint32_t previous[SS_ONE_KEY_WORDS]; /* the key before this thread's first, with a history */
    uint32_t earlier[SS_ONE_KEY_WORDS];  /* the one before that, with a history of two */
    uint32_t words[SS_KEY_WORDS];
} Keys;

SS_FN Keys keys_from_shared(uint32_t offset) {
    Keys keys = {{0}, {0}, {0}};
    if (SS_KEY_HISTORY > 0) {
        shared_read(keys.previous, offset - SS_KEY_BYTES, SS_KEY_BYTES);
    }
    if (SS_KEY_HISTORY > 1) {
        shared_read(keys.earlier, offset - 2 * SS_KEY_BYTES, SS_KEY_BYTES);
    }
    words_from_shared(keys.words, offset, SS_THREAD_KEY_BYTES, SS_KEY_BYTES);
    return keys;
}

SS_FN Keys keys_from_input(const SsParams *params, Chunk chunk) {
    const Chunk mine = chunk_part(chunk, lane_index(), SS_ITEMS);
    const uint64_t address = keys_address(params) + mine.first * SS_KEY_BYTES;
    Keys keys = {{0}, {0}, {0}};
    if (SS_KEY_HISTORY > 0 && mine.first > 0 && mine.valid > 0) {
        input_read(keys.previous, address - SS_KEY_BYTES, SS_KEY_BYTES);
    }
    if (SS_KEY_HISTORY > 1 && mine.first > 1 && mine.valid > 0) {
        input_read(keys.earlier, address - 2 * (uint64_t)SS_KEY_BYTES, SS_KEY_BYTES);
    }
    words_from_input(keys.words, params, key_input(params), SS_KEY_BYTES, chunk, false);
    return keys;
}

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

#if SS_KEY_KIND == SS_KIND_FLAG || (SS_KEY_KIND == SS_KIND_UNSIGNED && SS_KEY_BYTES < 4)

/* Which bit of each key's place keys_changed sets. */
enum { SS_CHANGED_BIT = SS_KEY_BYTES == 2 && SS_SM >= 90 ? 0 : 8 * SS_KEY_BYTES - 1 };

/* Marks the keys of a word that are not 0. Adding all ones below a key's top bit carries any of them into that bit. */
SS_FN uint32_t keys_changed(uint32_t change) {
    const uint32_t tops = SS_KEY_BYTES == 1 ? 0x80808080U : 0x80008000U;
    return SS_CHANGED_BIT == 0 ? halves_not_zero(change) : (((change & ~tops) + ~tops) | change) & tops;
}

/* Compares a word of keys at once with the same word shifted by one key, or flags with zero. A dot product with powers
 * of two gathers the marks, which keep their place within a byte. */
SS_FN Heads keys_compare(const Keys *keys) {
    const uint32_t key_bits = 8 * SS_KEY_BYTES;
    const uint32_t per_word = 4 / SS_KEY_BYTES;
    const uint32_t place = SS_CHANGED_BIT % 8;
    const uint32_t weights = SS_KEY_BYTES == 1 ? 0x08040201U : 0x00020001U << SS_CHANGED_BIT / 8 * 8;
    Heads heads = heads_none();
    uint32_t before = keys->previous[0] << (32 - key_bits);
    uint32_t gathered = 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_KEY_WORDS; ++i) {
        const uint32_t key = i * per_word;
        const uint32_t others = SS_KEY_KIND == SS_KIND_FLAG ? 0 : funnel_right(before, keys->words[i], 32 - key_bits);
        gathered = dot_bytes(keys_changed(keys->words[i] ^ others), weights << key % 8, gathered);
        before = keys->words[i];
        if ((key + per_word) % 8 == 0 || i + 1 == SS_KEY_WORDS) {
            const uint32_t byte = key % 32 / 8;
            heads.bits[key / 32] += byte == 0 ? gathered >> place : gathered << (8 * byte - place);
            gathered = 0;
        }
    }
    return heads;
}

#else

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

/* A turn is a head after an item that is none, or the reverse. So turns alternate: the second item of a run, then the
 * first item after that run. */
SS_FN Heads heads_turns(Heads heads, bool head_before) {
    uint32_t before = head_before ? 1 : 0;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        const uint32_t word = heads.bits[i];
        heads.bits[i] = word ^ (word << 1 | before);
        before = word >> 31;
    }
    return heads;
}

/* The input's first key is a head. A primitive that asks for a history of two gets the turns in their place. */
SS_FN Heads keys_heads(const Keys *keys, Chunk mine) {
    Heads heads = keys_compare(keys);
    heads.bits[0] |= SS_KEY_HISTORY > 0 && mine.first == 0 ? 1 : 0;
    if (SS_KEY_HISTORY > 1) {
        heads = heads_turns(heads, mine.first <= 1 || keys_differ(keys->earlier, 0, keys->previous, 0));
    }
    return heads_within(heads, mine);
}

#endif

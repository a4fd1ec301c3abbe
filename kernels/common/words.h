/* Moves a thread's consecutive items between memory and registers, where they stay packed in 32-bit words.
 * Every size is a constant, so the loops unroll and the arrays stay in registers. */
#ifndef SS_WORDS_H
#define SS_WORDS_H

#include "intrinsics/intrinsics.h"

/* The widest access that divides `bytes`. */
SS_FN uint32_t widest_access(uint32_t bytes) {
    return ss_min(bytes & (0 - bytes), SS_VECTOR);
}

/* Item `index` of `item_bytes` (4 at most), zero-extended. */
SS_FN uint32_t narrow_item(const uint32_t *words, uint32_t index, uint32_t item_bytes) {
    const uint32_t at = index * item_bytes;
    return words[at / 4] >> at % 4 * 8 & ~0U >> (32 - 8 * item_bytes);
}

/* `width` bytes from byte `at` of the words, in the form that the write intrinsics take. */
SS_FN void words_get(uint32_t *part, const uint32_t *words, uint32_t at, uint32_t width) {
    SS_UNROLL
    for (uint32_t i = 0; i < (width + 3) / 4; ++i) {
        part[i] = words[at / 4 + i] >> at % 4 * 8;
    }
}

/* The reverse. Parts narrower than a word must be put in ascending order. */
SS_FN void words_put(uint32_t *words, const uint32_t *part, uint32_t at, uint32_t width) {
    SS_UNROLL
    for (uint32_t i = 0; i < (width + 3) / 4; ++i) {
        words[at / 4 + i] = at % 4 == 0 ? part[i] : words[at / 4 + i] | part[i] << at % 4 * 8;
    }
}

/* Takes `bytes` from byte `shift` of `raw`, which is a multiple of `align` below `width`. It spoils `raw`. */
SS_FN void words_shift(uint32_t *words, uint32_t *raw, uint32_t bytes, uint32_t shift, uint32_t width, uint32_t align) {
    const uint32_t count = (bytes + 3) / 4;
    SS_UNROLL
    for (uint32_t step = 2; step > 0; --step) {
        const bool moves = 4 * step < width && 4 * step >= align && (shift & 4 * step) != 0;
        SS_UNROLL
        for (uint32_t i = 0; i < count + step; ++i) {
            raw[i] = moves ? raw[i + step] : raw[i];
        }
    }
    SS_UNROLL
    for (uint32_t i = 0; i < count; ++i) {
        words[i] = align < 4 ? funnel_right(raw[i], raw[i + 1], shift % 4 * 8) : raw[i];
    }
}

/* Reads whole aligned accesses around a misaligned range and shifts them in registers. Narrower accesses would
 * conflict on banks, since threads lie a whole number of vectors apart. */
SS_FN void words_from_shared_shifted(uint32_t *words, uint32_t offset, uint32_t bytes, uint32_t align) {
    const uint32_t width = ss_max(widest_access(bytes), 4);
    const uint32_t whole = ss_round_up(bytes, width);
    const uint32_t shift = offset % width;
    uint32_t raw[SS_MOST_WORDS + 8] = {0};
    SS_UNROLL
    for (uint32_t at = 0; at < whole; at += width) {
        shared_read(raw + at / 4, offset - shift + at, width);
    }
    if (shift + bytes > whole) {
        shared_read(raw + whole / 4, offset - shift + whole, width);
    }
    words_shift(words, raw, bytes, shift, width, align);
}

/* `offset` need only be a multiple of `align`, as an item's is. What lies past `bytes` in the last word is arbitrary.
 */
SS_FN void words_from_shared(uint32_t *words, uint32_t offset, uint32_t bytes, uint32_t align) {
    const uint32_t width = widest_access(bytes);
    if (width < 4 || (width > align && offset % width != 0)) {
        words_from_shared_shifted(words, offset, bytes, align);
        return;
    }
    SS_UNROLL
    for (uint32_t at = 0; at < bytes; at += width) {
        shared_read(words + at / 4, offset + at, width);
    }
}

/* `offset` is aligned to the widest access. */
SS_FN void words_to_shared(uint32_t offset, const uint32_t *words, uint32_t bytes) {
    const uint32_t width = widest_access(bytes);
    SS_UNROLL
    for (uint32_t at = 0; at < bytes; at += width) {
        uint32_t part[4];
        words_get(part, words, at, width);
        shared_write(offset + at, part, width);
    }
}

/* One item. A tuple takes several accesses. */
SS_FN void item_from_shared(uint32_t *words, uint32_t offset, uint32_t bytes, uint32_t align) {
    SS_UNROLL
    for (uint32_t at = 0; at < bytes; at += align) {
        uint32_t part[4];
        shared_read(part, offset + at, align);
        words_put(words, part, at, align);
    }
}

SS_FN void item_to_output_if(bool wanted, uint64_t address, const uint32_t *words, uint32_t bytes, uint32_t align) {
    SS_UNROLL
    for (uint32_t at = 0; at < bytes; at += align) {
        uint32_t part[4];
        words_get(part, words, at, align);
        output_write_if(wanted, address + at, part, align);
    }
}

#endif

/* Moves a thread's items straight between global memory and its registers. That goes by aligned vectors at any address,
 * which are shifted in registers. A vector here is the widest access that divides a thread's bytes. */
#ifndef SS_DIRECT_H
#define SS_DIRECT_H

#include "common/chunk.h"

/* A thread's items on their way in. Offsets are in bytes from `origin`, the aligned address at or before the first.
 * It needs shift..to, and may read from..limit. */
typedef struct {
    uint64_t origin;
    uint32_t shift, to, from, limit;
    uint32_t raw[SS_MOST_WORDS + 8];
} Direct;

SS_FN void direct_begin(Direct *direct, const SsParams *params, Input input, Chunk mine) {
    const uint32_t bytes = SS_ITEMS * input.item_bytes;
    const uint32_t width = widest_access(bytes);
    const uint32_t shift = width > input.align ? (uint32_t)input.address % width : 0;
    const uint64_t left = params->n - mine.first;
    const Direct begun = {input.address - shift + mine.first * input.item_bytes,
                          shift,
                          mine.valid > 0 ? shift + mine.valid * input.item_bytes : 0,
                          mine.first == 0 ? shift : 0,
                          shift + (left < 2 * SS_ITEMS ? (uint32_t)left : 2 * SS_ITEMS) * input.item_bytes,
                          {0}};
    *direct = begun;
    const uint32_t end = width > input.align ? ss_min(begun.to, begun.limit & (0 - width)) : begun.to;
    SS_UNROLL
    for (uint32_t at = 0; at < bytes + (width > input.align ? width : 0); at += width) {
        uint32_t part[4] = {0, 0, 0, 0};
        if (at < end && (at > 0 || begun.from == 0)) {
            input_read(part, begun.origin + at, width);
        }
        words_put(direct->raw, part, at, width);
    }
}

/* The vector at `edge` lies partly outside the array, so it is read item by item. */
SS_FN void direct_read_edge(Direct *direct, Input input, uint32_t edge) {
    const uint32_t bytes = SS_ITEMS * input.item_bytes;
    const uint32_t width = widest_access(bytes);
    const uint32_t inside = low_bits(direct->limit - edge) & ~low_bits(edge == 0 ? direct->from : 0);
    uint32_t vector[4] = {0, 0, 0, 0};
    SS_UNROLL
    for (uint32_t at = 0; at < width; at += input.align) {
        uint32_t part[4] = {0, 0, 0, 0};
        if ((inside & 1U << at) != 0) {
            input_read(part, direct->origin + edge + at, input.align);
        }
        words_put(vector, part, at, input.align);
    }
    SS_UNROLL
    for (uint32_t at = 0; at < bytes + width; at += ss_min(width, 4)) {
        direct->raw[at / 4] |= at - at % width == edge ? vector[at % width / 4] << at % 4 * 8 : 0;
    }
}

/* What lies past the thread's valid items is arbitrary. */
SS_FN void direct_end(Direct *direct, Input input, uint32_t *words) {
    const uint32_t bytes = SS_ITEMS * input.item_bytes;
    const uint32_t width = widest_access(bytes);
    const uint32_t last = direct->limit & (0 - width);
    SS_NO_UNROLL
    for (uint32_t edge = direct->from != 0 ? 0 : last; width > input.align && edge < direct->to;
         edge = edge < last ? last : direct->to) {
        direct_read_edge(direct, input, edge);
    }
    if (direct->shift != 0) {
        words_shift(direct->raw, bytes, direct->shift, width, input.align);
    }
    SS_UNROLL
    for (uint32_t i = 0; i < (bytes + 3) / 4; ++i) {
        words[i] = direct->raw[i];
    }
}

#if !SS_COMPACTS

enum { SS_RESULT_ROOM = SS_RESULT_WORDS + 8 };

/* Writes the first `bytes` of a vector, item by item. */
SS_FN void direct_write_edge(uint64_t address, const uint32_t *vector, uint32_t bytes) {
    SS_UNROLL
    for (uint32_t at = 0; at + SS_RESULT_ALIGN < widest_access(SS_THREAD_RESULT_BYTES); at += SS_RESULT_ALIGN) {
        uint32_t part[4];
        words_get(part, vector, at, SS_RESULT_ALIGN);
        output_write_if(at < bytes, address + at, part, SS_RESULT_ALIGN);
    }
}

/* For a warp with `bytes` of results for `address`. It writes those before the first aligned vector, and moves the
 * others down by as many, across lanes too. It returns how many that was. */
SS_FN uint32_t warp_align_results(uint32_t results[SS_RESULT_ROOM], uint64_t address, uint32_t bytes) {
    const uint32_t width = widest_access(SS_THREAD_RESULT_BYTES);
    const uint32_t begin = width > SS_RESULT_ALIGN ? (0 - (uint32_t)address) % width : 0;
    if (begin != 0) {
        direct_write_edge(address, results, lane_index() == 0 ? ss_min(begin, bytes) : 0);
        uint32_t next[4];
        SS_UNROLL
        for (uint32_t i = 0; i < (width + 3) / 4; ++i) {
            next[i] = warp_shuffle(results[i], (lane_index() + 1) % SS_LANES);
        }
        if (width == 2) {
            results[SS_RESULT_WORDS - 1] &= 0xffffU;
        }
        words_put(results, next, SS_THREAD_RESULT_BYTES, width);
        words_shift(results, SS_THREAD_RESULT_BYTES, begin, width, SS_RESULT_ALIGN);
    }
    return begin;
}

SS_FN void warp_write_direct(uint32_t results[SS_RESULT_ROOM], uint64_t address, uint32_t bytes) {
    const uint32_t width = widest_access(SS_THREAD_RESULT_BYTES);
    const uint32_t first = warp_align_results(results, address, bytes) + lane_index() * SS_THREAD_RESULT_BYTES;
    const uint32_t left = ss_max(bytes, first) - first;
    const uint32_t last = left & (0 - width);
    SS_UNROLL
    for (uint32_t at = 0; at < SS_THREAD_RESULT_BYTES; at += width) {
        uint32_t part[4];
        words_get(part, results, at, width);
        output_write_if(at < last, address + first + at, part, width);
    }
    if (width > SS_RESULT_ALIGN && last < left && last < SS_THREAD_RESULT_BYTES) {
        uint32_t vector[4] = {0, 0, 0, 0};
        SS_UNROLL
        for (uint32_t at = 0; at < SS_THREAD_RESULT_BYTES; at += ss_min(width, 4)) {
            vector[at % width / 4] = at - at % width == last ? results[at / 4] >> at % 4 * 8 : vector[at % width / 4];
        }
        direct_write_edge(address + first + last, vector, left - last);
    }
}

#endif

#endif

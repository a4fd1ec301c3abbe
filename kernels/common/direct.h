/* Moves a thread's items straight between global memory and its registers, by vectors: the widest access that divides
 * its bytes. Off alignment, a warp moves the aligned vectors around its items and shifts them in registers. At the ends
 * of an array, where those would reach outside, it goes item by item. A warp takes one way as a whole, since two in
 * turn would be two trips to memory. */
#ifndef SS_DIRECT_H
#define SS_DIRECT_H

#include "common/chunk.h"

/* With only two items to a vector, moving them singly costs no more. */
SS_FN bool is_worth_shifting(uint32_t bytes, uint32_t align) {
    return widest_access(bytes) >= 4 * align;
}

SS_FN void words_from_input_by(uint32_t *words, uint64_t address, uint32_t bytes, uint32_t width, uint32_t valid) {
    SS_UNROLL
    for (uint32_t at = 0; at < bytes; at += width) {
        uint32_t part[4] = {0, 0, 0, 0};
        if (at < valid) {
            input_read(part, address + at, width);
        }
        words_put(words, part, at, width);
    }
}

/* Reads this thread's part of a warp's chunk. What lies past the end of the input is zero. A shift waits for its load,
 * so keys that are read next start on their way before it. */
SS_FN void words_from_input(uint32_t *words, const SsParams *params, Input input, uint32_t align, Chunk chunk,
                            bool keys_follow) {
    const Chunk mine = chunk_part(chunk, lane_index(), SS_ITEMS);
    const uint64_t address = input.address + mine.first * input.item_bytes;
    const uint32_t bytes = SS_ITEMS * input.item_bytes;
    const uint32_t width = widest_access(bytes);
    const uint32_t shift = (uint32_t)address % width;
    if (mine.valid == SS_ITEMS && shift == 0) {
        words_from_input_by(words, address, bytes, width, bytes);
    } else if (is_worth_shifting(bytes, align) && chunk.first > 0 &&
               chunk.first + SS_WARP_ITEMS + SS_ITEMS <= params->n) {
        uint32_t raw[SS_MOST_WORDS + 8] = {0};
        if (keys_follow) {
            input_prefetch(keys_address(params) + mine.first * SS_KEY_BYTES);
        }
        words_from_input_by(raw, address - shift, bytes + width, width, bytes + width);
        words_shift(words, raw, bytes, shift, width, align);
    } else {
        words_from_input_by(words, address, bytes, align, mine.valid * input.item_bytes);
    }
}

#if !SS_COMPACTS

SS_FN void words_to_output_by(uint64_t address, const uint32_t *words, uint32_t width, uint32_t valid) {
    SS_UNROLL
    for (uint32_t at = 0; at < SS_THREAD_RESULT_BYTES; at += width) {
        uint32_t part[4];
        words_get(part, words, at, width);
        if (at < valid) {
            output_write(address + at, part, width);
        }
    }
}

/* For a whole warp whose results go to an `address` off alignment. Each lane gets in `shifted` what lies from its first
 * aligned vector on, into the next lane's items. That leaves the first lane's first few and the last lane's last, which
 * this writes. It returns how many bytes the lane has. */
SS_FN uint32_t warp_align_results(uint32_t *shifted, const uint32_t *words, uint64_t address) {
    const uint32_t lane = lane_index();
    const uint32_t width = widest_access(SS_THREAD_RESULT_BYTES);
    const uint32_t last = SS_THREAD_RESULT_BYTES - width;
    const uint32_t shift = (0 - (uint32_t)address) % width;
    uint32_t raw[SS_RESULT_WORDS + 8] = {0};
    uint32_t edge[4] = {0, 0, 0, 0};
    SS_UNROLL
    for (uint32_t i = 0; i < SS_RESULT_WORDS; ++i) {
        raw[i] = words[i];
    }
    SS_UNROLL
    for (uint32_t i = 0; i < width / 4; ++i) {
        raw[SS_RESULT_WORDS + i] = warp_shuffle(words[i], (lane + 1) % SS_LANES);
        edge[i] = lane == 0 ? words[i] : words[last / 4 + i];
    }
    words_shift(shifted, raw, SS_THREAD_RESULT_BYTES, shift, width, SS_RESULT_ALIGN);
    const uint32_t edge_bytes = lane == 0 ? low_bits(shift) : lane == SS_LANES - 1 ? ~low_bits(shift) : 0;
    const uint64_t edge_address = address + (lane == 0 ? 0 : SS_LANES * SS_THREAD_RESULT_BYTES - width);
    SS_UNROLL
    for (uint32_t at = 0; at < width; at += SS_RESULT_ALIGN) {
        uint32_t part[4];
        words_get(part, edge, at, SS_RESULT_ALIGN);
        output_write_if((edge_bytes >> at & 1) != 0, edge_address + at, part, SS_RESULT_ALIGN);
    }
    return lane == SS_LANES - 1 ? last : SS_THREAD_RESULT_BYTES;
}

/* Writes this thread's part of a warp's results. */
SS_FN void words_to_output(const SsParams *params, const uint32_t *words, Chunk chunk) {
    const Chunk mine = chunk_part(chunk, lane_index(), SS_ITEMS);
    const uint64_t address = output_address(params, 0) + mine.first * SS_RESULT_BYTES;
    const uint32_t width = widest_access(SS_THREAD_RESULT_BYTES);
    if (mine.valid == SS_ITEMS && address % width == 0) {
        words_to_output_by(address, words, width, SS_THREAD_RESULT_BYTES);
    } else if (is_worth_shifting(SS_THREAD_RESULT_BYTES, SS_RESULT_ALIGN) && chunk.valid == SS_WARP_ITEMS) {
        uint32_t shifted[SS_RESULT_WORDS];
        const uint32_t bytes =
            warp_align_results(shifted, words, output_address(params, 0) + chunk.first * SS_RESULT_BYTES);
        words_to_output_by(address + (0 - (uint32_t)address) % width, shifted, width, bytes);
    } else {
        words_to_output_by(address, words, SS_RESULT_ALIGN, mine.valid * SS_RESULT_BYTES);
    }
}

#endif

#endif

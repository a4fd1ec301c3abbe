/* A chunk is a stretch of consecutive items: a tile, or one warp's or one thread's part of it.
 * A warp moves a chunk between global and shared memory as aligned vectors, plus single bytes at ragged edges. */
#ifndef SS_CHUNK_H
#define SS_CHUNK_H

#include "common/words.h"

typedef struct {
    uint64_t first;
    uint32_t valid; /* items before the end of the input */
} Chunk;

/* The threads that share a tile. A kernel that may be resident is launched with fewer than its most, where that
 * spreads the items over the SMs more evenly. */
SS_FN uint32_t tile_threads(void) {
#if !SS_LOOKAHEAD && SS_GRID == SS_GRID_RESIDENT
    return block_threads();
#else
    return SS_WARPS * SS_LANES;
#endif
}

SS_FN uint32_t tile_warps(void) {
    return tile_threads() / SS_LANES;
}

SS_FN uint32_t tile_items(void) {
    return tile_threads() * SS_ITEMS;
}

SS_FN Chunk tile_chunk(const SsParams *params, uint32_t tile) {
    Chunk chunk;
    chunk.first = (uint64_t)tile * tile_items();
    chunk.valid = tile + 1 < params->tiles ? tile_items() : (uint32_t)(params->n - chunk.first);
    return chunk;
}

SS_FN Chunk chunk_part(Chunk whole, uint32_t index, uint32_t items) {
    const uint32_t skipped = index * items;
    Chunk part;
    part.first = whole.first + skipped;
    part.valid = ss_min(ss_max(whole.valid, skipped) - skipped, items);
    return part;
}

/* One input array. Keys are read with a `history`: some items from before the chunk. */
typedef struct {
    uint64_t address;
    uint32_t item_bytes, history;
} Input;

SS_FN Input key_input(const SsParams *params) {
    const Input input = {keys_address(params), SS_KEY_BYTES, SS_KEY_HISTORY};
    return input;
}

SS_FN Input value_input(const SsParams *params) {
    const Input input = {values_address(params), SS_VALUE_BYTES, 0};
    return input;
}

/* How far past its place in the layout an input is staged. A warp's chunk is a multiple of 32 bytes, so all agree. */
SS_FN uint32_t staging_shift(Input input) {
    return (uint32_t)(input.address % SS_VECTOR);
}

/* Byte offsets from `origin`, the aligned address at or before a chunk's first item. The chunk needs from..to. The
 * vectors cover begin..end: they reach beyond the chunk where they can, but never beyond the caller's array. */
typedef struct {
    uint64_t origin;
    int32_t from, begin, end, to;
} Span;

SS_FN Span chunk_span(const SsParams *params, Input input, Chunk chunk) {
    const uint32_t shift = staging_shift(input);
    const uint64_t items_after = params->n - chunk.first - chunk.valid;
    const uint32_t bytes_after = items_after < SS_VECTOR ? (uint32_t)items_after * input.item_bytes : SS_VECTOR;
    const uint32_t to = shift + chunk.valid * input.item_bytes;
    Span span;
    span.origin = input.address - shift + chunk.first * input.item_bytes;
    span.from = (int32_t)shift - (int32_t)(chunk.first == 0 ? 0 : input.history * input.item_bytes);
    span.to = (int32_t)to;
    span.begin = (chunk.first == 0 ? span.from + SS_VECTOR - 1 : span.from) & -SS_VECTOR;
    span.end = (int32_t)(to + ss_min(bytes_after, SS_VECTOR - 1)) & -SS_VECTOR;
    span.end = span.end < span.begin ? span.begin : span.end;
    return span;
}

/* Copies the bytes that the vectors miss: lanes 0-15 those before, lanes 16-31 those after. `origin` goes to `home`. */
SS_FN void warp_stage_edges(Span span, uint32_t home) {
    const int32_t lane = (int32_t)lane_index();
    const int32_t at = lane < SS_VECTOR ? span.begin - SS_VECTOR + lane : span.end + lane - SS_VECTOR;
    if (at >= span.from && at < span.to) {
        uint32_t byte;
        input_read(&byte, span.origin + (uint64_t)(int64_t)at, 1);
        shared_write(home + (uint32_t)at, &byte, 1);
    }
}

/* Writes a warp's scanned values from the aligned offset `home`, coalesced, to any item-aligned address. */
SS_FN void warp_drain(uint64_t address, uint32_t home, uint32_t bytes) {
    const uint32_t lane = lane_index();
    const uint32_t begin = (uint32_t)((0 - address) % SS_VECTOR);
    const uint32_t end = begin + (ss_max(bytes, begin) - begin) / SS_VECTOR * SS_VECTOR;
    SS_UNROLL
    for (uint32_t round = 0; round < (SS_THREAD_RESULT_BYTES + SS_VECTOR - 1) / SS_VECTOR; ++round) {
        const uint32_t at = begin + (round * SS_LANES + lane) * SS_VECTOR;
        if (at < end) {
            uint32_t vector[4];
            words_from_shared(vector, home + at, SS_VECTOR, SS_RESULT_ALIGN);
            output_write(address + at, vector, SS_VECTOR);
        }
    }
    const uint32_t at = lane < SS_VECTOR ? lane : end + lane - SS_VECTOR;
    if (at < bytes && (lane >= SS_VECTOR || at < begin)) {
        uint32_t byte;
        shared_read(&byte, home + at, 1);
        output_write(address + at, &byte, 1);
    }
}

/* Starts a tile on its way to L2, shared among `threads` threads. */
SS_FN void tile_prefetch(const SsParams *params, uint32_t tile, uint32_t thread, uint32_t threads) {
    const Chunk chunk = tile_chunk(params, tile);
    SS_NO_UNROLL
    for (uint32_t at = thread * SS_LINE; at < chunk.valid * ss_max(SS_KEY_BYTES, SS_VALUE_BYTES);
         at += threads * SS_LINE) {
        if (at < chunk.valid * SS_KEY_BYTES) {
            input_prefetch(keys_address(params) + chunk.first * SS_KEY_BYTES + at);
        }
        if (at < chunk.valid * SS_VALUE_BYTES) {
            input_prefetch(values_address(params) + chunk.first * SS_VALUE_BYTES + at);
        }
    }
}

#endif

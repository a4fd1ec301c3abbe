/* The lengths of generated runs of keys, and of segments. */
#ifndef ENGINE_VERIFY_RUNS_H
#define ENGINE_VERIFY_RUNS_H

#include "engine/verify/data_spec.h"

/* Bit k of an edge's number says whether item k of its four is a head. Between edges all are, or none. */
static inline uint64_t run_to_short_edge(const DataSpec *data_spec, uint64_t start) {
    uint64_t next = start + 1;
    for (;; ++next) {
        const uint64_t edge = (next + 2) / data_spec->tile_items;
        const uint64_t place = (next + 2) % data_spec->tile_items;
        if (((place < 4 ? edge >> place : hash_at(data_spec->seed, edge)) & 1) != 0) {
            return next - start;
        }
    }
}

/* Mixed runs: each stretch has its own longest, so some warps are full of heads and some tiles have none. */
typedef struct {
    uint64_t end, longest;
} Scale;

static inline Scale scale_at(const DataSpec *data_spec, uint64_t start) {
    const uint64_t longest[] = {1, 2, 3, 8, 40, 700, 3 * (uint64_t)data_spec->tile_items};
    const uint64_t length = data_spec->tile_items / 2 + 13;
    return (Scale){(start / length + 1) * length,
                   longest[hash_at(~data_spec->seed, start / length) % COUNT_OF(longest)]};
}

SPECIALISED uint64_t run_length(const DataSpec *data_spec, Scale *scale, uint64_t start, uint64_t random) {
    const uint64_t tile = data_spec->tile_items;
    switch (data_spec->keys) {
    case KEYS_UNIFORM:
        return 1 + (uint64_t)((Scalar)random * data_spec->density >> 64);
    case KEYS_PAIRS:
        return 2;
    case KEYS_TILE_EDGES: { /* to an edge one to three tiles on, give or take an item; now and then a lone item */
        const uint64_t edge = ((start + 2) / tile + 1 + random % 3) * tile;
        return random % 5 == 0 ? 1 : edge - start + (random >> 8) % 3 - 1;
    }
    case KEYS_SHORT_ON_EDGES:
        return run_to_short_edge(data_spec, start);
    case KEYS_DENSE_START:
        return start >= tile && (start - tile) % 4 == 0 ? 3 : 1;
    case KEYS_ONE_GAP:
        return start == 0 ? one_gap_items(data_spec->tile_items) : 1;
    case KEYS_SPECIAL:
        return 1 + random % 3;
    default:
        *scale = start < scale->end ? *scale : scale_at(data_spec, start);
        return 1 + (uint64_t)((Scalar)random * scale->longest >> 64);
    }
}

#endif

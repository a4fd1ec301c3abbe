/* Shared-memory layouts. The host sizes launches with the routines that the kernels index by;
 * in a kernel every argument is a constant, so they fold away. */
#ifndef SS_LAYOUT_H
#define SS_LAYOUT_H

#include "abi.h"

enum {
    SS_LANES = 32,
    SS_VECTOR = 16, /* bytes in the widest access, and the granule of asynchronous copies */
    SS_LINE = 128,  /* bulk copies are fastest between addresses that agree modulo this */
    SS_FINDERS = 4, /* lookahead's warps that find segments by turns, since that takes longer than a tile may */
    SS_STAGE_TICKET = 48,
    SS_STAGE_LISTED = 56,
    SS_STAGE_PREFIX = 64
};

typedef struct {
    uint32_t key_bytes, value_bytes; /* 0 for an input that the primitive lacks */
    uint32_t warps;                  /* that share a tile */
    uint32_t items;                  /* per thread */
    uint32_t carry_slot;             /* bytes of room for a Carry */
    uint32_t lead_words;
    uint32_t key_history; /* how many keys before its own a thread looks at */
    bool compacts;
    uint32_t packed_bytes; /* of a listed item, where a warp packs them in its room; else 0 */
    uint32_t result_bytes; /* of a value once it is converted */
    bool deals;            /* its items to three outputs, by two masks of heads (common/dealing.h) */
    bool segmented;        /* its heads come from common/segments.h */
} SsShape;

SS_FN uint32_t ss_round_up(uint32_t value, uint32_t step) {
    return (value + step - 1) / step * step;
}

SS_FN uint32_t ss_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

SS_FN uint32_t ss_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Up to this many of a warp's heads are listed at once. More are packed, or listed in rounds of a mask word a lane. */
SS_FN uint32_t ss_most_sparse_heads(SsShape shape) {
    const uint32_t words = (shape.items + 31) / 32;
    if (shape.packed_bytes != 0) {
        return SS_LANES * shape.items / 16;
    }
    return words == 1 ? SS_LANES * shape.items / 2 : SS_LANES * ((shape.items + words - 1) / words);
}

/* A warp that compacts lists the 16-bit positions of its heads, after up to 31 gaps. */
SS_FN uint32_t ss_listing_bytes(SsShape shape) {
    const uint32_t most =
        shape.packed_bytes == 0 && shape.items <= 32 ? SS_LANES * shape.items : ss_most_sparse_heads(shape);
    return shape.compacts && !shape.deals ? ss_round_up(2 * (most + SS_LANES), SS_VECTOR) : 0;
}

SS_FN uint32_t ss_mask_words(SsShape shape) {
    const uint32_t masks = shape.deals ? 2 : shape.key_bytes != 0 || shape.compacts || shape.segmented ? 1 : 0;
    return masks * ((shape.items + 31) / 32);
}

/* In lookback, a warp has room for its listing, or for its threads' masks. */
SS_FN uint32_t ss_block_list_bytes(SsShape shape) {
    return shape.segmented ? 4 * SS_LANES * ss_mask_words(shape) : ss_listing_bytes(shape);
}

/* In lookahead, a warp packs in the room of its listing. */
SS_FN uint32_t ss_ring_list_bytes(SsShape shape) {
    const uint32_t gaps = (shape.deals ? 3U : 2U) * SS_VECTOR;
    const uint32_t packed = shape.packed_bytes == 0 ? 0 : SS_LANES * shape.items * shape.packed_bytes + gaps;
    return ss_max(ss_listing_bytes(shape), packed);
}

/* Results of another size than the values cannot replace them. So each output warp has room for its own, before that of
 * its listing, and the stages hold only input. */
SS_FN uint32_t ss_ring_result_bytes(SsShape shape) {
    return shape.result_bytes == shape.value_bytes
               ? 0
               : ss_round_up(SS_LANES * shape.items * shape.result_bytes + SS_VECTOR, SS_LINE);
}

/* Words that a reduce thread leaves for its output thread: its Lead, then its masks of heads. */
SS_FN uint32_t ss_note_words(SsShape shape) {
    return shape.lead_words + ss_mask_words(shape);
}

SS_FN uint32_t ss_room_before_keys(SsShape shape) {
    return ss_max(shape.key_history * shape.key_bytes, SS_VECTOR);
}

/* Items are staged at their global address modulo 16, and the keys' history goes before them. So every buffer has a
 * vector or more of room on both sides, and the offsets below are those of item 0 when the input is aligned. A tile of
 * whole lines has a line after it, which ring.h uses. */
typedef struct {
    uint32_t totals, notes, keys, values; /* within a stage, which starts with its mbarriers */
    uint32_t stage_bytes;
    uint32_t results, positions; /* after the last stage */
    uint32_t bytes;
} SsRingLayout;

SS_FN SsRingLayout ss_ring_layout(SsShape shape, uint32_t stages) {
    const uint32_t threads = shape.warps * SS_LANES;
    const uint32_t key_tile = threads * shape.items * shape.key_bytes;
    const uint32_t value_tile = threads * shape.items * shape.value_bytes;
    SsRingLayout layout;
    layout.totals = SS_STAGE_PREFIX + shape.carry_slot;
    layout.notes = layout.totals + shape.warps * shape.carry_slot;
    layout.keys = ss_round_up(layout.notes + threads * 4 * ss_note_words(shape) + ss_room_before_keys(shape), SS_LINE);
    layout.values = layout.keys + (key_tile == 0 ? 0 : ss_round_up(key_tile + SS_VECTOR, SS_LINE));
    layout.stage_bytes = layout.values + (value_tile == 0 ? 0 : ss_round_up(value_tile + SS_VECTOR, SS_LINE));
    layout.results = stages * layout.stage_bytes;
    layout.positions = layout.results + shape.warps * ss_ring_result_bytes(shape);
    layout.bytes = layout.positions + shape.warps * ss_ring_list_bytes(shape);
    return layout;
}

/* Lookback: the ticket, a carry for each warp, then a slice for each warp that keys and values use in turn. Where
 * both are listed they lie side by side. */
typedef struct {
    uint32_t totals, slices, slice_bytes, positions, bytes;
    uint32_t values; /* within a slice */
    uint32_t groups; /* a carry for each 32 earlier tiles, if the grid may be resident */
} SsBlockLayout;

SS_FN SsBlockLayout ss_block_layout(SsShape shape, bool transposes, bool resident) {
    const bool needs_slices = transposes || shape.compacts; /* listed items are picked out of the slice */
    const bool lists_both = shape.compacts && shape.key_history != 0 && shape.value_bytes != 0;
    const uint32_t key_chunk = SS_LANES * shape.items * shape.key_bytes;
    SsBlockLayout layout;
    layout.values = lists_both ? key_chunk + 2 * SS_VECTOR : 0;
    const uint32_t value_chunk = SS_LANES * shape.items * ss_max(shape.value_bytes, shape.result_bytes);
    const uint32_t chunks = ss_max(key_chunk, layout.values + value_chunk);
    layout.totals = shape.carry_slot;
    layout.slices = layout.totals + shape.warps * shape.carry_slot + ss_room_before_keys(shape);
    layout.slice_bytes = needs_slices ? chunks + (shape.deals ? 2U : 1U) * SS_VECTOR + ss_room_before_keys(shape) : 0;
    layout.positions = layout.slices + shape.warps * layout.slice_bytes;
    layout.groups = layout.positions + shape.warps * ss_block_list_bytes(shape);
    layout.bytes = layout.groups + (resident ? shape.warps * shape.carry_slot : 0);
    return layout;
}

#endif

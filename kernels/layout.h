/* Shared-memory layouts and tile-state sizes. The host sizes launches with the routines that the kernels index by;
 * in a kernel every argument is a constant, so they fold away. */
#ifndef SS_LAYOUT_H
#define SS_LAYOUT_H

#include "abi.h"

enum {
    SS_LANES = 32,
    SS_VECTOR = 16,     /* bytes in the widest access, and the granule of asynchronous copies */
    SS_LINE = 128,      /* bulk copies are fastest between addresses that agree modulo this */
    SS_CARRY_SLOT = 32, /* room for any primitive's carry */
    SS_STAGE_TICKET = 48,
    SS_STAGE_RUNS = 56,
    SS_STAGE_PREFIX = 64,
    SS_STAGE_TOTALS = 96
};

typedef struct {
    uint32_t key_bytes;   /* 0 in scan */
    uint32_t value_bytes; /* 0 in rle */
    uint32_t warps;       /* that share a tile */
    uint32_t items;       /* per thread */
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

/* 64-bit words in a tile's state, each with 32 bits of payload. An rle aggregate fits one; its prefix does not. */
SS_FN uint32_t ss_state_words(SsShape shape, bool holds_prefixes) {
    if (shape.value_bytes == 0) {
        return holds_prefixes ? 4 : 1;
    }
    return ss_max(shape.value_bytes / 4, 1);
}

/* An rle warp lists the 16-bit positions of its heads, at most a mask word's for each lane, after up to 31 gaps. */
SS_FN uint32_t ss_head_list_bytes(SsShape shape) {
    const uint32_t words = (shape.items + 31) / 32;
    return shape.value_bytes == 0 ? SS_LANES * ((shape.items + words - 1) / words + 1) * 2 : 0;
}

/* Words that a reduce thread leaves for its output thread: its prefix within the warp, then its head mask. */
SS_FN uint32_t ss_note_words(SsShape shape) {
    return ss_max(shape.value_bytes / 4, 1) + (shape.key_bytes == 0 ? 0 : (shape.items + 31) / 32);
}

/* Items are staged at their global address modulo 16, and the previous key goes before them. So every buffer has a
 * vector of room on both sides, and the offsets below are those of item 0 when the input is aligned. */
typedef struct {
    uint32_t notes, keys, values; /* within a stage, which starts with its mbarriers */
    uint32_t stage_bytes;
    uint32_t positions; /* after the last stage */
    uint32_t bytes;
} SsRingLayout;

SS_FN SsRingLayout ss_ring_layout(SsShape shape, uint32_t stages) {
    const uint32_t threads = shape.warps * SS_LANES;
    const uint32_t key_tile = threads * shape.items * shape.key_bytes;
    const uint32_t value_tile = threads * shape.items * shape.value_bytes;
    SsRingLayout layout;
    layout.notes = SS_STAGE_TOTALS + shape.warps * SS_CARRY_SLOT;
    layout.keys = ss_round_up(layout.notes + threads * 4 * ss_note_words(shape) + SS_VECTOR, SS_LINE);
    layout.values = layout.keys + (key_tile == 0 ? 0 : ss_round_up(key_tile + SS_VECTOR, SS_LINE));
    layout.stage_bytes = layout.values + (value_tile == 0 ? 0 : ss_round_up(value_tile + SS_VECTOR, SS_LINE));
    layout.positions = stages * layout.stage_bytes;
    layout.bytes = layout.positions + shape.warps * ss_head_list_bytes(shape);
    return layout;
}

/* Lookback: the ticket, a carry for each warp, then a slice for each warp that keys and values use in turn. */
typedef struct {
    uint32_t totals, slices, slice_bytes, positions, bytes;
} SsBlockLayout;

SS_FN SsBlockLayout ss_block_layout(SsShape shape, bool transposes) {
    const bool needs_slices = transposes || shape.value_bytes == 0; /* rle picks its keys out of the slice */
    const uint32_t chunk = SS_LANES * shape.items * ss_max(shape.key_bytes, shape.value_bytes);
    SsBlockLayout layout;
    layout.totals = SS_CARRY_SLOT;
    layout.slices = layout.totals + shape.warps * SS_CARRY_SLOT + SS_VECTOR;
    layout.slice_bytes = needs_slices ? chunk + 2 * SS_VECTOR : 0;
    layout.positions = layout.slices + shape.warps * layout.slice_bytes;
    layout.bytes = layout.positions + shape.warps * ss_head_list_bytes(shape);
    return layout;
}

#endif

/* The `load` and `store` knobs: how a lookback warp gets its chunk into registers, and its results out.
 * `slice` is the warp's own piece of shared memory. */
#ifndef SS_LOOKBACK_ACCESS_H
#define SS_LOOKBACK_ACCESS_H

#include "common/direct.h"
#include "pipelines/workspace.h"

typedef struct {
    Heads heads;
    uint32_t values[SS_VALUED ? SS_VALUE_WORDS : 1];
    uint32_t listed; /* for a compacted list: where the warp's keys or values are in shared memory */
} Items;

/* A load is awaited only where its word is used, and this one arrives last. */
SS_FN uint32_t last_word_loaded(const Items *items) {
    return SS_READS_VALUES ? items->values[sizeof items->values / 4 - 1] : items->heads.bits[0];
}

SS_FN SsBlockLayout block_layout(void) {
    return ss_block_layout(shape(), SS_LOAD == SS_ACCESS_WARP_TRANSPOSE || SS_STORE == SS_ACCESS_WARP_TRANSPOSE,
                           SS_GRID == SS_GRID_RESIDENT);
}

SS_FN uint32_t warp_slice(uint32_t warp) {
    return block_layout().slices + warp * block_layout().slice_bytes;
}

/* Where values go in a slice. */
SS_FN uint32_t value_slice(uint32_t slice) {
    return slice + ss_block_layout(shape(), true, false).values;
}

SS_FN uint32_t warp_list_room(uint32_t warp) {
    return block_layout().positions + warp * ss_block_list_bytes(shape());
}

#if SS_SEGMENTED
/* It is called while the values load. */
SS_FN void warp_find_segments(Items *items, const SsParams *params, Chunk chunk) {
    const Marks marks = {warp_list_room(warp_index()), SS_LANES};
    warp_mark_heads(params, chunk, marks);
    warp_sync();
    items->heads = heads_within(heads_from_marks(marks, lane_index()), chunk_part(chunk, lane_index(), SS_ITEMS));
}
#else
#define warp_find_segments(...)
#endif

#if SS_LOAD == SS_ACCESS_WARP_TRANSPOSE

/* A chunk on its way from global to shared memory. Keys and values are both requested before either is awaited.
 * The first input can bypass the registers, which leaves room for more blocks. The second may have to wait for the
 * slice. */
typedef struct {
    Span span;
    bool async;
    uint32_t vectors[SS_MOST_WORDS / 4 + 2][4];
} Fetch;

SS_FN uint32_t fetch_rounds(Input input) {
    return (SS_WARP_ITEMS * input.item_bytes + 2 * SS_VECTOR - 1) / (SS_LANES * SS_VECTOR) + 1;
}

SS_FN int32_t fetch_offset(const Fetch *fetch, uint32_t round) {
    return fetch->span.begin + (int32_t)((round * SS_LANES + lane_index()) * SS_VECTOR);
}

SS_FN void fetch_begin(Fetch *fetch, const SsParams *params, Input input, Chunk chunk, uint32_t slice, bool first) {
    const Span nothing = {0, 0, 0, 0, 0};
    fetch->span = chunk.valid > 0 ? chunk_span(params, input, chunk) : nothing;
    fetch->async = first && SS_SM >= 80 && SS_MODIFIER == SS_MODIFIER_DEFAULT;
    const uint64_t address = fetch->span.origin + (uint64_t)(int64_t)fetch_offset(fetch, 0);
    SS_UNROLL
    for (uint32_t round = 0; round < fetch_rounds(input); ++round) {
        const int32_t at = fetch_offset(fetch, round);
        if (at < fetch->span.end && fetch->async) {
            async_load(slice + (uint32_t)at, address + round * SS_LANES * SS_VECTOR);
        } else if (at < fetch->span.end) {
            input_read(fetch->vectors[round], address + round * SS_LANES * SS_VECTOR, SS_VECTOR);
        }
    }
}

/* Returns where this thread's items are. */
SS_FN uint32_t fetch_end(const Fetch *fetch, Input input, uint32_t slice) {
    warp_stage_edges(fetch->span, slice);
    SS_UNROLL
    for (uint32_t round = 0; round < fetch_rounds(input); ++round) {
        const int32_t at = fetch_offset(fetch, round);
        if (at < fetch->span.end && !fetch->async) {
            shared_write(slice + (uint32_t)at, fetch->vectors[round], SS_VECTOR);
        }
    }
    if (fetch->async) {
        async_wait();
    }
    warp_sync();
    return slice + staging_shift(input) + lane_index() * SS_ITEMS * input.item_bytes;
}

SS_FN void warp_load(Items *items, const SsParams *params, Chunk chunk, uint32_t slice) {
    items->heads = heads_none();
#if SS_KEYED
    Fetch key_fetch;
    fetch_begin(&key_fetch, params, key_input(params), chunk, slice, true);
#endif
#if SS_VALUED
    Fetch value_fetch;
    fetch_begin(&value_fetch, params, value_input(params), chunk, value_slice(slice),
                !SS_KEYED || (SS_COMPACTS && !SS_LISTS_VALUES));
#endif
#if SS_KEYED
    const Keys keys = keys_from_shared(fetch_end(&key_fetch, key_input(params), slice));
    items->heads = keys_heads(&keys, chunk_part(chunk, lane_index(), SS_ITEMS));
    items->listed = slice + staging_shift(key_input(params));
    warp_sync();
#endif
    warp_find_segments(items, params, chunk);
#if SS_VALUED
    const uint32_t mine = fetch_end(&value_fetch, value_input(params), value_slice(slice));
    if (SS_READS_VALUES) {
        words_from_shared(items->values, mine, SS_THREAD_VALUE_BYTES, SS_VALUE_ALIGN);
    }
    if (SS_LISTS_VALUES) {
        items->listed = slice + staging_shift(value_input(params));
    }
#endif
}

#else

SS_FN void warp_load(Items *items, const SsParams *params, Chunk chunk, uint32_t slice) {
    items->heads = heads_none();
    items->listed = slice;
#if SS_VALUED
    words_from_input(items->values, params, value_input(params), SS_VALUE_ALIGN, chunk, SS_KEYED);
    if (SS_LISTS_VALUES || SS_LISTS_PAIRS) {
        words_to_shared(value_slice(slice) + lane_index() * SS_THREAD_VALUE_BYTES, items->values,
                        SS_THREAD_VALUE_BYTES);
    }
#endif
    warp_find_segments(items, params, chunk);
#if SS_KEYED
    const Keys keys = keys_from_input(params, chunk);
    items->heads = keys_heads(&keys, chunk_part(chunk, lane_index(), SS_ITEMS));
    if (SS_COMPACTS && !SS_LISTS_VALUES) {
        words_to_shared(slice + lane_index() * SS_THREAD_KEY_BYTES, keys.words, SS_THREAD_KEY_BYTES);
    }
#endif
}

#endif

#if !SS_COMPACTS

SS_FN void warp_write(const SsParams *params, Ticket ticket, uint32_t warp, uint32_t slice, const Items *items,
                      Chunk chunk, Carry before, Lead lead) {
    (void)ticket, (void)warp;
    uint32_t scanned[SS_RESULT_WORDS] = {0};
    thread_scan(scanned, items->values, items->heads, chunk, before, lead, params);
    if (SS_STORE == SS_ACCESS_WARP_TRANSPOSE) {
        words_to_shared(slice + lane_index() * SS_THREAD_RESULT_BYTES, scanned, SS_THREAD_RESULT_BYTES);
        warp_sync();
        warp_drain(output_address(params, 0) + chunk.first * SS_RESULT_BYTES, slice, chunk.valid * SS_RESULT_BYTES);
    } else {
        words_to_output(params, scanned, chunk);
    }
}

#else

#if SS_JOINS
/* A run's total is its last scanned value, which any lane may have to write. */
SS_FN void warp_stage_scan(const SsParams *params, const Items *items, Chunk chunk, Carry before, Lead lead,
                           uint32_t home) {
    uint32_t scanned[SS_RESULT_WORDS] = {0};
    thread_scan(scanned, items->values, items->heads, chunk, before, lead, params);
    words_to_shared(home + lane_index() * SS_THREAD_RESULT_BYTES, scanned, SS_THREAD_RESULT_BYTES);
    warp_sync();
}
#else
#define warp_stage_scan(...)
#endif

SS_FN void warp_write(const SsParams *params, Ticket ticket, uint32_t warp, uint32_t slice, const Items *items,
                      Chunk chunk, Carry before, Lead lead) {
    warp_stage_scan(params, items, chunk, before, lead, value_slice(slice));
    const uint32_t shift =
        SS_LISTS_PAIRS && SS_LOAD == SS_ACCESS_WARP_TRANSPOSE ? staging_shift(value_input(params)) : 0;
    const Staged staged = {items->listed, SS_LISTED_BYTES, value_slice(slice) + shift, warp_list_room(warp),
                           slice - SS_VECTOR};
    warp_compact(params, chunk, items->heads, before, lead, staged, ticket.epoch);
}

#endif

#endif

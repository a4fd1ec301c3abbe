/* Finds the heads of a chunk from the caller's offsets, or from the length of a row. One warp does so for all the
 * threads that share the chunk, while its values are on their way.
 *
 * The offsets may hold anything. Only those that lie in the chunk are marked, and each step moves on through them. */
#ifndef SS_SEGMENTS_H
#define SS_SEGMENTS_H

#include "common/heads.h"

/* An offset, or a place among them. Both are below 2^31, or 2^63. */
#if SS_OFFSET_BYTES == 4
typedef uint32_t Offset;
#else
typedef uint64_t Offset;
#endif

enum {
    SS_OFFSET_LOADS = SS_LOOKAHEAD ? 16 : 4, /* that a lane has in flight; lookahead's chunk is a whole tile */
    SS_OFFSET_BATCH = SS_OFFSET_LOADS * SS_LANES,
    SS_PROBES = 2 /* the same, in a search */
};

/* The threads' masks of heads in shared memory. They lie word by word. */
typedef struct {
    uint32_t start, threads;
} Marks;

SS_FN uint32_t mark_word(Marks marks, uint32_t thread, uint32_t word) {
    return marks.start + 4 * (word * marks.threads + thread);
}

SS_FN Heads heads_from_marks(Marks marks, uint32_t thread) {
    Heads heads;
    SS_UNROLL
    for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
        shared_read(&heads.bits[word], mark_word(marks, thread, word), 4);
    }
    return heads;
}

SS_FN uint32_t within_reach(uint64_t items) {
    return items < 1U << 30 ? (uint32_t)items : 1U << 30;
}

SS_FN void warp_mark_rows(uint64_t row_items, Chunk chunk, Marks marks) {
    const uint32_t row = within_reach(row_items);
    const uint32_t next = within_reach(row_items - 1 - (chunk.first + row_items - 1) % row_items);
    uint32_t pattern = 1;
    for (uint32_t step = row; step < 32; step *= 2) {
        pattern |= pattern << step;
    }
    SS_NO_UNROLL
    for (uint32_t base = 0; base < marks.threads; base += SS_LANES) {
        SS_UNROLL
        for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
            const uint32_t at = (base + lane_index()) * SS_ITEMS + 32 * word;
            const uint32_t distance = at <= next ? next - at : row - 1 - (at - next - 1) % row;
            const uint32_t bits = pattern << distance % 32 & (distance < 32 ? ~0U : 0);
            shared_write(mark_word(marks, base + lane_index(), word), &bits, 4);
        }
    }
}

/* The last segment's offset stands for all places after it. */
SS_FN uint64_t offset_address(const SsParams *params, Offset place) {
    const Offset last = (Offset)params->segments - 1;
    return params->offsets + (uint64_t)(place < last ? place : last) * SS_OFFSET_BYTES;
}

SS_FN Offset offset_at(const SsParams *params, Offset place) {
    uint32_t words[2] = {0, 0};
    input_read(words, offset_address(params, place), SS_OFFSET_BYTES);
    return (Offset)join_words(words[0], words[1]);
}

/* Returns a place from `place` on that is at most half a batch before the first offset of `item` or more. Every chunk's
 * first probes are the same, so only its last come from memory. */
SS_FN Offset warp_seek(const SsParams *params, Offset place, Offset item) {
    for (Offset step = (Offset)params->segments - place; step > SS_OFFSET_BATCH / 2;) {
        Offset probed[SS_PROBES];
        step = step / (SS_PROBES * SS_LANES + 1) + 1;
        SS_UNROLL
        for (uint32_t i = 0; i < SS_PROBES; ++i) {
            probed[i] = offset_at(params, place + step * (i * SS_LANES + lane_index() + 1));
        }
        SS_UNROLL
        for (uint32_t i = 0; i < SS_PROBES; ++i) {
            place += step * count_bits(warp_ballot(probed[i] < item));
        }
    }
    return place;
}

typedef struct {
    Offset first, last;
} Batch;

SS_FN Batch warp_mark_batch(const SsParams *params, Offset place, Chunk chunk, Marks marks) {
    Offset offsets[SS_OFFSET_LOADS];
    SS_UNROLL
    for (uint32_t i = 0; i < SS_OFFSET_LOADS; ++i) {
        offsets[i] = offset_at(params, place + i * SS_LANES + lane_index());
    }
    SS_UNROLL
    for (uint32_t i = 0; i < SS_OFFSET_LOADS; ++i) {
        const Offset distance = offsets[i] - (Offset)chunk.first;
        const uint32_t item = (uint32_t)distance % SS_ITEMS;
        if (distance < chunk.valid && place + i * SS_LANES + lane_index() < (Offset)params->segments) {
            shared_or(mark_word(marks, (uint32_t)distance / SS_ITEMS, item / 32), 1U << item % 32);
        }
    }
    const Offset first = (Offset)warp_shuffle_64(offsets[0], 0);
    const Batch batch = {first, (Offset)warp_shuffle_64(offsets[SS_OFFSET_LOADS - 1], SS_LANES - 1)};
    return batch;
}

/* Where the chunk's first batch would be if all segments were alike. Among random lengths that is off by less than the
 * square root of their number, so with few it usually saves the search its trip to memory. */
SS_FN Offset likely_place(const SsParams *params, Chunk chunk) {
    const float share = (float)chunk.first / (float)params->n;
    return ss_max((uint32_t)(share * (float)params->segments), SS_OFFSET_BATCH / 3) - SS_OFFSET_BATCH / 3;
}

SS_FN void warp_mark_offsets(const SsParams *params, Chunk chunk, Marks marks) {
    const uint32_t none = 0;
    SS_NO_UNROLL
    for (uint32_t at = lane_index(); at < SS_HEAD_WORDS * marks.threads; at += SS_LANES) {
        shared_write(marks.start + 4 * at, &none, 4);
    }
    warp_sync();
    const bool is_dense = params->segments * (SS_TILE_ITEMS / SS_OFFSET_BATCH) > params->n;
    bool guesses = params->segments <= (uint64_t)SS_OFFSET_BATCH * SS_OFFSET_BATCH;
    bool seeks = !guesses;
    Offset place = guesses ? likely_place(params, chunk) : 0;
    Offset wanted = (Offset)chunk.first; /* the offsets below it are done with */
    const Offset end = wanted + chunk.valid;
    while (wanted < end && place < (Offset)params->segments) {
        place = seeks ? warp_seek(params, place, wanted) : place;
        if (SS_LOOKAHEAD && is_dense) {
            input_prefetch(offset_address(params, place + SS_OFFSET_BATCH + lane_index() * SS_LINE / SS_OFFSET_BYTES));
        }
        const Batch batch = warp_mark_batch(params, place, chunk, marks);
        const bool is_too_far = guesses && place > 0 && batch.first > wanted;
        seeks = is_too_far || batch.last < wanted; /* after a batch of empty segments, millions may follow */
        wanted = seeks ? wanted : batch.last < end ? batch.last + 1 : end;
        place = is_too_far ? 0 : place + SS_OFFSET_BATCH;
        guesses = false;
    }
}

/* The marks of items past the end are arbitrary. */
SS_FN void warp_mark_heads(const SsParams *params, Chunk chunk, Marks marks) {
    if (params->row_items != 0) {
        warp_mark_rows(params->row_items, chunk, marks);
    } else {
        warp_mark_offsets(params, chunk, marks);
    }
}

#endif

/* How a warp writes items of one or two bytes, of which many are kept. Listing them would take two stores and two loads
 * of shared memory for each. So every thread packs its own in registers, a word at a time, and stores whole words in
 * the warp's room, at their address in the output modulo 16. The warp then copies that out as vectors. */
#ifndef SS_NARROW_ITEMS_H
#define SS_NARROW_ITEMS_H

#include "common/kept_positions.h"

/* One array's chunk in shared memory, and which of its items are kept. */
typedef struct {
    uint32_t items;
    Heads kept;     /* of this thread's */
    uint32_t below; /* how many the lanes below keep */
    uint32_t count; /* and the whole warp */
} Packing;

/* Lane k knows how to sort a word whose kept items are the low bits of k: those first, and then the others reversed.
 * The low half is the selector for that, and the high half is how many bits are kept. */
SS_FN uint32_t lane_sorting(void) {
    uint32_t front = 0;
    uint32_t back = 4;
    uint32_t selector = 0;
    SS_UNROLL
    for (uint32_t byte = 0; byte < 4; byte += SS_LISTED_BYTES) {
        const bool kept = (lane_index() >> byte / SS_LISTED_BYTES & 1) != 0;
        back -= kept ? 0 : SS_LISTED_BYTES;
        selector |= (SS_LISTED_BYTES == 1 ? byte : 0x11 * byte + 0x10) << 4 * (kept ? front : back);
        front += kept ? SS_LISTED_BYTES : 0;
    }
    return front << 19 | selector;
}

/* How to sort a thread's word at byte `at`. */
SS_FN uint32_t word_sorting(uint32_t sorting, Heads kept, uint32_t at) {
    const uint32_t item = at / SS_LISTED_BYTES;
    return warp_shuffle(sorting, byte_of(kept.bits[item / 32] >> item % 8, item % 32 / 8));
}

/* Bytes on their way into the room, upwards or downwards. A word is stored by the lane that completes it. */
typedef struct {
    uint32_t word;   /* the offset of the one being filled */
    uint32_t filled; /* how many of its bits are, modulo 32 */
    uint32_t latest; /* the last four bytes */
} Stream;

SS_FN Stream stream_from(uint32_t start) {
    const Stream upwards = {start / 4 * 4, 8 * start, 0};
    return upwards;
}

SS_FN void stream_advance(Stream *stream, uint32_t whole, uint32_t bits, int32_t step) {
    if (((stream->filled ^ (stream->filled + bits)) & 32) != 0) {
        shared_write(stream->word, &whole, 4);
        stream->word += (uint32_t)step;
    }
    stream->filled += bits;
}

/* Adds the low `bits` of the word. */
SS_FN void stream_up(Stream *stream, uint32_t sorted, uint32_t bits) {
    stream_advance(stream, funnel_left(stream->latest, sorted, stream->filled), bits, 4);
    stream->latest = funnel_right_up_to_32(stream->latest, sorted, bits);
}

/* Adds all but the low `skipped` bits. */
SS_FN void stream_down(Stream *stream, uint32_t sorted, uint32_t skipped) {
    stream_advance(stream, funnel_right(sorted, stream->latest, stream->filled), 32 - skipped, -4);
    stream->latest = funnel_right_up_to_32(sorted, stream->latest, skipped);
}

/* Once every whole word is stored, a lane puts in those of its own bytes that completed none. */
SS_FN void stream_close(Stream stream, uint32_t filled_before, bool upwards) {
    const uint32_t open = stream.filled % 32 / 8;
    const uint32_t own = ss_min(open, (stream.filled - filled_before) / 8);
    SS_UNROLL
    for (uint32_t i = 0; i < 3; ++i) {
        const uint32_t byte = stream.latest >> (upwards ? 24 - 8 * i : 8 * i);
        if (i < own) {
            shared_write(stream.word + (upwards ? open - 1 - i : 4 - open + i), &byte, 1);
        }
    }
}

/* The kept items go upwards from offset `bottom`. With SS_LISTS_THE_REST, the others go downwards from `top`. */
SS_FN void warp_sort(Packing packing, uint32_t bottom, uint32_t top) {
    const uint32_t bytes = SS_ITEMS * SS_LISTED_BYTES;
    const uint32_t sorting = lane_sorting();
    const uint32_t start = bottom + packing.below * SS_LISTED_BYTES;
    const uint32_t end = top - (lane_index() * SS_ITEMS - packing.below) * SS_LISTED_BYTES;
    Stream front = stream_from(start);
    Stream back = {(end - 1) / 4 * 4, 0 - 8 * end, 0};
    uint32_t words[SS_MOST_WORDS];
    words_from_shared(words, packing.items + lane_index() * bytes, bytes,
                      SS_LISTS_PAIRS ? SS_TOTAL_ALIGN : SS_LISTED_ALIGN);
    warp_sync(); /* the room may overlap the chunk, and lanes may still be copying out what was packed before */
    SS_UNROLL
    for (uint32_t at = 0; at < bytes; at += 4) {
        const uint32_t how = word_sorting(sorting, packing.kept, at);
        const uint32_t kept_bits = byte_of(how, 2);
        const uint32_t sorted = pick_bytes(words[at / 4], 0, how);
        stream_up(&front, sorted, kept_bits);
        if (SS_LISTS_THE_REST) {
            stream_down(&back, sorted, kept_bits + 8 * (ss_max(at + 4, bytes) - bytes));
        }
    }
    warp_sync();
    stream_close(front, 8 * start, true);
    if (SS_LISTS_THE_REST) {
        stream_close(back, 0 - 8 * end, false);
    }
    warp_sync();
}

SS_FN void copy_out(uint64_t address, uint32_t offset, uint32_t width) {
    uint32_t words[4];
    shared_read(words, offset, width);
    output_write(address, words, width);
}

/* `offset` and `address` agree modulo 16. First go whole vectors, with each round on whole sectors. Then the bytes that
 * those miss: lanes 0-15 the ones before, lanes 16-31 the ones after. */
SS_FN void warp_copy_out(uint64_t address, uint32_t offset, uint32_t bytes) {
    const uint32_t lane = lane_index();
    const uint32_t begin = (0 - offset) % SS_VECTOR;
    const uint32_t whole = (ss_max(bytes, begin) - begin) / SS_VECTOR * SS_VECTOR;
    const uint32_t first = lane * SS_VECTOR - (uint32_t)(address + begin) % (2 * SS_VECTOR);
    const uint64_t target = address + begin + (uint64_t)(int64_t)(int32_t)first;
#if SS_DEALS /* a part is seldom near a whole chunk */
    SS_NO_UNROLL
#else
    SS_UNROLL
#endif
    for (uint32_t at = 0; at <= (SS_DEALS ? whole : SS_WARP_ITEMS * SS_LISTED_BYTES); at += SS_LANES * SS_VECTOR) {
        if (first + at < whole) {
            copy_out(target + at, offset + begin + first + at, SS_VECTOR);
        }
    }
    const uint32_t at = (lane < SS_VECTOR ? begin : begin + whole) + lane - SS_VECTOR;
    if (at < bytes) {
        copy_out(address + at, offset + at, 1);
    }
}

/* Writes the kept items from `address` on. With SS_LISTS_THE_REST, the first `rest` of the others end at `rest_end`. */
SS_FN void warp_pack(Packing packing, uint32_t room, uint64_t address, uint32_t rest, uint64_t rest_end) {
    const uint32_t bottom = room + (uint32_t)(address % SS_VECTOR);
    const uint32_t top = bottom + SS_WARP_ITEMS * SS_LISTED_BYTES + (uint32_t)((rest_end - address) % SS_VECTOR);
    const uint32_t rest_bytes = rest * SS_LISTED_BYTES;
    warp_sort(packing, bottom, top);
    warp_copy_out(address, bottom, packing.count * SS_LISTED_BYTES);
    if (SS_LISTS_THE_REST) {
        warp_copy_out(rest_end - rest_bytes, top - rest_bytes, rest_bytes);
    }
}

#endif

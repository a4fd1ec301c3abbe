/* How a warp deals all its items out to three outputs. Every thread sorts its own into the warp's room, where each part
 * lies at its address in the output modulo 16. The warp then copies the parts out as vectors. */
#ifndef SS_DEALING_H
#define SS_DEALING_H

#include "common/narrow_items.h"

enum { SS_PARTS = 3 };

/* The warp's share of one output. */
typedef struct {
    uint64_t address;
    uint32_t below, count; /* of the items of the lanes below, and of all */
} Part;

SS_FN Heads heads_of_rest(Heads heads) {
    const Chunk whole = {0, SS_ITEMS};
    SS_UNROLL
    for (uint32_t i = 0; i < SS_HEAD_WORDS; ++i) {
        heads.bits[i] = ~(heads.bits[i] | heads_second(heads).bits[i]);
    }
    return heads_within(heads, whole);
}

#if SS_PACKED_BYTES <= 2

/* `starts` are where the thread's items of each part go. */
SS_FN void thread_deal(const uint32_t *words, Heads heads, const uint32_t *starts) {
    const Heads masks[SS_PARTS] = {heads, heads_second(heads), heads_of_rest(heads)};
    const uint32_t sorting = lane_sorting();
    Stream streams[SS_PARTS];
    SS_UNROLL
    for (uint32_t part = 0; part < SS_PARTS; ++part) {
        streams[part] = stream_from(starts[part]);
    }
    SS_UNROLL
    for (uint32_t at = 0; at < SS_THREAD_VALUE_BYTES; at += 4) {
        SS_UNROLL
        for (uint32_t part = 0; part < SS_PARTS; ++part) {
            const uint32_t how = word_sorting(sorting, masks[part], at);
            stream_up(&streams[part], pick_bytes(words[at / 4], 0, how), byte_of(how, 2));
        }
    }
    warp_sync();
    SS_UNROLL
    for (uint32_t part = 0; part < SS_PARTS; ++part) {
        stream_close(streams[part], 8 * starts[part], true);
    }
}

#else

SS_FN void thread_deal(const uint32_t *words, Heads heads, const uint32_t *starts) {
    uint32_t first = starts[0];
    uint32_t second = starts[1];
    uint32_t rest = starts[2];
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEMS; ++i) {
        const bool is_first = heads_has(heads, i);
        const bool is_second = heads_has(heads_second(heads), i);
        shared_write(is_first ? first : is_second ? second : rest, words + i * SS_LISTED_WORDS, SS_LISTED_BYTES);
        first = add_if(is_first, first, SS_LISTED_BYTES);
        second = add_if(is_second, second, SS_LISTED_BYTES);
        rest = add_if(!is_first && !is_second, rest, SS_LISTED_BYTES);
    }
}

#endif

/* Items past the end of the input come last in the rest, and stay in the room. */
SS_FN void warp_deal(const Part *parts, Heads heads, Staged staged) {
    uint32_t bottoms[SS_PARTS];
    uint32_t starts[SS_PARTS];
    uint32_t words[SS_VALUE_WORDS];
    uint32_t top = staged.room;
    SS_UNROLL
    for (uint32_t part = 0; part < SS_PARTS; ++part) {
        bottoms[part] = top + ((uint32_t)parts[part].address - top) % SS_VECTOR;
        starts[part] = bottoms[part] + parts[part].below * SS_LISTED_BYTES;
        top = bottoms[part] + parts[part].count * SS_LISTED_BYTES;
    }
    words_from_shared(words, staged.items + lane_index() * SS_THREAD_VALUE_BYTES, SS_THREAD_VALUE_BYTES,
                      SS_LISTED_ALIGN);
    warp_sync(); /* the room may overlap the chunk, and lanes may still be copying out what was dealt before */
    thread_deal(words, heads, starts);
    warp_sync();
    SS_UNROLL
    for (uint32_t part = 0; part < SS_PARTS; ++part) {
        warp_copy_out(parts[part].address, bottoms[part], parts[part].count * SS_LISTED_BYTES);
    }
}

#endif

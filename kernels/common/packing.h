/* How a warp writes one-byte values of which many are kept. Listing them would take a store and a load of shared memory
 * for each, so every lane packs its piece in registers, four at a time, and stores whole words in the list's room. */
#ifndef SS_PACKING_H
#define SS_PACKING_H

#include "common/listing.h"

enum { SS_PIECE_WORDS = (SS_PIECE_ITEMS + 3) / 4 };

/* The piece's bytes in order, from a chunk that may run backwards. It reads up to ten bytes past the chunk. */
SS_FN void piece_read(uint32_t *words, Staged staged, uint32_t position) {
    const uint32_t from = staged.items + position * (uint32_t)staged.stride;
    const uint32_t in_order = 0x1111 * (from % 4) + (staged.stride > 0 ? 0x3210 : 0x5670);
    uint32_t raw[SS_PIECE_WORDS + 1];
    SS_UNROLL
    for (uint32_t i = 0; i <= SS_PIECE_WORDS; ++i) {
        shared_read(&raw[i], from - from % 4 + 4 * i * (uint32_t)staged.stride, 4);
    }
    SS_UNROLL
    for (uint32_t i = 0; i < SS_PIECE_WORDS; ++i) {
        words[i] = pick_bytes(raw[i], raw[i + 1], in_order);
    }
}

/* Moves the kept bytes of word `index` to its low end. The last byte follows them whether it is kept or not, so three
 * bits choose the selector. Each half of that comes from a table of eight bytes, for four words at once. */
SS_FN uint32_t word_pack(uint32_t word, uint32_t bits, uint32_t index) {
    const uint32_t four_words = bits >> index / 4 * 16;
    const uint32_t low_halves = pick_bytes(0x10313033, 0x10212032, four_words);
    const uint32_t high_halves = pick_bytes(0x33333333, 0x32333333, four_words);
    return pick_bytes(word, 0, pick_bytes(low_halves, high_halves, 0x40 + 0x11 * (index % 4)));
}

/* A word is stored by the lane that has its last byte. The lanes before it then put their own bytes in. */
SS_FN void warp_pack_pieces(const uint32_t *words, uint32_t bits, uint32_t start) {
    uint32_t at = start;
    uint32_t latest = 0; /* the last four bytes kept */
    SS_UNROLL
    for (uint32_t i = 0; i < SS_PIECE_WORDS; ++i) {
        const uint32_t packed = word_pack(words[i], bits, i);
        const uint32_t kept = count_bits(bits & 0xfU << 4 * i);
        const uint32_t whole = funnel_left(latest, packed, 8 * at);
        if ((at + kept) / 4 * 4 != at / 4 * 4) {
            shared_write(at / 4 * 4, &whole, 4);
        }
        latest = funnel_right_up_to_32(latest, packed, 8 * kept);
        at += kept;
    }
    warp_sync();
    SS_UNROLL
    for (uint32_t back = 1; back < 4; ++back) {
        const uint32_t byte = latest >> (32 - 8 * back);
        if (back <= ss_min(at % 4, at - start)) {
            shared_write(at - back, &byte, 1);
        }
    }
    warp_sync();
}

SS_FN void write_packed(const Listing *listing, uint32_t slot, uint32_t width) {
    uint32_t words[4];
    shared_read(words, listing->staged.list + slot, width);
    output_write(listing->items_out + slot, words, width);
}

/* Whole vectors, and then the bytes that those miss: lanes 0-15 the ones before, lanes 16-31 the ones after. */
SS_FN void warp_write_packed(const Listing *listing) {
    const uint32_t lane = lane_index();
    const uint32_t begin = ss_round_up(listing->first, SS_VECTOR);
    const uint32_t stop = ss_max(listing->end / SS_VECTOR * SS_VECTOR, begin);
    SS_UNROLL
    for (uint32_t base = 0; base < SS_LANES * (SS_PIECE_ITEMS + 1) - SS_VECTOR; base += SS_LANES * SS_VECTOR) {
        const uint32_t slot = base + lane * SS_VECTOR;
        if (slot - begin < stop - begin) {
            write_packed(listing, slot, SS_VECTOR);
        }
    }
    const uint32_t slot = (lane < SS_VECTOR ? begin : stop) + lane - SS_VECTOR;
    if (slot - listing->first < listing->end - listing->first) {
        write_packed(listing, slot, 1);
    }
    warp_sync();
}

/* Writes one round's pieces after `listed` values, and returns how many they hold. */
SS_FN uint32_t warp_pack(const SsParams *params, uint64_t listed, Piece piece, Staged staged) {
    Listing listing = listing_open(params, listed, staged);
    const uint32_t count = pieces_count(piece);
    uint32_t words[SS_PIECE_WORDS];
    piece_read(words, staged, piece.position);
    warp_pack_pieces(words, piece.bits, staged.list + listing.first + piece.rank);
    listing.end += count;
    warp_write_packed(&listing);
    return count;
}

#endif

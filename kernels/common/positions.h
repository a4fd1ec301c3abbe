/* Lists the positions of a warp's heads in shared memory, in order, so that any lane can then write any of them. */
#ifndef SS_POSITIONS_H
#define SS_POSITIONS_H

#include "common/heads.h"

/* Sparse heads are listed all at once. Dense ones would need two bytes an item, which costs lookahead a stage or two.
 * They go in SS_HEAD_WORDS rounds instead: every mask is cut in that many pieces, and a round gives each lane one.
 * Skipping the list, with a lane for each bit of a mask word, is 60% slower on dense 1-byte keys. */
enum { SS_PIECE_ITEMS = (SS_ITEMS + SS_HEAD_WORDS - 1) / SS_HEAD_WORDS };

/* Each turn of the loop lists a head from every word, so that their latencies overlap. It goes downwards, since the
 * highest bit is the cheaper to find. `slot` is the address for this thread's first. */
SS_FN void list_sparse_heads(Heads heads, uint32_t slot) {
    uint32_t ends[SS_HEAD_WORDS];
    SS_UNROLL
    for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
        slot += 2 * count_bits(heads.bits[word]);
        ends[word] = slot;
    }
    SS_NO_UNROLL
    while (heads_any(heads)) {
        SS_UNROLL
        for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
            const uint32_t bit = highest_bit(heads.bits[word]);
            const uint32_t position = lane_index() * SS_ITEMS + 32 * word + bit;
            ends[word] -= 2;
            if (heads.bits[word] != 0) {
                shared_write(ends[word], &position, 2);
            }
            heads.bits[word] &= low_bits(bit);
        }
    }
}

SS_FN uint32_t heads_piece(Heads heads, uint32_t piece) {
    const uint32_t word = piece * SS_PIECE_ITEMS / 32;
    const uint32_t above = word + 1 < SS_HEAD_WORDS ? heads.bits[ss_min(word + 1, SS_HEAD_WORDS - 1)] : 0;
    return funnel_right(heads.bits[word], above, piece * SS_PIECE_ITEMS % 32) & ~0U >> (32 - SS_PIECE_ITEMS);
}

/* A lane's share of one round. */
typedef struct {
    uint32_t bits;
    uint32_t position; /* of its first item */
    uint32_t rank;     /* the round's heads in the lanes below */
} Piece;

/* `lead` counts the heads in the lanes below. */
SS_FN Piece warp_deal_pieces(Heads heads, uint32_t lead, uint32_t round) {
    const uint32_t owner = (round * SS_LANES + lane_index()) / SS_HEAD_WORDS;
    const uint32_t mine = (round * SS_LANES + lane_index()) % SS_HEAD_WORDS;
    uint32_t rank = warp_shuffle(lead, owner);
    uint32_t bits = 0;
    SS_UNROLL
    for (uint32_t piece = 0; piece < SS_HEAD_WORDS; ++piece) {
        rank += piece <= mine ? count_bits(bits) : 0;
        const uint32_t owners = warp_shuffle(heads_piece(heads, piece), owner);
        bits = piece <= mine ? owners : bits;
    }
    const Piece dealt = {bits, owner * SS_ITEMS + mine * SS_PIECE_ITEMS, rank - warp_shuffle(rank, 0)};
    return dealt;
}

/* One predicated store for each item, with no chain of dependent steps. `slot` is the address for the round's first
 * head. Returns how many it listed. */
SS_FN uint32_t list_dense_heads(Piece piece, uint32_t slot) {
    slot += 2 * piece.rank;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_PIECE_ITEMS; ++i) {
        const uint32_t position = piece.position + i;
        if ((piece.bits & 1U << i) != 0) {
            shared_write(slot, &position, 2);
            slot += 2;
        }
    }
    return warp_shuffle(piece.rank + count_bits(piece.bits), SS_LANES - 1);
}

#endif

/* How the lookahead warp folds other tiles' aggregates into its block's running prefix.
 * A quicker fold is not a faster kernel: its polls hold up the stores that they wait for. One without branches, which
 * resumes at the very state that was missing, loses up to 10% on an H200. */
#ifndef SS_LOOKAHEAD_FOLD_H
#define SS_LOOKAHEAD_FOLD_H

#include "pipelines/lookahead_trace.h"

/* The aggregates of all tiles before `next`. They are joined in fixed groups of 32, and groups in order, so float sums
 * have the same bits on every run. Where order cannot matter, each lane keeps a share and only the result is joined. */
typedef struct {
    Carry carry;
    uint32_t next; /* a multiple of 32 */
} Fold;

#define SS_FOLDS_SHARES (SS_CARRY_ANY_ORDER || SS_CARRY_SEGMENTS)

SS_FN Carry fold_group(Carry folded, Carry lane_carry) {
    return SS_FOLDS_SHARES ? share_add(folded, lane_carry) : carry_join(folded, carry_warp_total(lane_carry));
}

SS_FN Carry fold_total(Carry folded) {
    SS_UNROLL
    for (uint32_t step = 1; SS_FOLDS_SHARES && step < SS_LANES; step *= 2) {
        folded = share_join(folded, carry_shuffle(folded, lane_index() ^ step));
    }
    return folded;
}

/* Advances the fold over whole groups, and returns the prefix of the ticket's tile. */
SS_FN Carry fold_up_to(Fold *fold, const SsParams *params, Ticket ticket, FoldTally *tally) {
    Spin spin = {0, 0};
    if (rare_path_hides_prefix(params, ticket.tile)) {
        fold->carry = carry_identity();
        fold->next = 0;
        rare_path_note_walk(params, ticket.tile, fold->next);
    }
    for (;;) {
        const uint32_t first = fold->next + lane_index();
        State states[SS_WINDOW];
        trace_poll(tally);
        SS_UNROLL
        for (uint32_t group = 0; group < SS_WINDOW; ++group) {
            states[group] = state_read(state_address(params, first) + (uint64_t)group * SS_LANES * SS_STATE_BYTES,
                                       first + group * SS_LANES < ticket.tile);
        }
        SS_UNROLL
        for (uint32_t group = 0; group < SS_WINDOW; ++group) {
            const uint32_t tile = fold->next + lane_index();
            if (warp_ballot(tile < ticket.tile && !state_ready(states[group], ticket.epoch)) != 0) {
                trace_miss(tally);
                spin_again(&spin, params, SS_WAIT_TILE_STATE);
                break;
            }
            const Carry folded =
                fold_group(fold->carry, tile < ticket.tile ? state_carry(states[group], tile) : carry_identity());
            if (fold->next + SS_LANES >= ticket.tile) {
                return fold_total(folded);
            }
            fold->carry = folded;
            fold->next += SS_LANES;
        }
    }
}

#endif

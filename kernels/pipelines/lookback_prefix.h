/* How a lookback block learns what precedes its tile. One warp runs all of this. */
#ifndef SS_LOOKBACK_PREFIX_H
#define SS_LOOKBACK_PREFIX_H

#include "pipelines/delay.h"
#include "pipelines/trace.h"
#include "pipelines/workspace.h"

/* The states of 32 consecutive tiles, one in each lane. Lanes before the last prefix hold the identity. */
typedef struct {
    Carry carry;
    bool has_prefix;
} Window;

/* Polls tiles first..first+31, as far as they lie before this block's, until all that matter are there.
 * Tiles before tile 0 count as an empty prefix. */
SS_FN Window window_await(const SsParams *params, Ticket ticket, int32_t first, bool needs_prefix, Delay *delay) {
    const int32_t tile = first + (int32_t)lane_index();
    const bool exists = tile >= 0 && (uint32_t)tile < ticket.tile;
    Spin spin = {0, 0};
    delay_open_window(delay);
    trace_count(SS_TRACE_WINDOWS);
    for (;;) {
        const State state = state_read(state_address(params, (uint32_t)tile), exists);
        trace_count(SS_TRACE_POLLS);
        const bool ready = state_ready(state, ticket.epoch);
        const uint32_t prefixes = warp_ballot(tile < 0 || (ready && (state_tag(state) & SS_TAG_PREFIX) != 0));
        const uint32_t start = highest_bit(prefixes | 1);
        if (warp_ballot(exists && !ready) >> start == 0 && (prefixes != 0 || !needs_prefix)) {
            Window window;
            window.carry = exists && lane_index() >= start ? state_carry(state, (uint32_t)tile) : carry_identity();
            window.has_prefix = prefixes != 0;
            return window;
        }
        delay_before_next_poll(delay);
        spin_again(&spin, params, SS_WAIT_TILE_STATE);
    }
}

#if SS_DETERMINISTIC

/* The same bits on every run: aggregates are joined in fixed groups of 32 tiles, and groups strictly in order. Only a
 * group's last tile publishes a prefix. Whichever of those is met first, joining the later groups onto it repeats
 * exactly the steps that their own last tiles take. */
SS_FN Carry tile_prefix(const SsParams *params, Ticket ticket, Carry aggregate) {
    state_publish(params, ticket, aggregate, false);
    Delay delay = delay_begin(params, ticket.tile);
    const int32_t group = (int32_t)(ticket.tile - ticket.tile % SS_LANES);
    const Carry neighbour = window_await(params, ticket, group, false, &delay).carry;

    Carry passed = carry_identity(); /* lane d: the total of the group d + 1 back */
    Carry prefix;
    uint32_t depth = 0;
    for (;; ++depth) {
        const int32_t first = group - (int32_t)(depth + 1) * SS_LANES;
        const Window window = window_await(params, ticket, first, depth == SS_LANES, &delay);
        prefix = carry_warp_total(window.carry);
        if (window.has_prefix) {
            break;
        }
        passed = lane_index() == depth ? prefix : passed;
    }
    while (depth-- > 0) {
        prefix = carry_join(prefix, carry_shuffle(passed, depth));
    }
    if (ticket.tile % SS_LANES == SS_LANES - 1 && !rare_path_hides_prefix(params, ticket.tile)) {
        const Carry whole_group = carry_warp_total(lane_index() == SS_LANES - 1 ? aggregate : neighbour);
        state_publish(params, ticket, carry_join(prefix, whole_group), true);
    }
    return carry_join(prefix, carry_warp_total(neighbour));
}

#else

SS_FN Carry tile_prefix(const SsParams *params, Ticket ticket, Carry aggregate) {
    const bool settled = ticket.tile == 0 || carry_hides_earlier(aggregate);
    state_publish(params, ticket, aggregate, settled);
    Carry prefix = carry_identity();
    if (ticket.tile == 0) {
        return prefix;
    }
    Delay delay = delay_begin(params, ticket.tile);
    for (int32_t first = (int32_t)ticket.tile - SS_LANES;; first -= SS_LANES) {
        const Window window = window_await(params, ticket, first, false, &delay);
        prefix = carry_join(carry_warp_total(window.carry), prefix);
        if (window.has_prefix) {
            break;
        }
    }
    if (!rare_path_hides_prefix(params, ticket.tile) && !settled) {
        state_publish(params, ticket, carry_join(prefix, aggregate), true);
    }
    return prefix;
}

#endif

#endif

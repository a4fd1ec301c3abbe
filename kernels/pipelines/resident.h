/* Lookback's path for a grid whose blocks are all resident, which a cooperative launch promises. A tile is then its
 * block's own, and one exchange of aggregates gives every prefix. With L2 cold, each dependent touch of the workspace
 * is a trip to memory, and this path makes one beside the data's. */
#ifndef SS_RESIDENT_H
#define SS_RESIDENT_H

#include "pipelines/trace.h"
#include "pipelines/workspace.h"

/* The host sets it only if there is a thread in a block for each tile. */
SS_FN bool is_resident(const SsParams *params) {
    return SS_GRID == SS_GRID_RESIDENT && params->resident != 0;
}

/* A single tile exchanges nothing, and needs an epoch only to report a run that is too long. */
SS_FN bool resident_uses_workspace(const SsParams *params) {
    return params->tiles > 1 || (SS_TOTAL_BYTES != 0 && !SS_JOINS && params->n > params->longest_run);
}

/* Rows that divide a tile start afresh with each, so no tile needs another's aggregate. */
SS_FN bool resident_tiles_stand_alone(const SsParams *params) {
    return SS_SEGMENTED && params->row_items - 1 < tile_items() && tile_items() % (uint32_t)params->row_items == 0;
}

/* Only thread 0 gets an epoch, and it is still the previous launch's: any arithmetic here would wait for the load, and
 * the tile's own loads would not overlap it. */
SS_FN Ticket resident_begin(const SsParams *params) {
    const uint32_t tile = block_index();
    const bool reads = thread_index() == 0 && resident_uses_workspace(params);
    rare_path_hold_resident(params, tile, state_address(params, tile + 1));
    if (reads) {
        workspace_prefetch(state_address(params, tile));
    }
    const Ticket ticket = {tile, relaxed_read_high_if(reads, params->workspace + SS_WORKSPACE_TICKET)};
    return ticket;
}

/* For thread 0, once the tile is loaded. */
SS_FN Ticket resident_ticket(Ticket begun) {
    const Ticket ticket = {begun.tile, begun.epoch + 1};
    return ticket;
}

/* Each thread awaits the tile of its own number, if that is before this one. Every lane gets the warp's total.
 * Polls that come too soon hold up the very stores that they wait for: a first wait of 200 ns saves up to 700. */
SS_FN Carry warp_await_earlier(const SsParams *params, Ticket ticket) {
    const bool exists = thread_index() < ticket.tile;
    Spin spin = {0, 0};
    if (params->l2_write_ns != 0) {
        sleep_ns(params->l2_write_ns);
    }
    trace_count(SS_TRACE_WINDOWS);
    for (;;) {
        const State state = state_read(state_address(params, thread_index()), exists);
        trace_count(SS_TRACE_POLLS);
        if (warp_ballot(exists && !state_ready(state, ticket.epoch)) == 0) {
            return carry_warp_total(exists ? state_carry(state, thread_index()) : carry_identity());
        }
        spin_again(&spin, params, SS_WAIT_TILE_STATE);
    }
}

/* For the whole block, once its warps' totals are in shared memory. Each warp gets what precedes it in the tile. */
SS_FN Carry resident_publish(const SsParams *params, Ticket ticket, uint32_t warp, uint32_t totals) {
    const bool publishes = warp == 0 && ticket.tile != params->tiles - 1 && !resident_tiles_stand_alone(params);
    if (SS_CARRY_SUMS) {
        if (publishes) {
            state_publish(params, ticket, carry_slots_total(totals, tile_warps()), false);
        }
        return carry_slots_total(totals, warp);
    }
    Carry aggregate;
    const Carry in_tile = carry_shuffle(scan_warp_totals(totals, &aggregate), warp);
    if (publishes) {
        state_publish(params, ticket, aggregate, false);
    }
    return in_tile;
}

/* For the whole block. Tiles are joined in the groups and the order of the deterministic lookback, so both paths give
 * the same bits. */
SS_FN Carry resident_prefix(const SsParams *params, Ticket ticket, uint32_t warp, uint32_t slots) {
    if (resident_tiles_stand_alone(params)) {
        return carry_identity();
    }
    const uint32_t groups = (ticket.tile + SS_LANES - 1) / SS_LANES;
    if (warp < groups) {
        const Carry group = warp_await_earlier(params, ticket);
        if (lane_index() == 0) {
            *carry_slot(slots, warp) = group;
        }
    }
    trace_block_mark(params, SS_MARK_FOLDED);
    if (groups > 0) {
        block_sync();
    }
    /* The last tile has seen every other's state, so each of them has read the epoch. */
    if (thread_index() == 0 && ticket.tile == params->tiles - 1 && resident_uses_workspace(params)) {
        ticket_renew(params, ticket.epoch);
    }
    if (SS_CARRY_SUMS) {
        return carry_slots_total(slots, groups);
    }
    Carry prefix = carry_identity();
    SS_NO_UNROLL
    for (uint32_t group = 0; group < groups; ++group) {
        prefix = carry_join(prefix, *carry_slot(slots, group));
    }
    return prefix;
}

#endif

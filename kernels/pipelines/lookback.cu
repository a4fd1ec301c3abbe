/* Decoupled lookback: one block for each tile. It reduces the tile, one warp looks back for the prefix, and it writes
 * out. Tiles go by ticket, so a block only ever waits for blocks that are running or done. resident.h has the
 * path for small grids. */
#include "pipelines/lookback_access.h"
#include "pipelines/lookback_prefix.h"
#include "pipelines/resident.h"
#include "pipelines/trace.h"

enum { SS_THREADS = SS_WARPS * SS_LANES };

SS_FN Ticket *ticket_slot(void) {
    return (Ticket *)shared_at(0);
}

SS_FN Ticket block_take_ticket(const SsParams *params) {
    if (thread_index() == 0) {
        *ticket_slot() = ticket_take(params, params->tiles);
    } else {
        /* Some block is about to draw this tile, so its trip from memory can overlap the ticket's. */
        tile_prefetch(params, block_index(), thread_index() - 1, tile_threads() - 1);
    }
    block_sync();
    return *ticket_slot();
}

/* For the whole block, once its warps' totals are in shared memory. Each warp gets all that precedes it. */
SS_FN Carry look_back_before_warp(const SsParams *params, Ticket ticket, uint32_t warp, uint32_t totals) {
    if (warp == 0) {
        Carry aggregate;
        const Carry in_tile = scan_warp_totals(totals, &aggregate);
        const Carry prefix = tile_prefix(params, ticket, aggregate);
        if (lane_index() < tile_warps()) {
            *carry_slot(totals, lane_index()) = carry_join(prefix, in_tile);
        }
    }
    trace_block_mark(params, SS_MARK_FOLDED);
    block_sync();
    return *carry_slot(totals, warp);
}

/* A resident tile that can total a warp without scanning it publishes first, and scans while it waits. */
SS_FN bool scans_late(bool resident) {
    return resident && SS_CARRY_SUMS;
}

/* Leaves the warp's total in its slot. Each thread gets its lead, unless it scans late. */
SS_FN void warp_total(const Items *items, Chunk chunk, bool resident, uint32_t warp, Lead *lead) {
    const Carry total = scans_late(resident) ? carry_warp_total(thread_reduce(items->values, items->heads, chunk))
                                             : warp_reduce(items->values, items->heads, chunk, lead);
    if (lane_index() == SS_LANES - 1) {
        *carry_slot(block_layout().totals, warp) = total;
    }
}

/* What look_back_before_warp is to a grid with tickets. */
SS_FN Carry exchange_before_warp(const SsParams *params, Ticket ticket, uint32_t warp, const Items *items, Chunk chunk,
                                 Lead *lead) {
    const Carry in_tile = resident_publish(params, ticket, warp, block_layout().totals);
    if (scans_late(true)) {
        (void)warp_reduce(items->values, items->heads, chunk, lead);
    }
    return carry_join(resident_prefix(params, ticket, warp, block_layout().groups), in_tile);
}

SS_FN void run_tile(const SsParams *params, bool resident) {
    const uint32_t warp = warp_index();
    const uint32_t slice = warp_slice(warp);
    trace_block_begun(params, tile_threads());
    Ticket ticket = resident ? resident_begin(params) : block_take_ticket(params);
    trace_block_mark(params, SS_MARK_TICKETED);

    const Chunk chunk = chunk_part(tile_chunk(params, ticket.tile), warp, SS_WARP_ITEMS);
    Items items;
    warp_load(&items, params, chunk, slice);
    items.heads = heads_after_predicate(items.heads, items.values, chunk);
    trace_block_loaded(params, last_word_loaded(&items));

    Lead lead;
    warp_total(&items, chunk, resident, warp, &lead);
    if (resident && thread_index() == 0) {
        *ticket_slot() = resident_ticket(ticket);
    }
    trace_block_mark(params, SS_MARK_REDUCED);
    block_sync();
    trace_block_mark(params, SS_MARK_GATHERED);

    ticket = resident ? *ticket_slot() : ticket;
    const Carry before = resident ? exchange_before_warp(params, ticket, warp, &items, chunk, &lead)
                                  : look_back_before_warp(params, ticket, warp, block_layout().totals);

    warp_write(params, ticket, warp, slice, &items, chunk, before, lead);
    trace_block_written(params, ticket.tile);
    workspace_leave(params, ticket.epoch);
}

/* Each path gets its own copy of the code. With L2 cold, a jump over the other's is a trip to memory. */
SS_FN void lookback(const SsParams *params) {
    if (is_resident(params)) {
        run_tile(params, true);
    } else {
        run_tile(params, false);
    }
}

/* Left to itself, the assembler saves registers to fit more blocks, which is what hides the wait for a prefix.
 * Where it would spill to do so, the host compiles again and asks for only one block.
 * A traced build is held to the blocks that the plain one has. */
#if defined(SS_LEAST_BLOCKS)
SS_KERNEL(lookback, SS_THREADS, SS_LEAST_BLOCKS)
#elif defined(SS_SPARE_NO_REGISTERS) || defined(SS_APART)
SS_KERNEL(lookback, SS_THREADS, 1)
#else
SS_KERNEL(lookback, SS_THREADS)
#endif

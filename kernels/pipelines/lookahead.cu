/* Lookahead: one persistent block for each SM, its warps split by role around a ring of stages (ring.h).
 * Tiles publish only aggregates. A block folds those of all other blocks into a running prefix while its own next tile
 * is still loading, so memory never waits for a prefix. Each role returns the launch's epoch. */
#include "pipelines/lookahead_copy.h"
#include "pipelines/lookahead_fold.h"
#include "pipelines/lookahead_pace.h"
#include "pipelines/lookahead_trace.h"

enum {
    SS_SQUAD_THREADS = SS_WARPS * SS_LANES,
    SS_THREADS = 2 * SS_SQUAD_THREADS + (2 + SS_SEGMENTED * SS_FINDERS) * SS_LANES
};

/* Takes a ticket only for a stage that is free: a tile claimed but not loading would hold up every other block. */
SS_FN uint32_t producer_role(Ring ring, const SsParams *params) {
    for (;; ring = ring_next(ring)) {
        ring_wait(ring, SS_WAIT_FREE, params);
        const bool passing = pace_next_load(ring, params);
        const uint32_t begun = trace_now();
        if (lane_index() == 0) {
            *ring_ticket(ring) = ticket_take(params, params->tiles + block_count());
        }
        ring_signal(ring, SS_WAIT_TICKETED);
        const Ticket ticket = *ring_ticket(ring);
        if (ticket.tile >= params->tiles) {
            warp_finish_filling(ring);
            return ticket.epoch;
        }
        trace_ticketed(params, ticket.tile, begun);
        const Chunk tile = tile_chunk(params, ticket.tile);
        if (SS_KEYED) {
            warp_fill(ring, params, key_input(params), tile, ring_keys(ring, params), passing);
        }
        if (SS_VALUED) {
            warp_fill(ring, params, value_input(params), tile, ring_values(ring, params), passing);
        }
        trace_mark(params, true, ticket.tile, SS_MARK_ISSUED);
        warp_finish_filling(ring);
        pace_prefetch(params, ticket.tile, passing);
    }
}

#if SS_SEGMENTED
SS_FN Marks ring_marks(Ring ring) {
    const Marks marks = {ring_note(ring, 0, SS_LEAD_WORDS), SS_SQUAD_THREADS};
    return marks;
}

/* Every finder signals at every stage, so that none can be lapped. `turn` counts down to its own next tile. */
SS_FN uint32_t finder_role(Ring ring, const SsParams *params, uint32_t turn) {
    for (;; ring = ring_next(ring), turn = (turn + SS_FINDERS - 1) % SS_FINDERS) {
        ring_wait(ring, SS_WAIT_TICKETED, params);
        const Ticket ticket = *ring_ticket(ring);
        if (turn == 0 && ticket.tile < params->tiles) {
            warp_mark_heads(params, tile_chunk(params, ticket.tile), ring_marks(ring));
        }
        ring_signal(ring, SS_WAIT_LOADED);
        if (ticket.tile >= params->tiles) {
            return ticket.epoch;
        }
    }
}
#endif

/* Publishes the tile's aggregate, and turns each warp's total into what precedes that warp in the tile. */
SS_FN void warp_close_tile(Ring ring, const SsParams *params, Ticket ticket) {
    const uint32_t totals = ring.stage + ring_layout().totals;
    ring_wait(ring, SS_WAIT_REDUCED, params);
    Carry aggregate;
    const Carry in_tile = scan_warp_totals(totals, &aggregate);
    state_publish(params, ticket, aggregate, false);
    if (lane_index() == 0) {
        pace_note(ring, aggregate);
    }
    if (lane_index() < SS_WARPS) {
        *carry_slot(totals, lane_index()) = in_tile;
    }
    trace_mark(params, true, ticket.tile, SS_MARK_GATHERED);
    ring_signal(ring, SS_WAIT_PREFIXED);
}

/* The warps close tiles by turns. One that closed them all would hold up narrow keys on an H200, by 2%. */
SS_FN uint32_t reduce_role(Ring ring, const SsParams *params, uint32_t warp) {
    const uint32_t thread = warp * SS_LANES + lane_index();
    for (uint32_t closer = 0;; ring = ring_next(ring), closer = closer + 1 == SS_WARPS ? 0 : closer + 1) {
        ring_wait(ring, SS_WAIT_LOADED, params);
        const Ticket ticket = *ring_ticket(ring);
        if (ticket.tile >= params->tiles) {
            return ticket.epoch;
        }
        trace_landed_behind(params, ring, warp, ticket.tile);
        const Chunk chunk = chunk_part(tile_chunk(params, ticket.tile), warp, SS_WARP_ITEMS);
        Heads heads = heads_none();
        uint32_t values[SS_VALUED ? SS_VALUE_WORDS : 1] = {0};
#if SS_KEYED
        const Keys keys = keys_from_shared(ring_key(ring, params, thread * SS_ITEMS));
        heads = keys_heads(&keys, chunk_part(chunk, lane_index(), SS_ITEMS));
#elif SS_SEGMENTED
        heads = heads_within(heads_from_marks(ring_marks(ring), thread), chunk_part(chunk, lane_index(), SS_ITEMS));
#endif
#if SS_READS_VALUES
        words_from_shared(values, ring_value(ring, params, thread * SS_ITEMS), SS_THREAD_VALUE_BYTES, SS_VALUE_ALIGN);
#endif
        heads = heads_after_predicate(heads, values, chunk);
        Lead lead;
        const Carry total = warp_reduce(values, heads, chunk, &lead);
        ring_leave_note(ring, thread, lead, heads);
        if (lane_index() == SS_LANES - 1) {
            *carry_slot(ring.stage + ring_layout().totals, warp) = total;
        }
        ring_signal(ring, SS_WAIT_REDUCED);
        if (warp == closer) {
            warp_close_tile(ring, params, ticket);
        }
    }
}

SS_FN uint32_t lookahead_role(Ring ring, const SsParams *params) {
    Fold fold = {carry_identity(), 0};
    for (;; ring = ring_next(ring)) {
        ring_wait(ring, SS_WAIT_TICKETED, params);
        const Ticket ticket = *ring_ticket(ring);
        if (ticket.tile >= params->tiles) {
            return ticket.epoch;
        }
        FoldTally tally = {0, 0, trace_now()};
        const Carry prefix = fold_up_to(&fold, params, ticket, &tally);
        trace_folded(params, ticket.tile, tally);
        if (lane_index() == 0) {
            *carry_slot(ring.stage + SS_STAGE_PREFIX, 0) = prefix;
        }
        ring_signal(ring, SS_WAIT_PREFIXED);
    }
}

#if SS_JOINS
/* Results replace the values in the stage, at their aligned place, unless their size differs. */
SS_FN uint32_t results_home(Ring ring, const SsParams *params, uint32_t warp) {
    const uint32_t shift = SS_COMPACTS ? 0 : line_shift(output_address(params, 0), SS_LANES * SS_THREAD_RESULT_BYTES);
    return SS_RESULT_BYTES == SS_VALUE_BYTES ? ring_values(ring, params) + warp * SS_LANES * SS_THREAD_VALUE_BYTES
                                             : ring_layout().results + warp * ss_ring_result_bytes(shape()) + shift;
}

SS_FN void warp_scan_values(uint32_t *scanned, Ring ring, const SsParams *params, Chunk chunk, uint32_t warp,
                            Heads heads, Carry before, Lead lead) {
    uint32_t values[SS_VALUE_WORDS];
    words_from_shared(values, ring_value(ring, params, (warp * SS_LANES + lane_index()) * SS_ITEMS),
                      SS_THREAD_VALUE_BYTES, SS_VALUE_ALIGN);
    thread_scan(scanned, values, heads, chunk, before, lead, params);
}

SS_FN void warp_stage_results(const SsParams *params, uint32_t home, const uint32_t *scanned) {
    const bool in_stage = SS_RESULT_BYTES == SS_VALUE_BYTES;
    if (in_stage && staging_shift(value_input(params)) != 0) {
        squad_sync(SS_SQUAD_THREADS); /* that place overlaps the previous warp's last values */
    } else if (in_stage && SS_THREAD_VALUE_BYTES % 4 != 0) {
        warp_sync(); /* neighbouring lanes share a word */
    }
    words_to_shared(home + lane_index() * SS_THREAD_RESULT_BYTES, scanned, SS_THREAD_RESULT_BYTES);
}
#endif

#if SS_COMPACTS
SS_FN void warp_write(Ring ring, const SsParams *params, Chunk chunk, uint32_t warp, Heads heads, Carry before,
                      Lead lead, Ticket ticket) {
    const uint32_t first = warp * SS_WARP_ITEMS;
    const uint32_t room = ring_layout().positions + warp * ss_ring_list_bytes(shape());
    Staged staged = {SS_LISTS_VALUES ? ring_value(ring, params, first) : ring_key(ring, params, first), SS_LISTED_BYTES,
                     SS_LISTS_PAIRS ? ring_value(ring, params, first) : 0, room, room};
#if SS_JOINS
    uint32_t scanned[SS_RESULT_WORDS] = {0};
    staged.scanned = results_home(ring, params, warp);
    warp_scan_values(scanned, ring, params, chunk, warp, heads, before, lead);
    warp_stage_results(params, staged.scanned, scanned);
    warp_sync();
#endif
    warp_compact(params, chunk, heads, before, lead, staged, ticket.epoch);
    leave_stage();
    trace_mark(params, warp == 0, ticket.tile, SS_MARK_SCANNED);
}
#else
SS_FN void warp_write(Ring ring, const SsParams *params, Chunk chunk, uint32_t warp, Heads heads, Carry before,
                      Lead lead, Ticket ticket) {
    const uint32_t home = results_home(ring, params, warp);
    uint32_t scanned[SS_RESULT_WORDS] = {0};
    warp_scan_values(scanned, ring, params, chunk, warp, heads, before, lead);
    if (empties_shifted(params, ticket.tile)) {
        trace_mark(params, warp == 0, ring_ticket(ring)->tile, SS_MARK_SCANNED);
        warp_empty_shifted(params, chunk, home, scanned);
    } else {
        warp_stage_results(params, home, scanned);
        trace_mark(params, warp == 0, ring_ticket(ring)->tile, SS_MARK_SCANNED);
        warp_empty(params, chunk, home);
    }
}
#endif

SS_FN uint32_t output_role(Ring ring, const SsParams *params, uint32_t warp) {
    for (;; ring = ring_next(ring)) {
        ring_wait(ring, SS_WAIT_LOADED, params);
        const Ticket ticket = *ring_ticket(ring);
        if (ticket.tile >= params->tiles) {
            return ticket.epoch;
        }
        const Chunk chunk = chunk_part(tile_chunk(params, ticket.tile), warp, SS_WARP_ITEMS);
        ring_wait(ring, SS_WAIT_PREFIXED, params);
        trace_mark(params, warp == 0, ticket.tile, SS_MARK_PREFIXED);
        Heads heads;
        const Lead lead = ring_read_note(ring, warp * SS_LANES + lane_index(), &heads);
        const Carry before = carry_join(*carry_slot(ring.stage + SS_STAGE_PREFIX, 0),
                                        *carry_slot(ring.stage + ring_layout().totals, warp));
        warp_write(ring, params, chunk, warp, heads, before, lead, ticket);
        trace_mark(params, warp == 0, ticket.tile, SS_MARK_WRITTEN);
        ring_signal(ring, SS_WAIT_FREE);
    }
}

SS_FN void lookahead(const SsParams *params) {
    const Ring ring = {0, 0};
    const uint32_t warp = warp_index();
    uint32_t epoch;
    trace_block(params, SS_THREADS);
    /* Some block is about to draw this tile, so its trip from memory can overlap the first ticket's. */
    tile_prefetch(params, block_index(), thread_index(), SS_THREADS);
    if (thread_index() == 0) {
        workspace_prefetch(params->workspace + SS_WORKSPACE_TICKET);
    }
    pace_init();
    ring_init(warp, SS_THREADS / SS_LANES);
    if (warp < SS_WARPS) {
        epoch = reduce_role(ring, params, warp);
    } else if (warp < 2 * SS_WARPS) {
        epoch = output_role(ring, params, warp - SS_WARPS);
    } else if (warp == 2 * SS_WARPS) {
        epoch = lookahead_role(ring, params);
#if SS_SEGMENTED
    } else if (warp > 2 * SS_WARPS + 1) {
        epoch = finder_role(ring, params, warp - (2 * SS_WARPS + 2));
#endif
    } else {
        epoch = producer_role(ring, params);
    }
    workspace_leave(params, epoch);
}

SS_KERNEL(lookahead, SS_THREADS, 1)

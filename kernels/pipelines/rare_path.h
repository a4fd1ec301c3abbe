/* These hooks force the protocol down paths that an ordinary launch takes only by chance. Each is a delay that the
 * protocol must bear anyway, and is switched by launch parameters, so the verifier tests the very code that is timed.
 * Lookback's hooks must stay this small: more code while a tile is in registers costs it a block or two on each SM. */
#ifndef SS_RARE_PATH_H
#define SS_RARE_PATH_H

#include "intrinsics/intrinsics.h"

/* The prefix that this tile works out is of no use to later tiles, which must join the aggregates again. */
SS_FN bool rare_path_hides_prefix(const SsParams *params, uint32_t tile) {
    return tile >= params->hidden_from;
}

/* For the thread that has just drawn a ticket. The late tile starts once the others have gone as far as they can. */
SS_FN void rare_path_hold_back(const SsParams *params, uint32_t tile) {
    if (params->holds_back != 0 && tile == SS_LATE_TILE) {
        let_others_run();
        relaxed_write(params->workspace + SS_WORKSPACE_DRAWN, relaxed_read(params->workspace + SS_WORKSPACE_TICKET));
    }
}

/* The same in a resident grid, which draws no tickets, for the whole block. The next tile's state shows that it went
 * ahead. */
SS_FN void rare_path_hold_resident(const SsParams *params, uint32_t tile, uint64_t next_state) {
    if (params->holds_back != 0 && tile == SS_LATE_TILE && tile + 1 < params->tiles && thread_index() == 0) {
        let_others_run();
        relaxed_write(params->workspace + SS_WORKSPACE_SEEN, relaxed_read(next_state));
    }
}

/* Lookahead's running prefix leaves no trace in the tile states, so the last tile says how far back it starts. */
SS_FN void rare_path_note_walk(const SsParams *params, uint32_t tile, uint32_t from) {
    if (tile + 1 == params->tiles) {
        relaxed_write(params->workspace + SS_WORKSPACE_WALKED, tile - from);
    }
}

#endif

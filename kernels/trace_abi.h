/* What a traced kernel records, for the host to read. The records follow the tile states in a workspace of its own. */
#ifndef SS_TRACE_ABI_H
#define SS_TRACE_ABI_H

#include "abi.h"

/* Moments in a tile's life, in cycles of its SM's clock. Each is seen by the first warp of the role that it concerns.
 */
typedef enum {
    SS_MARK_BEGUN,    /* its stage is free, or its block has started */
    SS_MARK_TICKETED, /* it has its number */
    SS_MARK_ISSUED,   /* lookahead: its loads have started */
    SS_MARK_LANDED,   /* lookahead: they have ended. The kernel leaves a count here; see trace_landed_behind */
    SS_MARK_LOADED,   /* reducing begins */
    SS_MARK_REDUCED,  /* lookback: the first warp has its total */
    SS_MARK_GATHERED, /* every warp has its total */
    SS_MARK_MISSED,   /* lookahead: the last poll that found a state missing has ended */
    SS_MARK_FOLDED,   /* its prefix is known */
    SS_MARK_PREFIXED, /* lookahead: the output warps begin */
    SS_MARK_SCANNED,  /* lookahead: they have only their stores to wait for */
    SS_MARK_WRITTEN,
    SS_MARK_COUNT
} SsMark;

/* A tile's record has these words after its marks. Lookahead's records are in the order of the tiles, and their owner
 * is the block. Lookback's are in the order of the blocks, and their owner is the tile. */
enum {
    SS_TRACE_OWNER = SS_MARK_COUNT, /* plus one, so that a record which was never written shows */
    SS_TRACE_WINDOWS,               /* of tile states that it read */
    SS_TRACE_POLLS,                 /* reads of a window, repeated ones too */
    SS_TRACE_SPARE,
    SS_TRACE_TILE_WORDS
};

/* Each block's record, after all the tiles', ties its SM's clock to the time that all SMs share. */
enum { SS_TRACE_SM, SS_TRACE_NS, SS_TRACE_CYCLES, SS_TRACE_BLOCK_WORDS = 4 };

SS_FN uint64_t ss_trace_offset(uint64_t tiles, uint32_t state_bytes) {
    return (SS_WORKSPACE_STATES + tiles * state_bytes + 127) / 128 * 128;
}

#endif

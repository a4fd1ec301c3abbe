/* What a traced launch recorded: the moments in each tile's life, on one time axis for all SMs. */
#ifndef ENGINE_TRACE_TRACE_H
#define ENGINE_TRACE_TRACE_H

#include "engine/launch/launch.h"
#include "kernels/trace_abi.h"

/* The records take 80 bytes a tile, and a 32-bit count of cycles must not wrap. */
enum { TRACE_MOST_TILES = 1 << 21, TRACE_MOST_US = 500000 };

enum { TRACE_MOST_SLOTS = 64 };

typedef struct {
    uint32_t tile;
    uint32_t turn;              /* its place among its SM's tiles */
    uint32_t slot;              /* its stage, or which of the SM's resident blocks it is */
    uint32_t at[SS_MARK_COUNT]; /* in ns from the start of the first block */
} TileTimes;

/* Some or all of one SM's tiles, in the order of their turns. */
typedef struct {
    Algorithm algorithm;
    uint32_t sm, slots;
    size_t count;
    const TileTimes *tiles;
} SmTrace;

/* It starts as {0}. */
typedef struct {
    TileTimes *tiles;
    List sms; /* of SmTrace; one for each block of lookahead, should two share an SM */
    uint64_t tile_count, windows, polls;
} Trace;

/* Of the workspace that a traced launch of this plan needs. */
uint64_t trace_workspace_bytes(const Plan *plan, uint32_t sm_count);

/* Reads what the last traced launch left in the workspace. The trace is to be freed, even on failure. */
bool trace_read(Trace *trace, Device *device, const Plan *plan, const Workspace *workspace, double clock_mhz,
                Error *error);
void trace_free(Trace *trace);

#endif

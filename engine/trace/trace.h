/* What a traced launch recorded: the moments in each tile's life, on one time axis for all SMs, and what is made of
 * them. */
#ifndef ENGINE_TRACE_TRACE_H
#define ENGINE_TRACE_TRACE_H

#include "engine/launch/launch.h"
#include "engine/table/figures.h"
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

/* The size of the workspace that a traced launch of this plan needs. */
uint64_t trace_workspace_bytes(const Plan *plan, uint32_t sm_count);

/* Reads what the last traced launch left in the workspace. The trace is to be freed, even on failure. */
bool trace_read(Trace *trace, Device *device, const Plan *plan, const Workspace *workspace, double clock_mhz,
                Error *error);
void trace_free(Trace *trace);

/* ---- What each role does between a tile's marks. The shares, the timeline and Chrome's trace use these. ---- */

/* A role takes its tiles one after another. The last two have a row for each slot. */
typedef enum {
    TRACK_PRODUCER,
    TRACK_LOOKAHEAD,
    TRACK_REDUCE,
    TRACK_OUTPUT,
    TRACK_STAGE,
    TRACK_BLOCK, /* lookback's only one */
    TRACK_COUNT
} Track;

typedef enum {
    DOING_WORK, /* all the others are waits */
    DOING_TICKET,
    DOING_LOAD,
    DOING_WARPS,
    DOING_PREFIX,
    DOING_STORE,
    DOING_STAGE,
    DOING_COUNT
} Doing;

typedef struct {
    Track track;
    Doing doing;
    SsMark end;
    Column share; /* of its track's time; steps may have one in common */
    const char *name;
} Step;

/* A track's steps lie together, in their order. */
extern const Step STEPS[];
extern const size_t STEP_COUNT;

/* One step of one tile. */
typedef struct {
    const Step *step;
    uint32_t row, tile;
    uint32_t begin_ns, end_ns;
} StepTime;

typedef void StepTimeVisitor(void *context, const StepTime *step_time);

/* Visits every step that takes any time. */
void steps_walk(const SmTrace *sm, StepTimeVisitor *visit, void *context);

uint32_t steps_row_count(const SmTrace *sm);

/* "producer", "stage 3" */
ShortText steps_row_name(const SmTrace *sm, uint32_t row);

/* What a trace comes to, over all SMs. docs/why.md defines each figure. */
void shares_of_trace(const Trace *trace, const Plan *plan, Figures *figures);

/* ---- The part of one SM's trace that is shown and saved: its first and its last tiles ---- */

enum { TIMELINE_FIRST_TILES = 96, TIMELINE_LAST_TILES = 32, TIMELINE_TILES = 128 };

/* Plain bytes, so that a worker can send it. */
typedef struct {
    Algorithm algorithm;
    uint32_t sm, slots, count; /* no tiles: there is no timeline */
    TileTimes tiles[TIMELINE_TILES];
} Timeline;

void timeline_cut(Timeline *timeline, const SmTrace *sm);

/* Cuts the timeline of the SM that finished last. */
void timeline_choose(Timeline *timeline, const Trace *trace);

/* The result borrows the timeline's tiles. */
SmTrace timeline_trace(const Timeline *timeline);

uint32_t timeline_end_ns(const Timeline *timeline);

/* These write and read a table's cell. docs/why.md has the format. */
void timeline_write(const Timeline *timeline, Text *cell);
bool timeline_parse(Timeline *timeline, const char *cell);

/* ---- Chrome's format, which Perfetto opens: a process for each contestant's SM, and a thread for each row ---- */

/* It starts as {0}. */
typedef struct {
    Text json;
    uint32_t processes;
} ChromeTrace;

/* Each SM gets the tiles of its Timeline, and a mark where others are left out. */
void chrome_add(ChromeTrace *chrome, const char *contestant, const Trace *trace);

/* Ends the text, once it has a process. */
void chrome_finish(ChromeTrace *chrome);

#endif

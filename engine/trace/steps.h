/* What each role does between a tile's marks. The shares, the timeline and Chrome's trace are all made from these. */
#ifndef ENGINE_TRACE_STEPS_H
#define ENGINE_TRACE_STEPS_H

#include "engine/table/column.h"
#include "engine/trace/trace.h"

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

#endif

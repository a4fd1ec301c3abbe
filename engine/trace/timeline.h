/* The part of one SM's trace that is shown and saved: its first and its last tiles. */
#ifndef ENGINE_TRACE_TIMELINE_H
#define ENGINE_TRACE_TIMELINE_H

#include "engine/trace/trace.h"

enum { TIMELINE_FIRST_TILES = 96, TIMELINE_LAST_TILES = 32, TIMELINE_TILES = 128 };

/* Plain bytes, so that a worker can send it. */
typedef struct {
    Algorithm algorithm;
    uint32_t sm, slots, count; /* no tiles: there is no timeline */
    TileTimes tiles[TIMELINE_TILES];
} Timeline;

void timeline_cut(Timeline *timeline, const SmTrace *sm);

/* Of the SM that finished last. */
void timeline_choose(Timeline *timeline, const Trace *trace);

/* It borrows the tiles. */
SmTrace timeline_trace(const Timeline *timeline);

uint32_t timeline_end_ns(const Timeline *timeline);

/* As a table's cell. docs/why.md has the format. */
void timeline_write(const Timeline *timeline, Text *cell);
bool timeline_parse(Timeline *timeline, const char *cell);

#endif

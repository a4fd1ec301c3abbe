/* One SM's timeline: a lane for each role, and for each stage or resident block. */
#ifndef TUI_VIEWS_WHY_LANES_H
#define TUI_VIEWS_WHY_LANES_H

#include "engine/trace/timeline.h"
#include "tui/screen/draw.h"

/* The time on show. One that is {0} stands for the first few tiles. */
typedef struct {
    double begin_ns, span_ns;
} TimeWindow;

/* By a share of the window. It steps over the tiles that were left out. */
void lanes_pan(TimeWindow *window, const Timeline *timeline, double share);

/* Multiplies the span, and keeps the window's start. */
void lanes_zoom(TimeWindow *window, const Timeline *timeline, double factor);

int32_t lanes_height(const Timeline *timeline);
void lanes_draw(Rect rect, const char *contestant, const Timeline *timeline, TimeWindow window);

#endif

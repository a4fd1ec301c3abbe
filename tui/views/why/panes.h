/* The Why view's panes: the figures of its contestants, and the timeline of one. */
#ifndef TUI_VIEWS_WHY_PANES_H
#define TUI_VIEWS_WHY_PANES_H

#include "engine/table/table.h"
#include "engine/trace/trace.h"
#include "tui/screen/draw.h"

enum { FIGURES_LABEL_WIDTH = 16, FIGURES_LEAST_WIDTH = 21, FIGURES_MOST_WIDTH = 44 };

/* Returns how many lines the figures take if they have the room. */
int32_t figures_pane_height(const Table *table, const size_t *rows, int32_t count);

/* Each of `count` rows gets a column of `width` cells. Lines that do not fit are left out, the least telling first. */
void figures_pane_draw(Rect rect, const Table *table, const size_t *rows, int32_t count, int32_t chosen, int32_t width);

/* The time on show. One that is {0} stands for the first few tiles. */
typedef struct {
    double begin_ns, span_ns;
} TimeWindow;

/* Pans by a share of the window, and steps over the tiles that were left out. */
void timeline_pane_pan(TimeWindow *window, const Timeline *timeline, double share);

/* Multiplies the span, and keeps the window's start. */
void timeline_pane_zoom(TimeWindow *window, const Timeline *timeline, double factor);

int32_t timeline_pane_height(const Timeline *timeline);
void timeline_pane_draw(Rect rect, const char *contestant, const Timeline *timeline, TimeWindow window);

#endif

/* The Tune view's pane for the tuner: the best policy of each algorithm so far, at each size. */
#ifndef TUI_VIEWS_TUNE_SEARCH_H
#define TUI_VIEWS_TUNE_SEARCH_H

#include "tui/screen/draw.h"
#include "tuning/search/study.h"

/* Draws it at the bottom of `body`, unless `study` is NULL. Returns the rest. */
Rect search_draw(const Study *study, Rect body);

#endif

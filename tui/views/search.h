/* The Tune view's pane for the tuner: the best policy of each algorithm so far, at each size. */
#ifndef TUI_SEARCH_H
#define TUI_SEARCH_H

#include "tui/screen/app.h"

/* Draws it at the bottom of `body`, once there has been a search. Returns the rest. */
Rect search_draw(const App *app, Rect body);

#endif

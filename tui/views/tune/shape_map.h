/* The Tune view's map of the shapes around the edited one: which can launch, and what those that were tried took. */
#ifndef TUI_VIEWS_TUNE_SHAPE_MAP_H
#define TUI_VIEWS_TUNE_SHAPE_MAP_H

#include "tui/screen/app.h"

void shape_map_draw(const App *app, const View *view, Rect rect);

#endif

/* What surrounds a view: the tabs, the header, the status line and the footer. */
#ifndef TUI_SCREEN_FRAME_H
#define TUI_SCREEN_FRAME_H

#include "tui/screen/actions.h"

/* Draws the whole screen. */
void frame_draw(App *app);

/* Returns the view whose tab is at that column, or NULL. */
View *frame_tab_at(const App *app, int32_t x);

/* Returns the picker for what the header names at that column; PICKER_ANY beside the words. */
PickerId frame_picker_at(App *app, int32_t x);

#endif

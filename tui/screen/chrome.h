/* What surrounds a view: the tabs, the chosen problem, the status line and the footer. */
#ifndef TUI_CHROME_H
#define TUI_CHROME_H

#include "tui/screen/app.h"

/* Draws the whole screen. */
void chrome_draw(App *app);

/* The view whose tab is at that column, or NULL. */
View *chrome_tab_at(const App *app, int32_t x);

#endif

/* The Device view's panes about the whole machine. */
#ifndef TUI_VIEWS_DEVICE_MACHINE_PANES_H
#define TUI_VIEWS_DEVICE_MACHINE_PANES_H

#include "tui/screen/app.h"

/* Which jobs can run, what each SM offers, and where the user's files are: as many of them as fit. */
void machine_panes_draw(const App *app, Rect rect);

#endif

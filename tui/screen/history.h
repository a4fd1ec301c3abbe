/* Earlier : lines. They outlast the screen, in a file of the cache. */
#ifndef TUI_SCREEN_HISTORY_H
#define TUI_SCREEN_HISTORY_H

#include "tui/screen/app.h"

/* Of const char *, the oldest first. */
const List *history_lines(App *app);

/* False without memory. */
bool history_add(App *app, const char *line);

#endif

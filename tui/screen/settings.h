/* The screen's flags. They start as those of its command line, and pickers and the : line change them. */
#ifndef TUI_SCREEN_SETTINGS_H
#define TUI_SCREEN_SETTINGS_H

#include "tui/screen/app.h"

/* Chooses the problem that the flags name. */
bool settings_open(App *app, Error *error);

/* A copy that lasts as long as the screen, since requests only borrow their texts. NULL without memory. */
const char *settings_keep(App *app, const char *text);

/* These flags replace any earlier ones of their names. On failure nothing changes, here and below. */
bool settings_add(App *app, const GivenFlag *flags, uint32_t count, Error *error);

/* `value` is NULL for a switch. */
bool settings_set(App *app, const char *flag, const char *value, Error *error);

/* With NULL, every flag. */
bool settings_drop(App *app, const char *flag, Error *error);

#endif

/* Exporting the current table, and opening a saved one. */
#ifndef TUI_FILES_H
#define TUI_FILES_H

#include "tui/screen/app.h"

#define FILES_MAY_REPLACE "This may replace results that were not exported. Go on?"

/* No shell has expanded what was typed, so this expands ~/. */
Path files_path_of(const char *typed);

Press files_ask_export, files_ask_open;

/* Gives it to the view that shows its kind. */
bool files_open(App *app, const char *path, Error *error);

#endif

/* Exporting the current table, and opening saved ones. */
#ifndef TUI_FILES_H
#define TUI_FILES_H

#include "tui/screen/app.h"

#define FILES_MAY_REPLACE "This may replace results that were not exported. Go on?"

Press files_ask_export, files_ask_open;

/* Takes what saved_read does, and gives it to the views that show it. */
bool files_open(App *app, const char *const *paths, uint32_t count, Error *error);

/* The same, after asking if that could replace results. The texts must last as long as the screen. */
void files_open_asking(App *app, const char *const *paths, uint32_t count);

#endif

/* Exporting the current table, and opening a saved one. */
#ifndef TUI_FILES_H
#define TUI_FILES_H

#include "tui/screen/app.h"

void files_ask_export(App *app);
void files_ask_open(App *app);
void files_open_recorded(App *app);
bool files_open(App *app, const char *path, Error *error);

#endif

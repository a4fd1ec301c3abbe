/* The : line, which takes what a shell would give scanscope, and the key that shows such a line for the view. */
#ifndef TUI_SCREEN_COMMAND_LINE_H
#define TUI_SCREEN_COMMAND_LINE_H

#include "tui/screen/app.h"

Press command_line_ask, command_line_show;

/* Splits a line as a shell would, but runs no command in it. Appends each word as a char *, which the screen keeps. */
bool command_line_split(App *app, const char *line, List *words, Error *error);

#endif

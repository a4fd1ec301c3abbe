/* What a shell would make of the words that the user types. */
#ifndef TUI_SCREEN_TYPED_H
#define TUI_SCREEN_TYPED_H

#include "tui/screen/app.h"

/* Splits a line as a shell would, but runs no command in it. Appends each word as a char *, which the screen keeps. */
bool typed_words(App *app, const char *line, List *words, Error *error);

#endif

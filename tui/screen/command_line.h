/* The : line, which takes what a shell would give scanscope, and the key that shows such a line for the view. */
#ifndef TUI_SCREEN_COMMAND_LINE_H
#define TUI_SCREEN_COMMAND_LINE_H

#include "tui/screen/app.h"

Press command_line_ask, command_line_show;

#endif

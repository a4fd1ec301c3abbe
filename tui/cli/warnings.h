/* What a command line asks for in vain. Scripts may do so, and must keep working, so it is said and not refused. */
#ifndef TUI_CLI_WARNINGS_H
#define TUI_CLI_WARNINGS_H

#include "tui/cli/options.h"

/* Appends a line for each. */
void options_warnings(const Options *options, Text *out);

#endif

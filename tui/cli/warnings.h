/* Warnings about flags that have no effect. They are not errors, since scripts that pass them must keep working. */
#ifndef TUI_CLI_WARNINGS_H
#define TUI_CLI_WARNINGS_H

#include "tui/cli/options.h"

/* Appends a line for each. */
void options_warnings(const Options *options, Text *out);

#endif

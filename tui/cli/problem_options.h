/* What the flags that name problems mean together. */
#ifndef TUI_CLI_PROBLEM_OPTIONS_H
#define TUI_CLI_PROBLEM_OPTIONS_H

#include "tui/cli/options.h"

/* Reads --op-file, and refuses types and operators that do not go together. */
bool options_settle_problems(Options *options, Error *error);

#endif

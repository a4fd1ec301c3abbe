/* The flags that choose an engine or a CCCL tree, taken together. */
#ifndef TUI_CLI_ENGINE_OPTIONS_H
#define TUI_CLI_ENGINE_OPTIONS_H

#include "tui/cli/options.h"

/* Sets the request's engine, and refuses what does not go with it. */
bool options_settle_engine(Options *options, Error *error);

#endif

/* The interactive application. */
#ifndef TUI_SCREEN_H
#define TUI_SCREEN_H

#include "tui/cli/console.h"

ExitStatus screen_run(const Options *options);

#endif

/* The interactive application. */
#ifndef TUI_SCREEN_H
#define TUI_SCREEN_H

#include "tui/cli/console.h"
#include "tui/screen/view.h"

/* The screen opens on the first view. */
ExitStatus screen_run(const Options *options, const ViewOps *const *views, uint32_t count);

#endif

/* What Tab offers in a prompt. */
#ifndef TUI_SCREEN_COMPLETION_H
#define TUI_SCREEN_COMPLETION_H

#include "tui/screen/prompt.h"

/* The whole text is one path. */
Completer complete_path;

/* One path as it is, or several as a shell would take them. */
Completer complete_paths;

/* A command, a flag, or a flag's value. */
Completer complete_command;

#endif

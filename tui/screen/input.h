/* What a keystroke does: to a prompt, to a page, to the application or to its view. */
#ifndef TUI_INPUT_H
#define TUI_INPUT_H

#include "tui/screen/app.h"

void input_handle(App *app, Keystroke stroke);

#endif

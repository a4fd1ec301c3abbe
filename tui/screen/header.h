/* The second line: the problem, SM, engine and profile. In a view of results it is that of the row under the cursor. */
#ifndef TUI_SCREEN_HEADER_H
#define TUI_SCREEN_HEADER_H

#include "tui/screen/pickers.h"

void header_draw(App *app, Rect line);

/* What is named at that column; SETTING_ANY beside the words. */
Setting header_setting_at(App *app, int32_t x);

#endif

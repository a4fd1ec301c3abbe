/* How the chosen problem's policy changes with its size and its SM, as "label<TAB>text" lines. */
#ifndef TUI_VIEWS_COMMON_BANDS_H
#define TUI_VIEWS_COMMON_BANDS_H

#include "tui/screen/app.h"

/* One line with the sizes at which it changes. */
void bands_put_breaks(const App *app, Text *out);

/* A line for each stretch of sizes. */
void bands_put_sizes(const App *app, Text *out);

/* A line for each SM; the chosen tree's answers if there is one. */
void bands_put_sms(const App *app, Text *out);

#endif

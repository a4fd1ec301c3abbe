/* Describes a selected kernel: its resources, and a diagram of its block. */
#ifndef TUI_VIEWS_COMMON_KERNEL_H
#define TUI_VIEWS_COMMON_KERNEL_H

#include "tui/screen/app.h"

/* Appends "label<TAB>text" lines. Registers appear once a compile in the background has found them. */
void kernel_describe(App *app, const Selection *selection, Text *out);

#endif

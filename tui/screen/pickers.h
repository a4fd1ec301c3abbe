/* A picker for each thing on the header line, and one that searches them all. */
#ifndef TUI_SCREEN_PICKERS_H
#define TUI_SCREEN_PICKERS_H

#include "tui/screen/app.h"

/* A FieldId, or one of these. */
typedef uint32_t Setting;

enum { SETTING_ENGINE = FIELD_COUNT, SETTING_TREE, SETTING_PROFILE, SETTING_DEVICE, SETTING_ANY };

void pickers_open(App *app, Setting setting);

#endif

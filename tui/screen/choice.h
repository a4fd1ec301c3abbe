/* Changes the chosen problem one field at a time, and keeps it valid. */
#ifndef TUI_SCREEN_CHOICE_H
#define TUI_SCREEN_CHOICE_H

#include "tui/screen/app.h"

/* The values that rows and columns offer: those of the command line or the defaults, and the chosen one. */
Axis choice_axis(const App *app, FieldId id);

/* Other fields go back to their defaults if the problem would otherwise be invalid. */
bool choice_set(App *app, FieldId id, uint64_t value, Error *error);

/* Makes the chosen problem valid in that way. If `kept` has to change too, it says why. */
void choice_mend(App *app, FieldId kept);

/* Chooses the next value that the field offers, or the one before. */
void choice_step(App *app, FieldId id, bool backwards);

#endif

/* Choosing one field of the problem. All of it follows from the field's row in field_list.h. */
#ifndef TUI_SCREEN_FIELD_PICKER_H
#define TUI_SCREEN_FIELD_PICKER_H

#include "tui/screen/app.h"

/* The offer that stands for a value which is then typed. */
#define PICK_OTHER "other..."

void field_picker_offer(const App *app, FieldId id, const char *group, List *offers);

/* As its offer has it. */
ShortText field_picker_current(const App *app, FieldId id);

/* Takes an offer's text, or anything that the field's flag takes. */
bool field_picker_choose(App *app, FieldId id, const char *text, Error *error);

#endif

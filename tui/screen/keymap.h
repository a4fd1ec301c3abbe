/* The keys that work in the view on show. The footer and the help are written from the same list. */
#ifndef TUI_SCREEN_KEYMAP_H
#define TUI_SCREEN_KEYMAP_H

#include "tui/screen/app.h"

typedef struct {
    Binding binding;
    View *view;    /* whose key it is */
    FieldId field; /* for a picker, which has no binding of its own; else FIELD_COUNT */
    bool is_own;   /* the view on show has it among its bindings */
} Key;

ShortText key_name(const Key *key);

/* Appends each Key, the most useful first. */
void keymap_list(App *app, List *keys);

/* The result's `binding.help` is NULL if the key does nothing here. */
Key keymap_find(App *app, int32_t key);

void keymap_press(App *app, int32_t key);

/* Says why the key has had no effect. */
void keymap_explain_idle(App *app, int32_t key);

#endif

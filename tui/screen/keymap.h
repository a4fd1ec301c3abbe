/* Keys map to named actions. The footer and the help are written from the same table. */
#ifndef TUI_KEYMAP_H
#define TUI_KEYMAP_H

#include "util/text.h"

typedef enum { VIEW_POLICIES, VIEW_VERIFY, VIEW_COMPARE, VIEW_TUNE, VIEW_DEVICE, VIEW_COUNT } ViewId;

typedef enum {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_HOME,
    ACTION_END,
    ACTION_ENTER,
    ACTION_BACK,
    ACTION_NEXT_VIEW,
    ACTION_PREVIOUS_VIEW,
    ACTION_VIEW_BY_DIGIT,
    ACTION_VERIFY,
    ACTION_VERIFY_ONE,
    ACTION_COMPARE,
    ACTION_COMPARE_ONE,
    ACTION_EXPORT,
    ACTION_OPEN,
    ACTION_RECORDED,
    ACTION_PRIMITIVE,
    ACTION_OPERATOR,
    ACTION_KEY_TYPE,
    ACTION_NEXT_SM,
    ACTION_PREVIOUS_SM,
    ACTION_PROFILE,
    ACTION_SIZE,
    ACTION_MATRIX,
    ACTION_SECOND_SM,
    ACTION_LEVEL,
    ACTION_NEXT_FAILURE,
    ACTION_CHART,
    ACTION_CUB,
    ACTION_FILTER,
    ACTION_SORT,
    ACTION_ALGORITHM,
    ACTION_PASTE,
    ACTION_SAVE,
    ACTION_SEARCH,
    ACTION_HELP,
    ACTION_QUIT
} Action;

typedef struct {
    Action action;
    int32_t keys[2];
    const char *shown;  /* the keys' name */
    uint32_t views;     /* a bit for each ViewId where it applies */
    const char *footer; /* NULL to leave it to the help */
    const char *help;
} Binding;

/* The most useful first. It ends with ACTION_NONE. */
extern const Binding BINDINGS[];

static inline bool binding_applies(const Binding *binding, ViewId view) {
    return (binding->views >> view & 1) != 0;
}

Action keymap_action(int32_t key, ViewId view);

/* Appends "keys<TAB>meaning" lines. */
void keymap_help(ViewId view, Text *out);

#endif

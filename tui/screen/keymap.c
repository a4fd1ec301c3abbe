#include "tui/screen/keymap.h"

#include "tui/screen/actions.h"
#include "util/memory.h"

static void show_help(App *app, View *view);

static void set_filter(App *app, View *view, const char *text) {
    view->stale |= strcmp(view->filter, text) != 0;
    FORMAT(view->filter, "%s", text);
    app_show(app, view);
    view->ops->move(app, view, MOVE_NONE);
    app->message[0] = '\0';
}

static void ask_for_filter(App *app, View *view) {
    app_ask(app, view, "Filter:", view->filter, set_filter);
}

static bool cancel(App *app) {
    const bool had_job = app_cancel_job(app);
    return trees_cancel(app) || had_job;
}

static void go_back(App *app, View *view) {
    if (cancel(app)) {
        return;
    }
    if (view->filter[0] != '\0') {
        set_filter(app, view, "");
    } else {
        app_show(app, app->views);
    }
}

static void step_view(App *app, View *view, uint32_t step) {
    do {
        view = &app->views[((uint32_t)(view - app->views) + step) % app->view_count];
    } while (view->hidden);
    app_show(app, view);
}

static void next_view(App *app, View *view) {
    step_view(app, view, 1);
}

static void previous_view(App *app, View *view) {
    step_view(app, view, app->view_count - 1);
}

static void choose_anything(App *app, View *view) {
    (void)view;
    pickers_open(app, PICKER_ANY);
}

static void next_profile(App *app, View *view) {
    app_next_profile(app);
    app_show(app, view);
}

static const Binding shared[] = {
    {RANK_ESSENTIAL, '?', "help", "this help", show_help, TRAIT_ANY_VIEW},
    {RANK_ESSENTIAL, 'q', "quit", "quit", app_ask_to_quit, TRAIT_ANY_VIEW},
    {RANK_ESSENTIAL, ' ', "choose", "choose a primitive, type, SM, size or anything else by its name", choose_anything,
     TRAIT_ANY_VIEW},
    {RANK_PICK, ':', "flags", "type flags, or a whole command, as in a shell", command_line_ask, TRAIT_ANY_VIEW},
    {RANK_ROWS, '$', "shell", "show the command that gives this view's results from a shell", command_line_show,
     TRAIT_ANY_VIEW},
    {RANK_EXPORT, 'e', "export", "export this table or its summary: .csv, .md, .json or .html", files_ask_export,
     TRAIT_ANY_VIEW},
    {RANK_OPTION, 'f', "profile", "next profile: all layers, cub, generic", next_profile, TRAIT_PROBLEM},
    {RANK_PICK, 'T', "CCCL", "choose a CCCL tree, to show, verify, time and tune CUB's kernels", trees_ask_for_subject,
     TRAIT_LISTS | TRAIT_SELECTS},
    {RANK_RARE, 'D', NULL, "choose a second CCCL tree, to set beside the first", trees_ask_for_second, TRAIT_LISTS},
    {RANK_ROWS, '/', "filter", "show only rows that hold these words, or parts of words", ask_for_filter,
     TRAIT_FILTERS},
    {RANK_ROWS, 'O', "open", "open a saved result, two to compare, a review or a sign-off", files_ask_open,
     TRAIT_ANY_VIEW},
    {RANK_MOVE, INPUT_ESCAPE, NULL, "cancel a job, clear the filter, or go back", go_back, TRAIT_ANY_VIEW},
    {RANK_MOVE, INPUT_TAB, "view", "next view; a digit goes to that view", next_view, TRAIT_ANY_VIEW},
    {RANK_MOVE, INPUT_BACK_TAB, NULL, "previous view", previous_view, TRAIT_ANY_VIEW},
    {RANK_MOVE, INPUT_UP, NULL, "up", NULL, TRAIT_ANY_VIEW, MOVE_UP},
    {RANK_MOVE, INPUT_DOWN, NULL, "down", NULL, TRAIT_ANY_VIEW, MOVE_DOWN},
    {RANK_MOVE, INPUT_LEFT, NULL, "left", NULL, TRAIT_ANY_VIEW, MOVE_LEFT},
    {RANK_MOVE, INPUT_RIGHT, NULL, "right", NULL, TRAIT_ANY_VIEW, MOVE_RIGHT},
    {RANK_MOVE, INPUT_PAGE_UP, NULL, "a page up", NULL, TRAIT_ANY_VIEW, MOVE_PAGE_UP},
    {RANK_MOVE, INPUT_PAGE_DOWN, NULL, "a page down", NULL, TRAIT_ANY_VIEW, MOVE_PAGE_DOWN},
    {RANK_MOVE, INPUT_HOME, NULL, "the first row", NULL, TRAIT_ANY_VIEW, MOVE_HOME},
    {RANK_MOVE, INPUT_END, NULL, "the last row", NULL, TRAIT_ANY_VIEW, MOVE_END},
    {RANK_COUNT},
};

/* Any other key is named by its character. */
static const struct {
    int32_t key;
    const char *name;
    int32_t alias; /* another key that does the same */
} named_keys[] = {{'q', "q", INPUT_INTERRUPT},
                  {'+', "+", '='},
                  {' ', "Space"},
                  {INPUT_ENTER, "Enter"},
                  {INPUT_ESCAPE, "Esc"},
                  {INPUT_TAB, "Tab"},
                  {INPUT_BACK_TAB, "Shift-Tab"},
                  {INPUT_UP, "Up, k", 'k'},
                  {INPUT_DOWN, "Down, j", 'j'},
                  {INPUT_LEFT, "Left, h", 'h'},
                  {INPUT_RIGHT, "Right, l", 'l'},
                  {INPUT_PAGE_UP, "PgUp"},
                  {INPUT_PAGE_DOWN, "PgDn"},
                  {INPUT_HOME, "Home"},
                  {INPUT_END, "End"}};

static bool shown_has(const App *app, uint32_t traits) {
    return traits != TRAIT_NONE && ((app->shown->ops->traits | TRAIT_ANY_VIEW) & traits) == traits;
}

static void add_bindings(App *app, const Binding *bindings, View *owner, Rank rank, List *keys) {
    for (const Binding *binding = bindings; binding->help != NULL; ++binding) {
        const Key key = {*binding, owner != NULL ? owner : app->shown, FIELD_COUNT, owner == app->shown};
        if (binding->rank == rank && (owner == app->shown || shown_has(app, binding->reach))) {
            LIST_PUSH(keys, key);
        }
    }
}

/* The keys of fields that every problem has come first. */
static void add_pickers(App *app, Rank rank, List *keys) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Picker *const picker = &FIELDS[id].picker;
        const bool is_size = FIELDS[id].role == FIELD_ROLE_SIZE;
        const Rank own = id == FIELD_PRIMITIVE || id == FIELD_SM ? RANK_PICK : RANK_OPTION;
        const Key key = {{own, picker->key, picker->noun, picker->noun}, app->shown, id};
        if (picker->key != 0 && own == rank && field_applies(id, app->problem.primitive) &&
            shown_has(app, is_size ? TRAIT_SELECTS : TRAIT_PROBLEM)) {
            LIST_PUSH(keys, key);
        }
    }
}

void keymap_list(App *app, List *keys) {
    for (Rank rank = 0; rank < RANK_COUNT; ++rank) {
        add_pickers(app, rank, keys);
        for (uint32_t i = 0; i < app->view_count; ++i) {
            add_bindings(app, app->views[i].ops->bindings, &app->views[i], rank, keys);
        }
        add_bindings(app, shared, NULL, rank, keys);
    }
}

ShortText key_name(const Key *key) {
    for (size_t i = 0; i < COUNT_OF(named_keys); ++i) {
        if (named_keys[i].key == key->binding.key) {
            return short_printf("%s", named_keys[i].name);
        }
    }
    return short_printf("%c", key->binding.key);
}

typedef enum { GROUP_EVERYDAY, GROUP_VIEW, GROUP_CHOOSING, GROUP_OTHERS, GROUP_MOVES, GROUP_COUNT } KeyGroup;

static KeyGroup group_of(const Key *key) {
    const Rank rank = key->binding.rank;
    if (key->binding.move != MOVE_NONE || key->binding.key == INPUT_BACK_TAB) {
        return GROUP_MOVES;
    }
    if (rank <= RANK_EXPORT || rank == RANK_MOVE) {
        return GROUP_EVERYDAY;
    }
    if (key->is_own) {
        return GROUP_VIEW;
    }
    return rank == RANK_PICK || rank == RANK_OPTION || key->binding.key == 'D' ? GROUP_CHOOSING : GROUP_OTHERS;
}

/* The keys that step a field share one line, and so do those that move. */
static void put_group(const List *keys, KeyGroup group, Text *page) {
    Text names = {0};
    Text nouns = {0};
    for (size_t i = 0; i < keys->count; ++i) {
        const Key *const key = LIST_AT(keys, const Key, i);
        if (group_of(key) == group && key->field != FIELD_COUNT) {
            text_printf(&names, "%s ", key_name(key).text);
            text_printf(&nouns, "%s %s", nouns.length > 0 ? "," : "the next", key->binding.help);
        } else if (group_of(key) == group && group != GROUP_MOVES) {
            text_printf(page, " %s\t%s\n", key_name(key).text, key->binding.help);
        }
    }
    if (names.length > 0) {
        text_printf(page, " %s\t%s\n", text_string(&names), text_string(&nouns));
    }
    text_free(&names);
    text_free(&nouns);
}

static void show_help(App *app, View *view) {
    static const char *const headings[GROUP_COUNT] = {"Everyday", "In this view", "Choosing what to run", "More"};
    (void)view;
    Text *const page = app_page(app, "Keys");
    List keys = {0};
    keymap_list(app, &keys);
    for (KeyGroup group = 0; group < GROUP_MOVES; ++group) {
        text_printf(page, "%s%s\n", group > 0 ? "\n" : "", headings[group]);
        put_group(&keys, group, page);
    }
    text_put(page, "\nTo move: the arrows or h j k l, PgUp, PgDn, Home, End, the wheel, or a click.\n");
    list_free(&keys);
}

Key keymap_find(App *app, int32_t key) {
    Key found = {.field = FIELD_COUNT};
    List keys = {0};
    for (size_t i = 0; i < COUNT_OF(named_keys); ++i) {
        key = named_keys[i].alias == key ? named_keys[i].key : key;
    }
    keymap_list(app, &keys);
    for (size_t i = 0; i < keys.count && found.binding.help == NULL; ++i) {
        const Key *const candidate = LIST_AT(&keys, const Key, i);
        found = candidate->binding.key == key ? *candidate : found;
    }
    list_free(&keys);
    return found;
}

/* The views that have the key among their own, as "Verify, Compare". */
static ShortText views_with_key(const App *app, int32_t key) {
    ShortText titles = {""};
    for (const View *view = app->views; view < app->views + app->view_count; ++view) {
        for (const Binding *binding = view->ops->bindings; binding->help != NULL; ++binding) {
            if (binding->key == key && !view->hidden) {
                APPEND(titles.text, "%s%s", titles.text[0] != '\0' ? ", " : "", view->ops->title);
            }
        }
    }
    return titles;
}

static void explain_unbound(App *app, int32_t key) {
    const ShortText others = views_with_key(app, key);
    for (FieldId id = 0; shown_has(app, TRAIT_PROBLEM) && id < FIELD_COUNT; ++id) {
        if (FIELDS[id].picker.key == key && !field_applies(id, app->problem.primitive)) {
            app_say(app, STYLE_WARN, "%s has no %s to choose.", names_at(&PRIMITIVE_NAMES, app->problem.primitive),
                    FIELDS[id].picker.noun);
            return;
        }
    }
    app_say(app, STYLE_WARN, "That key %s%s; ? lists this view's.",
            others.text[0] != '\0' ? "works in " : "does nothing here", others.text);
}

void keymap_explain_idle(App *app, int32_t key) {
    const Key found = keymap_find(app, key);
    if (found.binding.move != MOVE_NONE) {
        app_say(app, STYLE_FAINT, "There is nothing further that way.");
    } else if (app->page.length > 0) {
        app_say(app, STYLE_WARN, "Esc closes this page first.");
    } else if (found.field != FIELD_COUNT) {
        app_say(app, STYLE_WARN, "There is no other %s here; Space lists more.", found.binding.help);
    } else if (found.binding.help != NULL && key != INPUT_ESCAPE) {
        app_say(app, STYLE_WARN, "%s has nothing to act on here.", key_name(&found).text);
    } else {
        app_say(app, STYLE_FAINT, "This is the %s view already.", app->shown->ops->title);
    }
}

void keymap_press(App *app, int32_t key) {
    if (key == INPUT_INTERRUPT && cancel(app)) {
        return;
    }
    const Key found = keymap_find(app, key);
    if (key >= '1' && key < '1' + (int32_t)app->view_count && !app->views[key - '1'].hidden) {
        app_show(app, &app->views[key - '1']);
    } else if (found.field != FIELD_COUNT) {
        settings_step(app, found.field, false);
    } else if (found.binding.press != NULL) {
        found.binding.press(app, found.view);
    } else if (found.binding.move != MOVE_NONE) {
        found.view->ops->move(app, found.view, found.binding.move);
    } else {
        explain_unbound(app, key);
    }
}

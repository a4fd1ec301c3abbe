#include "tui/screen/input.h"

#include "tui/screen/chrome.h"
#include "tui/screen/files.h"
#include "tui/screen/work.h"

/* The start of the UTF-8 character before or after the caret. */
static size_t step_caret(const Prompt *prompt, bool back) {
    size_t at = prompt->caret;
    while (back ? at > 0 : prompt->text[at] != '\0') {
        at = back ? at - 1 : at + 1;
        if (((uint8_t)prompt->text[at] & 0xc0) != 0x80) {
            break;
        }
    }
    return at;
}

static void edit_prompt(Prompt *prompt, int32_t key) {
    const bool typed = key >= ' ' && key < INPUT_UP && key != INPUT_BACKSPACE;
    if (key == INPUT_CLEAR || (typed && prompt->untouched)) {
        prompt->text[0] = '\0';
        prompt->caret = 0;
    }
    char *const at = prompt->text + prompt->caret;
    if (typed && strlen(prompt->text) + 1 < sizeof prompt->text) {
        memmove(at + 1, at, strlen(at) + 1);
        *at = (char)key;
        ++prompt->caret;
    } else if (key == INPUT_BACKSPACE) {
        prompt->caret = step_caret(prompt, true);
        memmove(prompt->text + prompt->caret, at, strlen(at) + 1);
    } else if (key == INPUT_LEFT || key == INPUT_RIGHT) {
        prompt->caret = step_caret(prompt, key == INPUT_LEFT);
    } else if (key == INPUT_HOME || key == INPUT_END) {
        prompt->caret = key == INPUT_HOME ? 0 : strlen(prompt->text);
    }
    prompt->untouched = false;
}

/* A paste goes into the prompt, without its line breaks. In the Tune view it opens the one for a policy. */
static void handle_paste(App *app, int32_t key) {
    if (app->prompt.answered == NULL && app->view == VIEW_TUNE && app->page.length == 0) {
        VIEWS[VIEW_TUNE]->act(app, ACTION_PASTE);
    }
    if (app->prompt.answered != NULL && !app->prompt.yes_or_no && key >= ' ' && key != INPUT_BACKSPACE) {
        edit_prompt(&app->prompt, key);
    }
}

static void handle_prompt(App *app, int32_t key) {
    const Prompt prompt = app->prompt;
    const bool accepted = prompt.yes_or_no ? key == 'y' || key == 'Y' : key == INPUT_ENTER;
    if (accepted || key == INPUT_ESCAPE || key == INPUT_INTERRUPT || (prompt.yes_or_no && (key == 'n' || key == 'N'))) {
        app->prompt.answered = NULL;
        if (accepted) {
            prompt.answered(app, prompt.text);
        }
    } else if (!prompt.yes_or_no) {
        edit_prompt(&app->prompt, key);
    }
}

static void handle_page(App *app, Action action) {
    Cursor cursor = {.row = app->page_top, .area = {.height = LAYOUT_LEAST_HEIGHT - 6}};
    if (cursor_move(&cursor, action, INT16_MAX)) {
        app->page_top = cursor.row;
    } else if (action == ACTION_BACK || action == ACTION_QUIT || action == ACTION_ENTER || action == ACTION_HELP) {
        text_free(&app->page);
    }
}

static uint64_t next_in(const App *app, AxisId id, uint64_t value, bool backwards) {
    Axis axis = app_axis(app, id);
    if (id != AXIS_SM &&
        app->options->request.axes.axis[id].count == 1) { /* a lone value on the command line is only where to start */
        Axes open = {0};
        axes_default(&open, id, id == AXIS_N ? "2^16:2^28:4" : "all");
        axis = open.axis[id];
    }
    for (uint32_t i = 0; i < axis.count; ++i) {
        if (axis.values[i] == value) {
            return axis.values[(i + (backwards ? axis.count - 1 : 1)) % axis.count];
        }
    }
    return axis.values[0];
}

static bool change_problem(App *app, Action action) {
    Problem *const problem = &app->problem;
    if (action == ACTION_PRIMITIVE) {
        problem->primitive = (Primitive)next_in(app, AXIS_PRIMITIVE, problem->primitive, false);
    } else if (action == ACTION_OPERATOR) {
        problem->op = (Op)next_in(app, AXIS_OP, problem->op, false);
    } else if (action == ACTION_KEY_TYPE && problem->primitive == PRIMITIVE_RLE) {
        problem->length_type = (Type)next_in(app, AXIS_LENGTH_TYPE, problem->length_type, false);
    } else if (action == ACTION_KEY_TYPE) {
        problem->key_type = (Type)next_in(app, AXIS_KEY_TYPE, problem->key_type, false);
    } else if (action == ACTION_SIZE) {
        problem->n = next_in(app, AXIS_N, problem->n, false);
    } else if (action == ACTION_NEXT_SM || action == ACTION_PREVIOUS_SM) {
        app->sm = (uint32_t)next_in(app, AXIS_SM, app->sm, action == ACTION_PREVIOUS_SM);
        app->sm_chosen = true;
    } else if (action == ACTION_PROFILE) {
        app_next_profile(app);
        app->tuning.sm = 0;
    } else {
        return false;
    }
    app_show(app, app->view);
    return true;
}

static void set_filter(App *app, const char *text) {
    FORMAT(app->filters[app->view], "%s", text);
    app->verify.stale = app->compare.stale = true;
    app_show(app, app->view);
    VIEWS[app->view]->act(app, ACTION_FILTER);
    app->message[0] = '\0';
}

static void quit(App *app, const char *answer) {
    (void)answer;
    app->quit = true;
}

static void go_back(App *app) {
    app->postponed = ACTION_NONE;
    if (work_cancel(app)) {
        return;
    }
    if (app->filters[app->view][0] != '\0') {
        set_filter(app, "");
    } else {
        app_show(app, VIEW_POLICIES);
    }
}

static void handle_action(App *app, Action action, int32_t key) {
    switch (action) {
    case ACTION_QUIT:
        if (key == INPUT_INTERRUPT && work_cancel(app)) {
            break;
        }
        if (app->verify.unexported || app->compare.unexported) {
            app_confirm(app, "There are results that were not exported. Quit anyway?", quit);
        } else {
            quit(app, "");
        }
        break;
    case ACTION_HELP:
        keymap_help(app->view, app_page(app, "Keys"));
        break;
    case ACTION_BACK:
        go_back(app);
        break;
    case ACTION_NEXT_VIEW:
    case ACTION_PREVIOUS_VIEW:
        app_show(app, (app->view + (action == ACTION_NEXT_VIEW ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT);
        break;
    case ACTION_VIEW_BY_DIGIT:
        app_show(app, (ViewId)(key - '1'));
        break;
    case ACTION_VERIFY:
    case ACTION_VERIFY_ONE:
    case ACTION_COMPARE:
    case ACTION_COMPARE_ONE:
        work_start(app, action);
        break;
    case ACTION_EXPORT:
        files_ask_export(app);
        break;
    case ACTION_OPEN:
        files_ask_open(app);
        break;
    case ACTION_RECORDED:
        files_open_recorded(app);
        break;
    case ACTION_CUB:
        app->with_cub = !app->with_cub;
        break;
    case ACTION_FILTER:
        app_ask(app, "Filter:", app->filters[app->view], set_filter);
        break;
    default:
        if (!change_problem(app, action)) {
            VIEWS[app->view]->act(app, action);
        }
    }
}

void input_handle(App *app, Keystroke stroke) {
    if (stroke.key == INPUT_REDRAW) {
        return;
    }
    app->message[0] = '\0';
    if (stroke.pasted) {
        handle_paste(app, stroke.key);
    } else if (app->prompt.answered != NULL) {
        handle_prompt(app, stroke.key);
    } else if (app->page.length > 0) {
        handle_page(app, keymap_action(stroke.key, app->view));
    } else if (stroke.key != INPUT_CLICK) {
        handle_action(app, keymap_action(stroke.key, app->view), stroke.key);
    } else if (stroke.y == 0 && chrome_tab_at(stroke.x) < VIEW_COUNT) {
        app_show(app, chrome_tab_at(stroke.x));
    } else if (rect_holds(app->cursors[app->view].area, stroke.x, stroke.y)) {
        Cursor *const cursor = &app->cursors[app->view];
        cursor->row = cursor->top + stroke.y - cursor->area.y;
        VIEWS[app->view]->click(app, stroke.x - cursor->area.x);
    }
}

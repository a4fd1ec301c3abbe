#include "tui/screen/input.h"

#include "tui/screen/chrome.h"
#include "tui/screen/keymap.h"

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

/* A paste goes into the prompt, without its line breaks. A view may open one for it. */
static void handle_paste(App *app, int32_t key) {
    if (app->prompt.answered == NULL && app->shown->ops->paste != NULL && app->page.length == 0) {
        app->shown->ops->paste(app, app->shown);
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
            prompt.answered(app, prompt.view, prompt.text);
        }
    } else if (!prompt.yes_or_no) {
        edit_prompt(&app->prompt, key);
    }
}

static void handle_page(App *app, int32_t key) {
    Cursor cursor = {.row = app->page_top, .area = {.height = LAYOUT_LEAST_HEIGHT - 6}};
    if (cursor_move(&cursor, keymap_find(app, key).binding.move, INT16_MAX)) {
        app->page_top = cursor.row;
    } else if (keymap_leaves_page(key)) {
        text_free(&app->page);
    }
}

static void handle_click(App *app, int32_t x, int32_t y) {
    View *const view = app->shown;
    Cursor *const cursor = &view->cursor;
    if (y == 0 && chrome_tab_at(app, x) != NULL) {
        app_show(app, chrome_tab_at(app, x));
    } else if (rect_holds(cursor->area, x, y)) {
        cursor->row = cursor->top + y - cursor->area.y;
        if (view->ops->click != NULL) {
            view->ops->click(app, view, x - cursor->area.x);
        }
        view->ops->move(app, view, MOVE_NONE);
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
        handle_page(app, stroke.key);
    } else if (stroke.key == INPUT_CLICK) {
        handle_click(app, stroke.x, stroke.y);
    } else {
        app_reread_operator(app);
        keymap_press(app, stroke.key);
    }
}

#include "tui/screen/input.h"

#include "tui/screen/chrome.h"
#include "tui/screen/header.h"
#include "tui/screen/keymap.h"

static void handle_prompt(App *app, Keystroke stroke) {
    Prompt *const prompt = &app->prompt;
    const int32_t key = stroke.pasted ? INPUT_NONE : stroke.key;
    Answered *const answered = prompt->answered;
    if (key == INPUT_ESCAPE || key == INPUT_INTERRUPT ||
        (prompt->kind == PROMPT_YES_OR_NO && (key == 'n' || key == 'N'))) {
        prompt_close(prompt);
    } else if (prompt_take(prompt, stroke)) {
        char answer[PROMPT_BYTES]; /* whoever takes it may ask again */
        FORMAT(answer, "%s", prompt->text);
        prompt_close(prompt);
        answered(app, prompt->view, answer);
    }
}

/* A paste goes into the prompt, without its line breaks. A view may open one for it. */
static void handle_paste(App *app, Keystroke stroke) {
    if (app->prompt.answered == NULL && app->shown->ops->paste != NULL && app->page.length == 0) {
        app->shown->ops->paste(app, app->shown);
    }
    if (app->prompt.answered != NULL) {
        handle_prompt(app, stroke);
    }
}

static void handle_page(App *app, int32_t key) {
    Cursor cursor = {.row = app->page_top, .area = {.height = LAYOUT_LEAST_HEIGHT - 6}};
    if (cursor_move(&cursor, keymap_find(app, key).binding.move, INT16_MAX)) {
        app->page_top = cursor.row;
    } else if (keymap_leaves_page(key)) {
        text_free(&app->page);
    } else if (key == ':') {
        text_free(&app->page);
        keymap_press(app, key);
    }
}

static void handle_click(App *app, int32_t x, int32_t y) {
    View *const view = app->shown;
    Cursor *const cursor = &view->cursor;
    if (y == 0 && chrome_tab_at(app, x) != NULL) {
        app_show(app, chrome_tab_at(app, x));
    } else if (y <= 1) {
        pickers_open(app, y == 0 ? SETTING_DEVICE : header_setting_at(app, x));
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
        handle_paste(app, stroke);
    } else if (app->prompt.answered != NULL) {
        handle_prompt(app, stroke);
    } else if (app->page.length > 0) {
        handle_page(app, stroke.key);
    } else if (stroke.key == INPUT_CLICK) {
        handle_click(app, stroke.x, stroke.y);
    } else {
        app_reread_operator(app);
        keymap_press(app, stroke.key);
    }
}

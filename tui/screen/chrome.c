#include "tui/screen/chrome.h"

#include "engine/report/card_names.h"
#include "tui/screen/header.h"
#include "tui/screen/keymap.h"
#include "tui/screen/trees.h"
#include "tui/screen/work.h"

View *chrome_tab_at(const App *app, int32_t x) {
    for (uint32_t i = 0; i < app->view_count; ++i) {
        x -= view_is_hidden(&app->views[i]) ? 0 : (int32_t)strlen(app->views[i].ops->title) + 4;
        if (x < 0) {
            return &app->views[i];
        }
    }
    return NULL;
}

static void draw_tabs(const App *app, Rect rect) {
    int32_t x = 0;
    for (uint32_t i = 0; i < app->view_count; ++i) { /* brackets, so that it shows without attributes too */
        const bool shown = &app->views[i] == app->shown;
        x = view_is_hidden(&app->views[i]) ? x
                                           : draw(rect, x, 0, shown ? STYLE_CURSOR : STYLE_PLAIN,
                                                  shown ? "[%u %s]" : " %u %s ", i + 1, app->views[i].ops->title);
    }
    const bool emulated = app->has_device && app->device.choice.emulated;
    const char *name = app_is_probing(app) ? "looking for a GPU" : "no device";
    if (app->has_device) {
        name = emulated && app->inventory.gpu_count == 0 ? "no GPU: CPU emulator" : app->device.name;
    }
    if (x + (int32_t)strlen(name) >= rect.width) {
        name = emulated ? "emulator" : model_without_maker(name);
    }
    (void)draw(rect, MAX(x + 1, rect.width - (int32_t)strlen(name)), 0, emulated ? STYLE_WARN : STYLE_TITLE, "%s",
               name);
}

static void draw_progress(Rect rect, const Progress *progress) {
    enum { BAR = 20 };
    int32_t x = draw(rect, 1, 0, STYLE_TITLE, "%s ", progress->doing);
    x = draw_bar(rect, x, 0, STYLE_GOOD, progress->share, BAR);
    (void)draw(rect, x, 0, STYLE_PLAIN, " %s  Esc cancels", progress->detail.text);
}

/* A message too long for its line grows upwards over the view. */
static void draw_message(const App *app, Rect rect) {
    const int32_t lines = MIN(draw_paragraphs((Rect){0, 0, rect.width - 2, 0}, 0, STYLE_PLAIN, app->message), 4);
    draw_clear((Rect){rect.x, rect.y + 1 - lines, rect.width, lines});
    (void)draw_paragraphs((Rect){rect.x + 1, rect.y + 1 - lines, rect.width - 2, lines}, 0, app->message_style,
                          app->message);
}

static void draw_status(App *app, Rect rect, Rect body) {
    Progress progress;
    if (app->prompt.answered != NULL) {
        prompt_draw(&app->prompt, rect, body);
    } else if (app->message[0] != '\0') {
        draw_message(app, rect);
    } else if (work_progress(app, &progress) || trees_progress(app, &progress)) {
        draw_progress(rect, &progress);
    } else if (app->shown->filter[0] != '\0') {
        (void)draw(rect, 1, 0, STYLE_WARN, "Filter: %s  Esc clears it", app->shown->filter);
    }
}

static int32_t draw_key(Rect rect, int32_t x, const char *key, const char *meaning) {
    if (x + (int32_t)(strlen(key) + strlen(meaning)) + 1 > rect.width) {
        return rect.width;
    }
    return draw(rect, draw(rect, x, 0, STYLE_TITLE, "%s", key), 0, STYLE_FAINT, " %s", meaning) + 2;
}

static void draw_prompt_keys(const Prompt *prompt, Rect rect) {
    int32_t x =
        draw_key(rect, prompt->kind == PROMPT_YES_OR_NO ? 1 : draw_key(rect, 1, "Enter", "accept"), "Esc", "cancel");
    x = prompt->complete != NULL ? draw_key(rect, x, "Tab", "complete") : x;
    if (prompt->shown.count > 0 || prompt->history != NULL) {
        (void)draw_key(rect, x, "Up Down", prompt->shown.count > 0 ? "choose, or type to narrow" : "history");
    }
}

static void draw_footer(App *app, Rect rect) {
    if (app->prompt.answered != NULL) {
        draw_prompt_keys(&app->prompt, rect);
    } else if (app->page.length > 0) {
        (void)draw_key(rect, draw_key(rect, 1, "Esc", "back"), "Up Down", "scroll");
    } else {
        int32_t x = 1;
        List keys = {0};
        keymap_list(app, &keys);
        for (size_t i = 0; i < keys.count; ++i) {
            const Key *const key = LIST_AT(&keys, const Key, i);
            x = key->binding.footer != NULL ? draw_key(rect, x, key_name(key).text, key->binding.footer) : x;
        }
        list_free(&keys);
    }
}

static void draw_page(App *app, Rect body) {
    const Rect area = draw_title(body, app->page_title.text);
    const int32_t rows = draw_paragraphs((Rect){0, 0, area.width, 0}, 0, STYLE_PLAIN, text_string(&app->page));
    app->page_top = MAX(MIN(app->page_top, rows - area.height), 0);
    (void)draw_paragraphs(area, app->page_top, STYLE_PLAIN, text_string(&app->page));
    if (app->page_top + area.height < rows) {
        (void)draw(body, body.width - 14, 0, STYLE_WARN, " more below ");
    }
}

void chrome_draw(App *app) {
    const Rect screen = terminal_begin();
    const Frame frame = layout_frame(screen.width, screen.height);
    app->width = screen.width;
    if (frame.too_small) {
        char notice[96];
        FORMAT(notice, "The terminal is too small: %dx%d, and %dx%d is needed.", screen.width, screen.height,
               LAYOUT_LEAST_WIDTH, LAYOUT_LEAST_HEIGHT);
        (void)draw_paragraphs(screen, 0, STYLE_PLAIN, notice);
    } else {
        draw_tabs(app, frame.tabs);
        if (app->page.length > 0) {
            draw_page(app, frame.body);
        } else {
            app->shown->ops->draw(app, app->shown, frame.body);
        }
        header_draw(app, frame.context); /* after the view, which settles its cursor */
        draw_status(app, frame.status, frame.body);
        draw_footer(app, frame.footer);
    }
    terminal_show();
}

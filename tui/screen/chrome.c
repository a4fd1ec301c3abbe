#include "tui/screen/chrome.h"

#include "tui/screen/keymap.h"
#include "tui/screen/trees.h"
#include "tui/screen/work.h"
#include "tuning/problem/size.h"

View *chrome_tab_at(const App *app, int32_t x) {
    for (uint32_t i = 0; i < app->view_count; ++i) {
        x -= (int32_t)strlen(app->views[i].ops->title) + 4;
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
        x = draw(rect, x, 0, shown ? STYLE_CURSOR : STYLE_PLAIN, shown ? "[%u %s]" : " %u %s ", i + 1,
                 app->views[i].ops->title);
    }
    const bool emulated = app->has_device && app->device.choice.emulated;
    const char *name = app_is_probing(app) ? "looking for a GPU" : "no device";
    if (app->has_device) {
        name = emulated && app->inventory.gpu_count == 0 ? "no GPU: CPU emulator" : app->device.name;
    }
    (void)draw(rect, MAX(x + 1, rect.width - (int32_t)strlen(name)), 0, emulated ? STYLE_WARN : STYLE_TITLE, "%s",
               name);
}

static void draw_context(const App *app, Rect rect) {
    const Problem problem = app_problem(app);
    int32_t x = draw(rect, 1, 0, STYLE_TITLE, "%s%s%.*s", problem_text(&problem).text, problem.has_op_file ? " " : "",
                     (int32_t)strcspn(problem.op_file.text, "@"), problem.op_file.text);
    if (problem.has_where) {
        x = draw_within(rect, x + 1, 0, STYLE_TITLE, rect.width / 4, problem.where.text);
    }
    x = draw(rect, x, 0, STYLE_TITLE, "  n = %s  sm_%u", size_text(problem.n).text, app->sm);
    const CubTree *const tree =
        (app->shown->ops->traits & (TRAIT_LISTS | TRAIT_SELECTS)) != 0 ? app_tree(app, SIDE_CMP) : NULL;
    if (tree != NULL) {
        x = draw(rect, x, 0, STYLE_WARN, "  cub %s (%.9s%s)", cccl_version_text(tree->cccl.version).text,
                 tree->cccl.revision.text, strchr(tree->cccl.revision.text, '+') != NULL ? "+edited" : "");
    } else {
        x = draw(rect, x, 0, STYLE_FAINT, "  scanscope");
    }
    if (tree == NULL || app_tree(app, SIDE_REF) == NULL) {
        x = draw(rect, x, 0, STYLE_FAINT, "  profile: %s", app_profile_name(app));
    }
    for (const View *view = app->views; view < app->views + app->view_count; ++view) {
        const char *const mode = view->ops->mode != NULL ? view->ops->mode(view) : NULL;
        x = mode != NULL ? draw(rect, x, 0, STYLE_FAINT, "  %s", mode) : x;
    }
    if (app->shown->filter[0] != '\0') {
        (void)draw(rect, x, 0, STYLE_WARN, "  filter: %s", app->shown->filter);
    }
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

static void draw_status(const App *app, Rect rect) {
    const Prompt *const prompt = &app->prompt;
    Progress progress;
    if (prompt->answered != NULL) {
        int32_t x = draw(rect, 1, 0, STYLE_TITLE, "%s %s", prompt->question, prompt->yes_or_no ? "(y/n) " : "");
        const int32_t caret = (int32_t)prompt->caret;
        const int32_t hidden = MAX(caret - MAX(rect.width - x - 2, 1), 0);
        x = draw(rect, x, 0, prompt->untouched ? STYLE_CURSOR : STYLE_PLAIN, "%.*s", caret - hidden,
                 prompt->text + hidden);
        (void)draw(rect, draw(rect, x, 0, STYLE_TITLE, "%s", prompt->text[caret] == '\0' ? "_" : "|"), 0, STYLE_PLAIN,
                   "%s", prompt->text + caret);
    } else if (app->message[0] != '\0') {
        draw_message(app, rect);
    } else if (work_progress(app, &progress) || trees_progress(app, &progress)) {
        draw_progress(rect, &progress);
    }
}

static int32_t draw_key(Rect rect, int32_t x, const char *key, const char *meaning) {
    if (x + (int32_t)(strlen(key) + strlen(meaning)) + 1 > rect.width) {
        return rect.width;
    }
    return draw(rect, draw(rect, x, 0, STYLE_TITLE, "%s", key), 0, STYLE_FAINT, " %s", meaning) + 2;
}

static void draw_footer(App *app, Rect rect) {
    if (app->prompt.answered != NULL) {
        (void)draw_key(rect, app->prompt.yes_or_no ? 1 : draw_key(rect, 1, "Enter", "accept"), "Esc", "cancel");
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
    if (frame.too_small) {
        char notice[96];
        FORMAT(notice, "The terminal is too small: %dx%d, and %dx%d is needed.", screen.width, screen.height,
               LAYOUT_LEAST_WIDTH, LAYOUT_LEAST_HEIGHT);
        (void)draw_paragraphs(screen, 0, STYLE_PLAIN, notice);
    } else {
        draw_tabs(app, frame.tabs);
        draw_context(app, frame.context);
        if (app->page.length > 0) {
            draw_page(app, frame.body);
        } else {
            app->shown->ops->draw(app, app->shown, frame.body);
        }
        draw_status(app, frame.status);
        draw_footer(app, frame.footer);
    }
    terminal_show();
}

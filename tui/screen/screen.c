#include "tui/screen/screen.h"

#include "tui/screen/actions.h"
#include "tui/screen/frame.h"
#include "tui/screen/keymap.h"
#include "util/memory.h"

enum { BUSY_WAIT_MS = 20, IDLE_WAIT_MS = 500 };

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
    } else if (key == INPUT_ESCAPE || key == INPUT_ENTER || key == INPUT_INTERRUPT || key == 'q' || key == '?') {
        text_free(&app->page);
    } else if (key == ':') {
        text_free(&app->page);
        keymap_press(app, key);
    }
}

static void handle_click(App *app, int32_t x, int32_t y) {
    View *const view = app->shown;
    Cursor *const cursor = &view->cursor;
    if (y == 0 && frame_tab_at(app, x) != NULL) {
        app_show(app, frame_tab_at(app, x));
    } else if (y <= 1) {
        pickers_open(app, y == 0 ? PICKER_DEVICE : frame_picker_at(app, x));
    } else if (rect_holds(cursor->area, x, y)) {
        cursor->row = cursor->top + y - cursor->area.y;
        if (view->ops->click != NULL) {
            view->ops->click(app, view, x - cursor->area.x);
        }
        view->ops->move(app, view, MOVE_NONE);
    }
}

static void handle_key(App *app, Keystroke stroke) {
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

static bool pump_prober(App *app) {
    const RunnerEvent event = app_is_probing(app) ? runner_next(&app->prober, 0) : EVENT_NOTHING;
    if (event == EVENT_NOTHING) {
        return false;
    }
    if (event == EVENT_RESULT) {
        app->inventory = *(const Inventory *)app->prober.result;
    } else {
        FORMAT(app->inventory.no_gpu, "%s", app->prober.error.message);
    }
    runner_close(&app->prober);
    const bool fall_back = !app->options.device_given && app->inventory.gpu_count == 0;
    if (fall_back && app->message[0] == '\0') {
        app_say(app, STYLE_WARN, "No GPU, so kernels run on the CPU emulator: it verifies but cannot time.");
    }
    app_use_device(app, fall_back ? (DeviceChoice){.emulated = true} : app->options.request.device);
    return true;
}

/* Takes in what has arrived, without waiting. */
static Pumped pump_jobs(App *app) {
    const bool probed = pump_prober(app);
    Pumped most = app_is_probing(app) ? PUMP_WAITING : PUMP_IDLE;
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        const Pumped pumped = view->ops->pump != NULL ? view->ops->pump(app, view) : PUMP_IDLE;
        most = MAX(most, pumped);
    }
    return lookup_poll(&app->lookup) || probed ? PUMP_CHANGED : most;
}

static bool app_open(App *app, const Options *options, const ViewOps *const *views, uint32_t count, Error *error) {
    app->options = *options;
    if (!settings_open(app, error)) {
        return false;
    }
    for (app->views = NEW_ARRAY(View, count); app->view_count < count; ++app->view_count) {
        View *const view = &app->views[app->view_count];
        *view = (View){views[app->view_count], memory_for(1, views[app->view_count]->state_bytes)};
        view->hidden = (view->ops->traits & TRAIT_STARTS_HIDDEN) != 0;
        if (view->ops->open != NULL) {
            view->ops->open(app, view);
        }
    }
    app_show(app, app->views);
    return (options->file_count == 0 || files_open(app, options->files, options->file_count, error)) &&
           terminal_open(options->ascii, error);
}

static void app_close(App *app) {
    runner_close(&app->prober);
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        view->ops->close(view);
        text_free(&view->command);
        free(view->own);
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        source_job_free(&app->trees[side].job);
        source_job_free(&app->asked[side].job);
    }
    free(app->views);
    lookup_finish(&app->lookup);
    layers_free(&app->layers);
    text_free(&app->page);
    prompt_close(&app->prompt);
    for (size_t i = 0; i < app->kept_texts.count; ++i) {
        free(*LIST_AT(&app->kept_texts, char *, i));
    }
    list_free(&app->kept_texts);
    list_free(&app->history);
    list_free(&app->pending_paths);
    free(app);
}

static bool is_at_rest(const App *app) {
    return !app_has_job(app) && !app_is_asking(app) && app->prompt.answered == NULL;
}

/* A key that has changed nothing on the screen says so. */
static void draw_after(App *app, int32_t key) {
    const uint64_t before = app->picture;
    frame_draw(app);
    const bool is_key = key != INPUT_NONE && key != INPUT_REDRAW && key != INPUT_CLICK;
    if (is_key && app->picture == before && app->message[0] == '\0' && is_at_rest(app)) {
        keymap_explain_idle(app, key);
        frame_draw(app);
    }
}

static void run(App *app, const volatile sig_atomic_t *interrupted) {
    Error error;
    if (!probe_start(&app->prober, true, &error)) {
        app_fail(app, &error);
    }
    trees_follow(app, &app->options.request, app->options.request.sides[SIDE_REF].subject.source != NULL);
    Text warnings = {0};
    options_warnings(&app->options, &warnings);
    app_warn(app, &warnings); /* all of them were printed before the screen opened */
    text_free(&warnings);
    bool changed = true;
    bool busy = true;
    int32_t pressed = INPUT_NONE;
    while (!app->quit && !*interrupted) {
        if (changed) {
            draw_after(app, pressed);
        }
        Keystroke stroke = terminal_read(busy || app->lookup.running ? BUSY_WAIT_MS : IDLE_WAIT_MS);
        changed = stroke.key != INPUT_NONE;
        pressed = INPUT_NONE;
        for (uint32_t i = 0; stroke.key != INPUT_NONE && !app->quit; stroke = terminal_read(0), ++i) {
            pressed = i == 0 && !stroke.pasted && is_at_rest(app) ? stroke.key : INPUT_NONE;
            handle_key(app, stroke); /* a paste is drawn once */
        }
        const Pumped asked = trees_pump(app);
        const Pumped pumped = pump_jobs(app);
        changed |= pumped == PUMP_CHANGED || asked == PUMP_CHANGED;
        busy = pumped != PUMP_IDLE || asked != PUMP_IDLE;
    }
}

ExitStatus screen_run(const Options *options, const ViewOps *const *views, uint32_t count) {
    App *const app = NEW(App);
    Error error;
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    const bool opened = app_open(app, options, views, count, &error);
    if (opened) {
        run(app, interrupted);
        terminal_close();
    }
    app_close(app);
    if (!opened) {
        return console_fail(&error);
    }
    return *interrupted ? EXIT_INTERRUPTED : EXIT_FINE;
}

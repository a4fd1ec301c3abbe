#include "tui/screen/screen.h"

#include "engine/jobs/probe/probe.h"
#include "tui/cli/warnings.h"
#include "tui/screen/chrome.h"
#include "tui/screen/files.h"
#include "tui/screen/input.h"
#include "tui/screen/trees.h"
#include "tui/screen/work.h"

#include <stdlib.h>

enum { BUSY_WAIT_MS = 20, IDLE_WAIT_MS = 500, FIRST_SIZE = 1 << 24 };

static uint64_t first_of(const Axes *axes, FieldId id, uint64_t fallback) {
    return axes->axis[id].count > 0 ? axes->axis[id].values[0] : fallback;
}

static bool open_views(App *app, const ViewOps *const *list, Error *error) {
    uint32_t count = 1;
    while (list[count] != NULL) {
        ++count;
    }
    app->views = calloc(count, sizeof *app->views);
    for (; app->views != NULL && app->view_count < count; ++app->view_count) {
        View *const view = &app->views[app->view_count];
        *view = (View){list[app->view_count], calloc(1, list[app->view_count]->state_bytes)};
        if (view->own == NULL) {
            break;
        }
        if (view->ops->open != NULL) {
            view->ops->open(app, view);
        }
    }
    return app->view_count == count || FAIL_NO_MEMORY(error);
}

static bool app_open(App *app, const Options *options, const ViewOps *const *views, Error *error) {
    const Axes *const axes = &options->request.axes;
    app->options = options;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (field_in_problem(id) &&
            FIELDS[id].kind != FIELD_ITEM) { /* an item is read for one type, and this changes */
            field_set(&app->problem, id, first_of(axes, id, id == FIELD_N ? FIRST_SIZE : FIELDS[id].usual));
        }
        if (FIELDS[id].kind == FIELD_TEXT && axes->items[id] != NULL &&
            !field_set_item(&app->problem, id, axes->items[id], error)) {
            return false;
        }
    }
    app->sm = (uint32_t)first_of(axes, FIELD_SM, SM_DEFAULT);
    app->sm_chosen = axes_given(axes, FIELD_SM);
    app->lookup.kernels = options->request.kernels;
    if (!open_views(app, views, error)) {
        return false;
    }
    app_show(app, app->views);
    return app_load_layers(app, error) && (options->file_count == 0 || files_open(app, options->files[0], error)) &&
           terminal_open(options->ascii, error);
}

static void app_close(App *app) {
    runner_close(&app->prober);
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        if (view->ops->close != NULL) {
            view->ops->close(view);
        }
        free(view->own);
    }
    trees_close(app);
    free(app->views);
    lookup_finish(&app->lookup);
    layers_free(&app->layers);
    text_free(&app->page);
    free(app);
}

static void run(App *app, const volatile sig_atomic_t *interrupted) {
    Error error;
    if (!probe_start(&app->prober, true, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
    trees_open(app);
    Text warnings = {0};
    options_warnings(app->options, &warnings);
    if (warnings.length > 0) { /* all of them were printed before the screen opened */
        app_say(app, STYLE_WARN, "%.*s", (int32_t)strcspn(warnings.bytes, "\n"), warnings.bytes);
    }
    text_free(&warnings);
    bool changed = true;
    bool busy = true;
    while (!app->quit && !*interrupted) {
        if (changed) {
            chrome_draw(app);
        }
        Keystroke stroke = terminal_read(busy || app->lookup.running ? BUSY_WAIT_MS : IDLE_WAIT_MS);
        changed = stroke.key != INPUT_NONE;
        for (; stroke.key != INPUT_NONE && !app->quit; stroke = terminal_read(0)) { /* a paste is drawn once */
            input_handle(app, stroke);
        }
        const Pumped asked = trees_pump(app);
        const Pumped pumped = work_pump(app);
        changed |= pumped == PUMP_CHANGED || asked == PUMP_CHANGED;
        busy = pumped != PUMP_IDLE || asked != PUMP_IDLE;
    }
}

ExitStatus screen_run(const Options *options, const ViewOps *const *views) {
    App *const app = calloc(1, sizeof *app);
    Error error;
    if (app == NULL) {
        (void)FAIL_NO_MEMORY(&error);
        return console_fail(&error);
    }
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    const bool opened = app_open(app, options, views, &error);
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

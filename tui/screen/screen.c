#include "tui/screen/screen.h"

#include "engine/jobs/probe/probe.h"
#include "tui/cli/warnings.h"
#include "tui/screen/chrome.h"
#include "tui/screen/files.h"
#include "tui/screen/input.h"
#include "tui/screen/settings.h"
#include "tui/screen/trees.h"
#include "tui/screen/work.h"

#include <stdlib.h>

enum { BUSY_WAIT_MS = 20, IDLE_WAIT_MS = 500 };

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
    app->options = *options;
    if (!settings_open(app, error) || !open_views(app, views, error)) {
        return false;
    }
    app_show(app, app->views);
    return (options->file_count == 0 || files_open(app, options->files, options->file_count, error)) &&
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
    prompt_close(&app->prompt);
    for (size_t i = 0; i < app->kept_texts.count; ++i) {
        free(*LIST_AT(&app->kept_texts, char *, i));
    }
    list_free(&app->kept_texts);
    list_free(&app->history);
    list_free(&app->pending_paths);
    free(app);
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

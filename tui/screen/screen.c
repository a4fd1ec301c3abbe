#include "tui/screen/screen.h"

#include "engine/jobs/probe/probe.h"
#include "tui/cli/warnings.h"
#include "tui/screen/chrome.h"
#include "tui/screen/files.h"
#include "tui/screen/input.h"
#include "tui/screen/work.h"

#include <stdlib.h>

enum { BUSY_WAIT_MS = 20, IDLE_WAIT_MS = 500 };

static uint64_t first_of(const Axes *axes, AxisId id, uint64_t fallback) {
    return axes->axis[id].count > 0 ? axes->axis[id].values[0] : fallback;
}

static bool app_open(App *app, const Options *options, Error *error) {
    const Axes *const axes = &options->request.axes;
    app->options = options;
    app->problem = (Problem){.primitive = (Primitive)first_of(axes, AXIS_PRIMITIVE, PRIMITIVE_SCAN),
                             .type = (Type)first_of(axes, AXIS_TYPE, TYPE_I32),
                             .key_type = (Type)first_of(axes, AXIS_KEY_TYPE, TYPE_I32),
                             .length_type = (Type)first_of(axes, AXIS_LENGTH_TYPE, TYPE_I32),
                             .op = (Op)first_of(axes, AXIS_OP, OP_SUM),
                             .n = first_of(axes, AXIS_N, 1 << 24)};
    app->sm = (uint32_t)first_of(axes, AXIS_SM, SM_DEFAULT);
    app->sm_chosen = axes->axis[AXIS_SM].count > 0;
    app->level = options->request.level;
    app->lookup.kernels = options->request.kernels;
    app_show(app, VIEW_POLICIES);
    return app_load_layers(app, error) && (options->file_count == 0 || files_open(app, options->files[0], error)) &&
           terminal_open(options->ascii, error);
}

static void app_close(App *app) {
    runner_close(&app->prober);
    results_clear(&app->verify);
    results_clear(&app->compare);
    sweep_free(&app->tuning.trial);
    sweep_free(&app->tuning.search);
    lookup_finish(&app->lookup);
    layers_free(&app->layers);
    table_free(&app->devices);
    text_free(&app->page);
    free(app);
}

static void run(App *app, const volatile sig_atomic_t *interrupted) {
    Error error;
    if (!probe_start(&app->prober, true, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
    Text warnings = {0};
    options_warnings(app->options, &warnings);
    if (warnings.length > 0) { /* all of them were printed before the screen opened */
        app_say(app, STYLE_WARN, "%.*s", (int32_t)strcspn(warnings.bytes, "\n"), warnings.bytes);
    }
    text_free(&warnings);
    bool changed = true;
    while (!app->quit && !*interrupted) {
        if (changed) {
            chrome_draw(app);
        }
        Keystroke stroke = terminal_read(work_is_busy(app) ? BUSY_WAIT_MS : IDLE_WAIT_MS);
        changed = stroke.key != INPUT_NONE;
        for (; stroke.key != INPUT_NONE && !app->quit; stroke = terminal_read(0)) { /* a paste is drawn once */
            input_handle(app, stroke);
        }
        changed |= work_pump(app);
    }
}

ExitStatus screen_run(const Options *options) {
    App *const app = calloc(1, sizeof *app);
    Error error;
    if (app == NULL) {
        (void)FAIL_NO_MEMORY(&error);
        return console_fail(&error);
    }
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    const bool opened = app_open(app, options, &error);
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

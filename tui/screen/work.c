#include "tui/screen/work.h"

#include "engine/jobs/probe/probe.h"
#include "engine/table/summary.h"
#include "tui/screen/tuning.h"
#include "util/clock.h"

void results_clear(Results *results) {
    sweep_free(&results->sweep);
    list_free(&results->lines);
    display_free(&results->display);
    *results = (Results){.stale = true};
}

static bool is_verify(Action action) {
    return action == ACTION_VERIFY || action == ACTION_VERIFY_ONE;
}

static void start_postponed(App *app, const char *answer) {
    (void)answer;
    const Action action = app->postponed;
    const bool verify = is_verify(action);
    Results *const results = verify ? &app->verify : &app->compare;
    Request request = app_request(app);
    if (action == ACTION_VERIFY_ONE || action == ACTION_COMPARE_ONE) {
        axes_set(&request.axes, AXIS_TYPE, app->problem.type);
    }
    if (action == ACTION_COMPARE_ONE) {
        axes_default(&request.axes, AXIS_N, "2^16:2^28:1");
    }
    if (app->with_cub) {
        request.sides[SIDE_CMP].contestants = "lookahead,cub";
    }
    Sweep sweep = {0};
    Error error;
    app->postponed = ACTION_NONE;
    if (!(verify ? sweep_verify : sweep_compare)(&sweep, &request, &app->device, &error)) {
        sweep_free(&sweep);
        app_say(app, STYLE_BAD, "%s", error.message);
        return;
    }
    (void)work_cancel(app); /* two jobs on one GPU would spoil each other's times */
    results_clear(results);
    results->sweep = sweep;
    app->cursors[app->view] = (Cursor){0};
    app->message[0] = '\0';
}

void work_start(App *app, Action action) {
    const bool verify = is_verify(action);
    DeviceInfo device;
    Error error;
    app->postponed = action;
    app_show(app, verify ? VIEW_VERIFY : VIEW_COMPARE);
    if (app->prober.job != NULL) {
        return;
    }
    if (!inventory_choose(&app->inventory, app->device.choice, !verify, &device, &error)) {
        app_say(app, STYLE_WARN, "%s%s", error.message, verify ? "" : "; r opens recorded results");
    } else if ((verify ? &app->verify : &app->compare)->unexported) {
        app_confirm(app, "Replace the results that were not exported?", start_postponed);
    } else {
        start_postponed(app, "");
    }
}

void work_use_device(App *app, DeviceChoice choice) {
    DeviceInfo device = {0};
    Error error;
    if (!inventory_choose(&app->inventory, choice, false, &device, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
        if (app->has_device || device.name[0] == '\0') {
            app->device.choice = app->has_device ? app->device.choice : choice;
            return;
        }
    }
    app->device = device;
    app->has_device = true;
    app->sm = app->sm_chosen ? app->sm : MAX(device.limits.sm, SM_OLDEST);
    app->tuning.sm = 0;
    app_show(app, app->view);
}

static bool pump_prober(App *app) {
    const RunnerEvent event = app->prober.job != NULL ? runner_next(&app->prober, 0) : EVENT_NOTHING;
    if (event == EVENT_NOTHING) {
        return false;
    }
    if (event == EVENT_RESULT) {
        app->inventory = app->prober.payload.inventory;
    } else {
        FORMAT(app->inventory.no_gpu, "%s", app->prober.payload.error.message);
    }
    runner_close(&app->prober);
    app->devices = probe_table(&app->inventory);
    const bool fall_back = !app->options->device_given && app->inventory.gpu_count == 0;
    if (fall_back && app->message[0] == '\0') {
        app_say(app, STYLE_WARN, "No GPU, so kernels run on the CPU emulator: it verifies but cannot time.");
    }
    work_use_device(app, fall_back ? (DeviceChoice){.emulated = true} : app->options->request.device);
    if (app->postponed != ACTION_NONE) {
        work_start(app, app->postponed);
    }
    return true;
}

static bool pump_results(App *app, Results *results) {
    Sweep *const sweep = &results->sweep;
    const size_t rows = sweep->table.rows;
    if (sweep->state != SWEEP_RUNNING) {
        return false;
    }
    sweep_pump(sweep, 0);
    results->stale |= sweep->table.rows != rows;
    results->unexported |= sweep->table.rows != rows;
    if (sweep->state == SWEEP_FAILED) {
        app_say(app, STYLE_BAD, "%s", sweep->error.message);
    } else if (sweep->state == SWEEP_DONE) {
        const Tally tally = summary_tally(&sweep->table);
        app_say(app, tally.bad > 0 || tally.done == 0 ? STYLE_BAD : STYLE_GOOD,
                "Finished: %zu %s, %zu failed, %zu skipped. Press e to export.", tally.done,
                results == &app->verify ? "passed" : "compared", tally.bad, tally.skipped);
    }
    return true;
}

bool work_pump(App *app) {
    bool changed = pump_prober(app);
    changed |= pump_results(app, &app->verify);
    changed |= pump_results(app, &app->compare);
    changed |= tuning_pump(app);
    changed |= lookup_poll(&app->lookup);
    return changed;
}

bool work_has_job(const App *app) {
    return app->verify.sweep.state == SWEEP_RUNNING || app->compare.sweep.state == SWEEP_RUNNING ||
           app->tuning.search.state == SWEEP_RUNNING;
}

bool work_is_busy(const App *app) {
    return app->prober.job != NULL || work_has_job(app) || app->tuning.trial.state == SWEEP_RUNNING ||
           (app->tuning.due != 0 && app->has_device) || app->lookup.running;
}

bool work_cancel(App *app) {
    Sweep *const sweeps[] = {&app->verify.sweep, &app->compare.sweep};
    bool cancelled = false;
    for (size_t i = 0; i < COUNT_OF(sweeps); ++i) {
        if (sweeps[i]->state == SWEEP_RUNNING) {
            sweep_stop(sweeps[i], STOP_INTERRUPTED);
            app_say(app, STYLE_WARN, "Cancelled after %zu of %zu. The rows so far are kept.", sweeps[i]->finished,
                    sweeps[i]->tasks);
            cancelled = true;
        }
    }
    if (app->tuning.search.state == SWEEP_RUNNING) {
        sweep_stop(&app->tuning.search, STOP_INTERRUPTED);
        app_say(app, STYLE_WARN, "Cancelled. Press t to go on with the search from here.");
        cancelled = true;
    }
    if (app->tuning.trial.state == SWEEP_RUNNING) {
        sweep_free(&app->tuning.trial);
        app->tuning.due = clock_seconds(); /* it starts again once the device is free */
    }
    return cancelled;
}

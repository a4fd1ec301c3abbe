#include "tui/screen/tuning.h"

#include "tui/screen/work.h"
#include "util/clock.h"

#include <ctype.h>

enum { MOST_EMULATED_TRIAL_ITEMS = 1 << 20 };

/* For the Tune view's problem alone. */
static Request tuning_request(const App *app) {
    const Problem *const problem = &app->tuning.problem;
    Request request = app_request(app);
    axes_set(&request.axes, AXIS_TYPE, problem->type);
    axes_set(&request.axes, AXIS_KEY_TYPE, problem->key_type);
    axes_set(&request.axes, AXIS_LENGTH_TYPE, problem->length_type);
    axes_set(&request.axes, AXIS_OP, problem->op);
    return request;
}

static void start_search(App *app, const char *answer) {
    (void)answer;
    Sweep *const search = &app->tuning.search;
    Request request = tuning_request(app);
    Error error;
    request.budget_seconds = 0; /* the screen's --budget and --n are for comparing */
    request.axes.axis[AXIS_N].count = 0;
    (void)work_cancel(app);
    sweep_free(search);
    app->message[0] = '\0';
    if (!sweep_tune(search, &request, &app->device, &error)) {
        sweep_free(search);
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

void tuning_ask_to_search(App *app) {
    DeviceInfo device;
    Error error;
    if (app->prober.job != NULL) {
        app_say(app, STYLE_WARN, "Still looking for a GPU.");
    } else if (!inventory_choose(&app->inventory, app->device.choice, true, &device, &error)) {
        app_say(app, STYLE_WARN, "%s", error.message);
    } else if (app->sm != device.limits.sm) {
        app_say(app, STYLE_WARN, "This GPU can only be tuned for its own SM, sm_%u; s chooses it.", device.limits.sm);
    } else {
        app_confirm(app, "Search for about 10 s, and save the winners to your profile?", start_search);
    }
}

/* When it ends, the knobs start again from what is now selected. */
static bool pump_search(App *app) {
    Sweep *const search = &app->tuning.search;
    Error error;
    if (search->state != SWEEP_RUNNING) {
        return false;
    }
    sweep_pump(search, 0);
    if (search->notice[0] != '\0') {
        app_say(app, STYLE_GOOD, "%c%s", toupper(search->notice[0]), search->notice + 1);
        search->notice[0] = '\0';
    }
    if (search->state == SWEEP_FAILED || (search->state == SWEEP_DONE && !app_load_layers(app, &error))) {
        app_say(app, STYLE_BAD, "%s", search->state == SWEEP_FAILED ? search->error.message : error.message);
    } else if (search->state == SWEEP_DONE) {
        app->tuning.sm = 0;
        app_show(app, app->view);
    }
    return true;
}

/* Tries the Tune view's policy: against the selected one on a GPU, or only for its result on the emulator. */
static void try_policy(App *app) {
    Tuning *const tuning = &app->tuning;
    const PolicyText text = policy_text(&tuning->policy, tuning->problem.primitive);
    const bool emulated = app->device.choice.emulated;
    Request request = tuning_request(app);
    axes_set(&request.axes, AXIS_N, emulated ? MIN(tuning->problem.n, MOST_EMULATED_TRIAL_ITEMS) : tuning->problem.n);
    axes_default(&request.axes, AXIS_MAX_RUN, tuning->problem.primitive == PRIMITIVE_RLE ? "16" : "5200");
    request.policy = text.text;
    request.level = LEVEL_QUICK;
    request.budget_seconds = 0.05;
    request.sides[SIDE_REF] = (SideRequest){.contestants = "selected"};
    request.sides[SIDE_CMP] = (SideRequest){0};
    tuning->due = 0;
    sweep_free(&tuning->trial);
    if (!(emulated ? sweep_verify : sweep_compare)(&tuning->trial, &request, &app->device, &tuning->trial.error)) {
        tuning->trial.state = SWEEP_FAILED;
    }
}

static bool pump_trial(App *app) {
    Tuning *const tuning = &app->tuning;
    if (tuning->due != 0 && clock_seconds() >= tuning->due && app->has_device && !work_has_job(app)) {
        try_policy(app);
    }
    const bool running = tuning->trial.state == SWEEP_RUNNING;
    sweep_pump(&tuning->trial, 0);
    return running || tuning->trial.state == SWEEP_FAILED;
}

bool tuning_pump(App *app) {
    const bool searched = pump_search(app);
    const bool tried = (app->tuning.due != 0 || app->tuning.trial.state == SWEEP_RUNNING) && pump_trial(app);
    return searched || tried;
}

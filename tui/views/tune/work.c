/* The Tune view's work on the device: a trial of the edited policy, and the tuner's search. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/verify/verify.h"
#include "engine/report/report.h"
#include "tui/views/tune/state.h"
#include "util/clock.h"
#include "util/hash.h"
#include "util/memory.h"

#include <ctype.h>

enum { MOST_EMULATED_TRIAL_ITEMS = 1 << 20 };

Request trials_narrowed(Request request, const Problem *problem) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND && FIELDS[id].kind != FIELD_SWITCH &&
            field_applies(id, problem->primitive)) {
            axes_set(&request.axes, id, field_get(problem, id));
        }
    }
    return request;
}

static Request tuning_request(const App *app, const View *view) {
    return trials_narrowed(app_subject_request(app), &tuning_of(view)->problem);
}

bool trials_can_launch(const App *app, const Problem *problem, const FullPolicy *policy, Error *error) {
    const Subject subject = app_subject(app);
    const SmLimits limits = app_limits(app, app->sm);
    return tuner_of(app)->can_launch(&subject, problem, &limits, policy, error);
}

PolicyText trials_text(const View *view, const FullPolicy *policy) {
    return full_policy_text(ENGINES[tuning_of(view)->engine]->own_knobs, policy, tuning_of(view)->problem.primitive);
}

bool trials_differs(const View *view, const FullPolicy *policy) {
    return strcmp(trials_text(view, policy).text, trials_text(view, &tuning_of(view)->edited).text) != 0;
}

/* A trial waits a moment, so that a held key does not start a worker for each step; longer where it costs nvcc. */
void trials_restart(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    Error error;
    const bool launches = trials_can_launch(app, &tuning->problem, &tuning->edited, &error);
    sweep_free(&tuning->trial);
    tuning->refusal = launches ? (Error){ERROR_NONE} : error;
    tuning->due = launches ? clock_seconds() + (tuning->tree_hash != 0 ? 1 : 0.15) : 0;
}

void trials_edit(App *app, View *view, const FullPolicy *policy) {
    Tuning *const tuning = tuning_of(view);
    if (trials_differs(view, policy)) {
        LIST_PUSH(&tuning->earlier, tuning->edited);
    }
    tuning->edited = *policy;
    trials_restart(app, view);
}

void trials_take(App *app, View *view, const FullPolicy *given) {
    FullPolicy policy = {tuning_of(view)->edited.policy, given->own};
    policy.policy.algorithm = given->policy.algorithm;
    policy_take_part(&policy.policy, &given->policy);
    trials_edit(app, view, &policy);
}

bool trials_passed(const View *view) {
    const Sweep *const trial = &tuning_of(view)->trial;
    const Tally tally = summary_tally(&trial->table);
    return trial->state == SWEEP_DONE && tally.bad == 0 && tally.done > 0;
}

uint64_t trials_data_hash(const App *app) {
    const Request *const request = &app->options.request;
    const char *const init = request->axes.items[FIELD_INIT];
    return hash_string(hash_at(app_density(app), request->cache), init != NULL ? init : "");
}

LoggedTrial trials_current(const App *app, const View *view) {
    const Tuning *const tuning = tuning_of(view);
    return (LoggedTrial){
        tuning->problem,
        hash_at(hash_at(tuning->data, tuning->tree_hash), hash_string(tuning->sm, app->device.uuid.text)),
        tuning->engine, tuning->edited};
}

static void start_search(App *app, View *view) {
    Sweep *const search = &tuning_of(view)->search;
    Request request = tuning_request(app, view);
    Error error;
    request.budget_seconds = 0;               /* the screen's --budget is for comparing */
    if (tuner_of(app)->space->draw == NULL) { /* rules are to cover every size, but --n decides a single pick */
        request.axes.axis[FIELD_N].count = 0;
    }
    (void)app_cancel_job(app);
    sweep_free(search);
    app->message[0] = '\0';
    if (!sweep_start(search, &TUNE_SWEEP, &request, &app->device, &error)) {
        sweep_free(search);
        app_fail(app, &error);
    } else {
        app_warn(app, &search->warnings);
    }
}

void trials_ask_to_search(App *app, View *view) {
    const Opened *const tree = app_tree(app, SIDE_CMP);
    const Subject subject = subject_of(tree);
    char question[160];
    DeviceInfo device;
    Error error;
    FORMAT(question, "Search for about %.0f s, and save the %s?", tuner_of(app)->usual_budget,
           tree != NULL ? "winner to your profile for CUB" : "winners to your profile");
    if (app_is_probing(app)) {
        app_say(app, STYLE_WARN, "Still looking for a GPU.");
    } else if (!subject_check_tunable(&subject, &error) ||
               !inventory_choose(&app->inventory, app->device.choice, true, &device, &error)) {
        app_say(app, STYLE_WARN, "%s", error.message);
    } else if (app->sm != device.limits.sm && tree != NULL) {
        app_say(app, STYLE_WARN, "CUB can only be tuned for this GPU's own SM, sm_%u.", device.limits.sm);
    } else {
        APPEND(question, "%s", app->sm != device.limits.sm ? " They will be derived." : "");
        app_confirm(app, view, question, start_search);
    }
}

/* A tree goes on selecting its default, so its pick is put on the knobs. */
static void take_winner(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    const Study *const study = tune_latest(&tuning->search);
    tuning->sm = 0;
    app_show(app, app->shown);
    if (study != NULL && study->leader_count > 0 && app->shown == view &&
        problem_same_kind(&study->spec.problem, &tuning->problem)) {
        const Candidate *const pick = &study->candidates[study->leaders[0].candidate];
        trials_take(app, view, &(FullPolicy){pick->policy, pick->own});
    }
}

/* When it ends, the knobs start again from what is now selected. */
static bool pump_search(App *app, View *view) {
    Sweep *const search = &tuning_of(view)->search;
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
        take_winner(app, view);
    }
    return true;
}

static void make_trial_match(const App *app, const View *view, ShownMatch *match) {
    const Tuning *const tuning = tuning_of(view);
    const bool emulated = app->device.choice.emulated;
    Request request = tuning_request(app, view);
    axes_set(&request.axes, FIELD_N, emulated ? MIN(tuning->problem.n, MOST_EMULATED_TRIAL_ITEMS) : tuning->problem.n);
    const FieldId density = problem_density_field(&tuning->problem);
    if (density != FIELD_COUNT) {
        axes_set(&request.axes, density, app_density(app));
    }
    FORMAT(match->policies[SIDE_CMP], "%s", trials_text(view, &tuning->edited).text);
    request.subject.policy = match->policies[SIDE_CMP];
    request.level = LEVEL_QUICK;
    request.budget_seconds = 0.05;
    request.sides[SIDE_REF] =
        (SideRequest){engine_contestant(request.subject.engine), .subject.opened = request.subject.opened};
    request.sides[SIDE_CMP] = (SideRequest){0};
    match->request = request;
}

bool trials_match(App *app, View *view, ShownMatch *match, Error *error) {
    make_trial_match(app, view, match);
    *error = tuning_of(view)->refusal;
    return error->kind == ERROR_NONE;
}

void trials_put_command(App *app, View *view, Text *command, Text *remark) {
    (void)remark;
    ShownMatch match;
    make_trial_match(app, view, &match);
    command_put_request(app->device.choice.emulated ? COMMAND_VERIFY : COMMAND_COMPARE, &match.request, command);
}

/* Tries the Tune view's policy: against the selected one on a GPU, or only for its result on the emulator. */
static void try_policy(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    ShownMatch match;
    make_trial_match(app, view, &match);
    tuning->due = 0;
    tuning->running = trials_current(app, view);
    sweep_free(&tuning->trial);
    if (!request_check_engine(&match.request, &app->device, &tuning->trial.error) ||
        !sweep_start(&tuning->trial, app->device.choice.emulated ? &VERIFY_SWEEP : &COMPARE_SWEEP, &match.request,
                     &app->device, &tuning->trial.error)) {
        tuning->trial.state = SWEEP_FAILED;
    }
}

static bool pump_trial(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    if (tuning->due != 0 && clock_seconds() >= tuning->due && app->has_device && !app_has_job(app)) {
        try_policy(app, view);
    }
    const bool running = tuning->trial.state == SWEEP_RUNNING;
    sweep_pump(&tuning->trial, 0);
    if (running && tuning->trial.state == SWEEP_DONE && tuning->trial.table.rows > 0) {
        trial_log_add(&tuning->log, tuning->running, &tuning->trial.table);
    }
    return running || tuning->trial.state == SWEEP_FAILED;
}

Pumped trials_pump(App *app, View *view) {
    if (tune_follow_file(app, view)) {
        return PUMP_CHANGED;
    }
    const Tuning *const tuning = tuning_of(view);
    const bool searched = pump_search(app, view);
    const bool tried = (tuning->due != 0 || tuning->trial.state == SWEEP_RUNNING) && pump_trial(app, view);
    if (searched || tried) {
        return PUMP_CHANGED;
    }
    return tuning->due != 0 && app->has_device ? PUMP_WAITING : PUMP_IDLE;
}

bool trials_progress(const View *view, Progress *progress) {
    const Sweep *const search = &tuning_of(view)->search;
    if (search->state != SWEEP_RUNNING) {
        return false;
    }
    const Study *const study = tune_latest(search);
    const double spent = study != NULL ? MAX(study->spent_seconds, clock_seconds() - search->started) : 0;
    *progress = (Progress){
        search->ops->doing, study != NULL ? MIN(spent / study->spec.budget_seconds, 1) : 0,
        short_printf("%s", study == NULL || study->phase == PHASE_EXPLORING ? "exploring" : "checking the winners")};
    return true;
}

bool trials_cancel(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    const bool searching = tuning->search.state == SWEEP_RUNNING;
    if (searching) {
        sweep_stop(&tuning->search, STOP_INTERRUPTED);
        app_say(app, STYLE_WARN, "Cancelled. Press t to go on with the search from here.");
    }
    if (tuning->trial.state == SWEEP_RUNNING) {
        sweep_free(&tuning->trial);
        tuning->due = clock_seconds(); /* it starts again once the device is free */
    }
    return searching;
}

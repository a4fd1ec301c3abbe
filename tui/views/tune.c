/* The Tune view: edit a policy's knobs. Each change is compiled, checked, and timed against the selected policy.
 * The tuner is started from here too. */
#include "engine/table/summary.h"
#include "tui/screen/tuning.h"
#include "tui/screen/work.h"
#include "tui/views/kernel.h"
#include "tui/views/search.h"
#include "tuning/problem/size.h"
#include "tuning/profile/save.h"
#include "util/clock.h"

#define SETTLE_SECONDS 0.15 /* so that a held key does not start a worker for each step */

static int32_t list_knobs(const App *app, KnobId knobs[KNOB_COUNT]) {
    int32_t count = 0;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part == app->tuning.policy.algorithm && knob_applies(id, app->problem.primitive)) {
            knobs[count++] = id;
        }
    }
    return count;
}

static KnobId knob_at_cursor(App *app) {
    KnobId knobs[KNOB_COUNT] = {0};
    (void)cursor_move(&app->cursors[VIEW_TUNE], ACTION_NONE, list_knobs(app, knobs));
    return knobs[app->cursors[VIEW_TUNE].row];
}

static Selection edited(const App *app) {
    const SmLimits limits = app_limits(app, app->sm);
    return select_given(&app->tuning.policy, &app->tuning.problem, &limits);
}

static void changed(App *app) {
    sweep_free(&app->tuning.trial);
    app->tuning.due = edited(app).runnable ? clock_seconds() + SETTLE_SECONDS : 0;
}

/* Starts from what is selected, with a part for each algorithm. A new size keeps the edits. */
static void enter(App *app) {
    static const LookaheadPolicy small_lookahead = {4, 8, 5, STAGES_AUTO, COPY_AUTO};
    static const LookbackPolicy small_lookback = {.threads = 128, .items = 8};
    Tuning *const tuning = &app->tuning;
    const Problem problem = app_problem(app);
    if (tuning->sm == app->sm && problem_same(&tuning->problem, &problem)) {
        return;
    }
    tuning->problem.n = problem.n;
    if (tuning->sm != app->sm || !problem_same(&tuning->problem, &problem)) {
        const Policy back = app_selection(app, FORCE_LOOKBACK).policy;
        const Policy ahead = app_selection(app, FORCE_LOOKAHEAD).policy;
        tuning->policy = (Policy){app_selection(app, FORCE_NOTHING).policy.algorithm,
                                  policy_has_part(&back, ALGORITHM_LOOKBACK) ? back.lookback : small_lookback,
                                  policy_has_part(&ahead, ALGORITHM_LOOKAHEAD) ? ahead.lookahead : small_lookahead};
    }
    tuning->problem = problem;
    tuning->sm = app->sm;
    changed(app);
}

static bool has_passed(const Sweep *trial) {
    const Tally tally = summary_tally(&trial->table);
    return trial->state == SWEEP_DONE && tally.bad == 0 && tally.done > 0;
}

static void describe_trial(const App *app, Text *out) {
    const Sweep *const trial = &app->tuning.trial;
    const Table *const table = &trial->table;
    if (app->tuning.due != 0 && work_has_job(app)) {
        text_put(out, "result\twaiting for the job that is running; Esc cancels it\n");
        return;
    }
    if (trial->state != SWEEP_DONE || table->rows == 0) {
        text_printf(out, "result\t%s\n", trial->state == SWEEP_FAILED ? trial->error.message : "checking...");
        return;
    }
    size_t row = 0;
    while (row + 1 < table->rows && table_is(table, row, COLUMN_DETAIL, "")) {
        ++row;
    }
    text_printf(out, "result\t%s at n = %s %s\n",
                table_get(table, row, table->kind == TABLE_VERIFY ? COLUMN_STATUS : COLUMN_CMP_CHECK),
                row_size(table, row).text, table_get(table, row, COLUMN_DETAIL));
    if (table->kind == TABLE_VERIFY) {
        text_put(out, "time\tthe emulator gives none\n");
    } else if (has_passed(trial)) {
        text_printf(out, "time\t%s: %s against %s, %+.2f%%; %.0f GB/s\n", table_get(table, row, COLUMN_STATUS),
                    time_text(table_real(table, row, COLUMN_CMP_US)).text,
                    time_text(table_real(table, row, COLUMN_REF_US)).text, table_real(table, row, COLUMN_DIFF_PCT),
                    table_real(table, row, COLUMN_CMP_GBPS));
    }
}

static void draw_view(App *app, Rect body) {
    Cursor *const cursor = &app->cursors[VIEW_TUNE];
    const Policy *const policy = &app->tuning.policy;
    const Selection selected = app_selection(app, FORCE_NOTHING);
    const Selection selection = edited(app);
    const KnobId current = knob_at_cursor(app);
    KnobId knobs[KNOB_COUNT];
    const int32_t count = list_knobs(app, knobs);
    const Panes panes = layout_panes(search_draw(app, body), 70, count + 1);
    const char *const algorithm = names_at(&ALGORITHM_NAMES, policy->algorithm);
    (void)draw(panes.main, draw(panes.main, 1, 0, style_of_word(algorithm), "%s", algorithm), 0, STYLE_FAINT,
               "  Left and Right change a knob");
    cursor->area = rect_rows(panes.main, 1, count);
    for (int32_t i = 0; i < count; ++i) {
        const KnobId id = knobs[i];
        const int32_t x = draw(cursor->area, 0, i, id == current ? STYLE_CURSOR : STYLE_PLAIN, "%c%-15s%s ",
                               id == current ? '>' : ' ', KNOBS[id].name, knob_text(policy, id).text);
        if (selected.policy.algorithm == policy->algorithm && knob_get(&selected.policy, id) != knob_get(policy, id)) {
            (void)draw(cursor->area, x, i, STYLE_WARN, " was %s", knob_text(&selected.policy, id).text);
        }
    }
    Text detail = {0};
    if (selection.runnable) {
        describe_trial(app, &detail);
        kernel_describe(app, &selection, &detail);
    } else {
        text_printf(&detail, "result\tit cannot launch: %s\n", selection.reason);
    }
    text_printf(&detail, "policy\t%s\nselected\t%s\n", policy_text(policy, app->problem.primitive).text,
                selected.runnable ? policy_text(&selected.policy, app->problem.primitive).text : "none");
    (void)draw_paragraphs(draw_title(panes.side, "Against the selected policy"), 0, STYLE_PLAIN, text_string(&detail));
    text_free(&detail);
}

static void step_knob(App *app, bool up) {
    const KnobId id = knob_at_cursor(app);
    const Knob *const knob = &KNOBS[id];
    const int64_t step = id == KNOB_DELAY_NS || id == KNOB_L2_WRITE_NS ? 50 : knob->step;
    const int64_t value = knob_get(&app->tuning.policy, id) + (up ? step : -step);
    const bool to_auto = id == KNOB_LA_STAGES && !up && value < knob->least;
    knob_set(&app->tuning.policy, id, to_auto ? STAGES_AUTO : (uint32_t)MAX(MIN(value, knob->most), knob->least));
    changed(app);
}

static void take_value(App *app, const char *text) {
    const KnobId id = knob_at_cursor(app);
    uint32_t value = 0;
    Error error;
    if (knob_parse(id, text, &value, &error)) {
        knob_set(&app->tuning.policy, id, value);
        changed(app);
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void take_policy(App *app, const char *text) {
    Policy *const policy = &app->tuning.policy;
    Policy given;
    Error error;
    if (!policy_parse(text, &app->tuning.problem, &given, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
        return;
    }
    policy->algorithm = given.algorithm;
    policy_take_part(policy, &given);
    changed(app);
}

/* The new rule covers the sizes of the one that it takes over from. */
static NewRule rule_to_save(const App *app) {
    const Rule *const old = app_selection(app, FORCE_NOTHING).rule;
    NewRule rule = {.sm = app->sm,
                    .n_min = old != NULL ? old->n_min : 0,
                    .n_max = old != NULL ? old->n_max : SIZE_MOST,
                    .policy.algorithm = app->tuning.policy.algorithm};
    new_rule_cover(&rule, &app->tuning.problem);
    policy_take_part(&rule.policy, &app->tuning.policy);
    return rule;
}

static void save(App *app, const char *answer) {
    (void)answer;
    NewRule rule = rule_to_save(app);
    char source[160];
    Path path;
    Error error;
    FORMAT(source, "set in the Tune view; checked on %s", app->device.name);
    rule.source = source;
    if (layers_user_file(&path, &error) && profile_save_rules(path.text, &rule, 1, &error) &&
        app_load_layers(app, &error)) {
        const Selection now = app_selection(app, FORCE_NOTHING);
        app_say(app, STYLE_GOOD, "Saved to %s%s", path.text,
                policy_same(&now.policy, &rule.policy, app->tuning.problem.primitive)
                    ? ""
                    : "; the profile on screen does not take it");
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void ask_to_save(App *app) {
    const NewRule rule = rule_to_save(app);
    char question[160];
    FORMAT(question, "Save for sm_%u, from n = %s %s%s?", rule.sm, size_text(rule.n_min).text,
           rule.n_max < SIZE_MOST ? "to " : "up", rule.n_max < SIZE_MOST ? size_text(rule.n_max).text : "");
    if (has_passed(&app->tuning.trial)) {
        app_confirm(app, question, save);
    } else {
        app_say(app, STYLE_WARN, "A policy can be saved once it has passed its check.");
    }
}

static void act(App *app, Action action) {
    Policy *const policy = &app->tuning.policy;
    KnobId knobs[KNOB_COUNT];
    if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        step_knob(app, action == ACTION_RIGHT);
    } else if (action == ACTION_ALGORITHM) {
        policy->algorithm = policy->algorithm == ALGORITHM_LOOKBACK ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
        changed(app);
    } else if (action == ACTION_ENTER) {
        app_ask(app, "New value:", knob_text(policy, knob_at_cursor(app)).text, take_value);
    } else if (action == ACTION_PASTE) {
        app_ask(app, "Policy or CUB variant:", "", take_policy);
    } else if (action == ACTION_SEARCH) {
        tuning_ask_to_search(app);
    } else if (action == ACTION_SAVE) {
        ask_to_save(app);
    } else {
        (void)cursor_move(&app->cursors[VIEW_TUNE], action, list_knobs(app, knobs));
    }
}

static void click(App *app, int32_t x) {
    (void)x;
    (void)knob_at_cursor(app);
}

const ViewOps TUNE_VIEW = {"Tune", enter, draw_view, act, click, NULL};

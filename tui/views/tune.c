/* The Tune view: edit a policy's knobs. Each change is compiled, checked, and timed against the selected policy.
 * The tuner is started from here too. */
#include "engine/jobs/tune/tune.h"
#include "engine/table/display.h"
#include "engine/table/summary.h"
#include "tui/screen/work.h"
#include "tui/views/kernel.h"
#include "tui/views/search.h"
#include "tui/views/trials.h"
#include "tui/views/views.h"
#include "tuning/problem/size.h"
#include "tuning/profile/save.h"
#include "util/clock.h"

#define SETTLE_SECONDS 0.15 /* so that a held key does not start a worker for each step */

static int32_t list_knobs(const View *view, KnobId knobs[KNOB_COUNT]) {
    int32_t count = 0;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part == tuning_of(view)->policy.algorithm &&
            knob_applies(id, tuning_of(view)->problem.primitive)) {
            knobs[count++] = id;
        }
    }
    return count;
}

static KnobId knob_at_cursor(View *view) {
    KnobId knobs[KNOB_COUNT] = {0};
    (void)cursor_move(&view->cursor, MOVE_NONE, list_knobs(view, knobs));
    return knobs[view->cursor.row];
}

static Selection edited(const App *app, const View *view) {
    const SmLimits limits = app_limits(app, app->sm);
    return select_given(&tuning_of(view)->policy, &tuning_of(view)->problem, &limits);
}

static void changed(App *app, View *view) {
    sweep_free(&tuning_of(view)->trial);
    tuning_of(view)->due = edited(app, view).runnable ? clock_seconds() + SETTLE_SECONDS : 0;
}

/* Starts from what is selected, with a part for each algorithm. A new size keeps the edits. */
static void enter(App *app, View *view) {
    static const LookaheadPolicy small_lookahead = {4, 8, 5, STAGES_AUTO, COPY_AUTO};
    static const LookbackPolicy small_lookback = {.threads = 128, .items = 8};
    Tuning *const tuning = tuning_of(view);
    const Problem problem = app_problem(app);
    const bool same_selector = tuning->sm == app->sm && tuning->generation == app->generation;
    if (same_selector && problem_same(&tuning->problem, &problem)) {
        return;
    }
    tuning->problem.n = problem.n;
    if (!same_selector || !problem_same(&tuning->problem, &problem)) {
        const Policy back = app_selection(app, FORCE_LOOKBACK).policy;
        const Policy ahead = app_selection(app, FORCE_LOOKAHEAD).policy;
        tuning->policy = (Policy){app_selection(app, FORCE_NOTHING).policy.algorithm,
                                  policy_has_part(&back, ALGORITHM_LOOKBACK) ? back.lookback : small_lookback,
                                  policy_has_part(&ahead, ALGORITHM_LOOKAHEAD) ? ahead.lookahead : small_lookahead};
    }
    tuning->problem = problem;
    tuning->sm = app->sm;
    tuning->generation = app->generation;
    changed(app, view);
}

static bool has_passed(const Sweep *trial) {
    const Tally tally = summary_tally(&trial->table);
    return trial->state == SWEEP_DONE && tally.bad == 0 && tally.done > 0;
}

static void describe_trial(const App *app, const View *view, Text *out) {
    const Sweep *const trial = &tuning_of(view)->trial;
    const Table *const table = &trial->table;
    if (tuning_of(view)->due != 0 && work_has_job(app)) {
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

static void draw_view(App *app, View *view, Rect body) {
    Cursor *const cursor = &view->cursor;
    const Policy *const policy = &tuning_of(view)->policy;
    const Selection selected = app_selection(app, FORCE_NOTHING);
    const Selection selection = edited(app, view);
    const KnobId current = knob_at_cursor(view);
    KnobId knobs[KNOB_COUNT];
    const int32_t count = list_knobs(view, knobs);
    const Panes panes = layout_panes(search_draw(tune_latest(&tuning_of(view)->search), body), 70, count + 1);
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
        describe_trial(app, view, &detail);
        kernel_describe(app, &selection, &detail);
    } else {
        text_printf(&detail, "result\tit cannot launch: %s\n", selection.reason);
    }
    text_printf(&detail, "policy\t%s\nselected\t%s\n", policy_text(policy, app->problem.primitive).text,
                selected.runnable ? policy_text(&selected.policy, app->problem.primitive).text : "none");
    (void)draw_paragraphs(draw_title(panes.side, "Against the selected policy"), 0, STYLE_PLAIN, text_string(&detail));
    text_free(&detail);
}

static void step_knob(App *app, View *view, bool up) {
    const KnobId id = knob_at_cursor(view);
    const Knob *const knob = &KNOBS[id];
    const int64_t step = id == KNOB_DELAY_NS || id == KNOB_L2_WRITE_NS ? 50 : knob->step;
    const int64_t value = knob_get(&tuning_of(view)->policy, id) + (up ? step : -step);
    const bool to_auto = id == KNOB_LA_STAGES && !up && value < knob->least;
    knob_set(&tuning_of(view)->policy, id, to_auto ? STAGES_AUTO : (uint32_t)MAX(MIN(value, knob->most), knob->least));
    changed(app, view);
}

static void take_value(App *app, View *view, const char *text) {
    const KnobId id = knob_at_cursor(view);
    uint32_t value = 0;
    Error error;
    if (knob_parse(id, text, &value, &error)) {
        knob_set(&tuning_of(view)->policy, id, value);
        changed(app, view);
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void take_policy(App *app, View *view, const char *text) {
    Policy *const policy = &tuning_of(view)->policy;
    Policy given;
    Error error;
    if (!policy_parse(text, &tuning_of(view)->problem, &given, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
        return;
    }
    policy->algorithm = given.algorithm;
    policy_take_part(policy, &given);
    changed(app, view);
}

/* The new rule covers the sizes of the one that it takes over from. */
static NewRule rule_to_save(const App *app, const View *view) {
    const Rule *const old = app_selection(app, FORCE_NOTHING).rule;
    NewRule rule = {.sm = app->sm,
                    .n_min = old != NULL ? old->n_min : 0,
                    .n_max = old != NULL ? old->n_max : SIZE_MOST,
                    .policy.algorithm = tuning_of(view)->policy.algorithm};
    new_rule_cover(&rule, &tuning_of(view)->problem);
    policy_take_part(&rule.policy, &tuning_of(view)->policy);
    return rule;
}

static void save(App *app, View *view, const char *answer) {
    (void)answer;
    NewRule rule = rule_to_save(app, view);
    char source[160];
    Path path;
    Error error;
    FORMAT(source, "set in the Tune view; checked on %s", app->device.name);
    rule.source = source;
    if (layers_user_file(&path, &error) && profile_save_rules(path.text, &rule, 1, &error) &&
        app_load_layers(app, &error)) {
        const Selection now = app_selection(app, FORCE_NOTHING);
        app_say(app, STYLE_GOOD, "Saved to %s%s", path.text,
                policy_same(&now.policy, &rule.policy, tuning_of(view)->problem.primitive)
                    ? ""
                    : "; the profile on screen does not take it");
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void ask_to_save(App *app, View *view) {
    const NewRule rule = rule_to_save(app, view);
    char question[160];
    FORMAT(question, "Save for sm_%u, from n = %s %s%s?", rule.sm, size_text(rule.n_min).text,
           rule.n_max < SIZE_MOST ? "to " : "up", rule.n_max < SIZE_MOST ? size_text(rule.n_max).text : "");
    if (has_passed(&tuning_of(view)->trial)) {
        app_confirm(app, view, question, save);
    } else {
        app_say(app, STYLE_WARN, "A policy can be saved once it has passed its check.");
    }
}

static void move(App *app, View *view, Move move) {
    KnobId knobs[KNOB_COUNT];
    if (move == MOVE_LEFT || move == MOVE_RIGHT) {
        step_knob(app, view, move == MOVE_RIGHT);
    } else {
        (void)cursor_move(&view->cursor, move, list_knobs(view, knobs));
    }
}

static void other_algorithm(App *app, View *view) {
    Policy *const policy = &tuning_of(view)->policy;
    policy->algorithm = policy->algorithm == ALGORITHM_LOOKBACK ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
    changed(app, view);
}

static void ask_for_value(App *app, View *view) {
    app_ask(app, view, "New value:", knob_text(&tuning_of(view)->policy, knob_at_cursor(view)).text, take_value);
}

static void ask_for_policy(App *app, View *view) {
    app_ask(app, view, "Policy or CUB variant:", "", take_policy);
}

static const Binding bindings[] = {
    {RANK_MAIN,
     {'t'},
     "t",
     "tune",
     "search for this problem's best policies, and save them to your profile",
     trials_ask_to_search},
    {RANK_MAIN, {INPUT_ENTER}, "Enter", "edit", "type a value for this knob", ask_for_value},
    {RANK_MAIN, {'a'}, "a", "algorithm", "edit the other algorithm", other_algorithm},
    {RANK_MAIN, {'i'}, "i", "paste", "enter a policy's text or a CUB variant name", ask_for_policy},
    {RANK_MAIN, {'w'}, "w", "save", "save to your profile, once it has passed its check", ask_to_save},
    {RANK_COUNT},
};

const ViewOps TUNE_VIEW = {.title = "Tune",
                           .traits = TRAIT_PROBLEM | TRAIT_SELECTS,
                           .state_bytes = sizeof(Tuning),
                           .bindings = bindings,
                           .draw = draw_view,
                           .move = move,
                           .close = trials_close,
                           .enter = enter,
                           .paste = ask_for_policy,
                           .pump = trials_pump,
                           .progress = trials_progress,
                           .cancel = trials_cancel};

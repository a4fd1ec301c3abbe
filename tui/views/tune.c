/* The Tune view: edit a policy's knobs. Each change is compiled, checked, and timed against the selected policy.
 * The tuner is started from here too. With a CCCL tree chosen, the knobs and the kernels are CUB's. */
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/tune/cub_rows.h"
#include "engine/table/display.h"
#include "engine/table/summary.h"
#include "tui/screen/work.h"
#include "tui/views/knob_rows.h"
#include "tui/views/search.h"
#include "tui/views/trials.h"
#include "tui/views/views.h"
#include "tuning/policy/variant.h"
#include "tuning/problem/size.h"
#include "tuning/profile/save.h"

static int32_t list_knobs(const App *app, const View *view, KnobRow knobs[KNOB_ROWS_MOST]) {
    const Tuning *const tuning = tuning_of(view);
    return knob_rows(tune_subject(app)->engine, tuning->problem.primitive, tuning->edited.policy.algorithm, knobs);
}

static KnobRow knob_at_cursor(const App *app, View *view) {
    KnobRow knobs[KNOB_ROWS_MOST] = {0};
    (void)cursor_move(&view->cursor, MOVE_NONE, list_knobs(app, view, knobs));
    return knobs[view->cursor.row];
}

/* Starts from what is selected. A new size keeps the edits. */
static void enter(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    const Problem problem = app_problem(app);
    const uint64_t tree_hash = app_tree(app, SIDE_CMP) != NULL ? app_tree(app, SIDE_CMP)->cccl.hash : 0;
    const bool same_selector =
        tuning->sm == app->sm && tuning->generation == app->generation && tuning->tree_hash == tree_hash;
    if (same_selector && problem_same(&tuning->problem, &problem)) {
        return;
    }
    tuning->problem.n = problem.n;
    if (!same_selector || !problem_same(&tuning->problem, &problem)) {
        (void)tune_subject(app)->selected(app, &problem, &tuning->edited);
    }
    tuning->problem = problem;
    tuning->sm = app->sm;
    tuning->generation = app->generation;
    tuning->tree_hash = tree_hash;
    trials_restart(app, view);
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
        const char *const doing =
            tuning_of(view)->tree_hash != 0 ? "nvcc takes about 25 s, then checking..." : "checking...";
        text_printf(out, "result\t%s\n", trial->state == SWEEP_FAILED ? trial->error.message : doing);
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

static void draw_knobs(const App *app, View *view, Rect area, const CubPolicy *selected) {
    const CubPolicy *const edited = &tuning_of(view)->edited;
    const KnobRow current = knob_at_cursor(app, view);
    KnobRow knobs[KNOB_ROWS_MOST];
    const int32_t count = list_knobs(app, view, knobs);
    const char *const algorithm = names_at(&ALGORITHM_NAMES, edited->policy.algorithm);
    int32_t width = 15;
    (void)draw(area, draw(area, 1, 0, style_of_word(algorithm), "%s", algorithm), 0, STYLE_FAINT,
               "  Left and Right change a knob");
    view->cursor.area = rect_rows(area, 1, count);
    for (int32_t i = 0; i < count; ++i) {
        width = MAX(width, (int32_t)strlen(knob_row_name(knobs[i])) + 2);
    }
    for (int32_t i = 0; i < count; ++i) {
        const KnobRow row = knobs[i];
        const ShortText value = knob_row_text(row, edited);
        const int32_t x = draw(view->cursor.area, 0, i, row == current ? STYLE_CURSOR : STYLE_PLAIN, "%c%-*s%s ",
                               row == current ? '>' : ' ', width, knob_row_name(row), value.text);
        if (selected->policy.algorithm == edited->policy.algorithm &&
            strcmp(knob_row_text(row, selected).text, value.text) != 0) {
            (void)draw(view->cursor.area, x, i, STYLE_WARN, " was %s", knob_row_text(row, selected).text);
        }
    }
}

/* Above a search there may be little room, and then the knobs come before all but a trial's result. */
static Panes split(Rect body, int32_t knob_lines) {
    enum { RESULT_LINES = 3 };
    Panes panes = layout_panes(body, 70, knob_lines);
    if (!panes.beside) {
        panes.main = rect_rows(body, 0, MIN(knob_lines, body.height - RESULT_LINES));
        panes.side = rect_rows(body, panes.main.height, body.height);
    }
    return panes;
}

static void draw_view(App *app, View *view, Rect body) {
    const Tuning *const tuning = tuning_of(view);
    const TuneOps *const subject = tune_subject(app);
    const Primitive primitive = tuning->problem.primitive;
    CubPolicy selected;
    KnobRow knobs[KNOB_ROWS_MOST];
    const bool any = subject->selected(app, &tuning->problem, &selected);
    const Panes panes = split(search_draw(tune_latest(&tuning->search), body), list_knobs(app, view, knobs) + 1);
    draw_knobs(app, view, panes.main, &selected);
    Text detail = {0};
    if (tuning->refusal.kind == ERROR_NONE) {
        describe_trial(app, view, &detail);
        subject->describe(app, &tuning->problem, &tuning->edited, &detail);
    } else {
        text_printf(&detail, "result\tit cannot launch: %s\n", tuning->refusal.message);
    }
    text_printf(&detail, "policy\t%s\nselected\t%s\n", cub_policy_text(&tuning->edited, primitive).text,
                any ? cub_policy_text(&selected, primitive).text : "none");
    (void)draw_paragraphs(draw_title(panes.side, short_printf("Against %s", subject->baseline).text), 0, STYLE_PLAIN,
                          text_string(&detail));
    text_free(&detail);
}

static void take_value(App *app, View *view, const char *text) {
    Error error;
    if (knob_row_parse(knob_at_cursor(app, view), text, &tuning_of(view)->edited, &error)) {
        trials_restart(app, view);
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void take_policy(App *app, View *view, const char *text) {
    Tuning *const tuning = tuning_of(view);
    const bool in_cub = tune_subject(app)->engine == ENGINE_CUB;
    const Problem named = in_cub && variant_is_name(text) ? variant_problem_in_cub(&tuning->problem) : tuning->problem;
    const PolicyText extra = policy_extra(text);
    CubPolicy given;
    Error error;
    if (!policy_parse(text, &named, &given.policy, &error) ||
        !cub_knobs_parse(in_cub ? extra.text : "", &given.own, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
        return;
    }
    if (!in_cub && extra.text[0] != '\0') {
        app_say(app, STYLE_WARN, "Left out, since only CUB has them: %s", extra.text);
    }
    tuning->edited.policy.algorithm = given.policy.algorithm;
    tuning->edited.own = given.own;
    policy_take_part(&tuning->edited.policy, &given.policy);
    trials_restart(app, view);
}

/* The new rule covers the sizes of the one that it takes over from. */
static NewRule rule_to_save(const App *app, const View *view) {
    const Rule *const old = app_selection(app, FORCE_NOTHING).rule;
    NewRule rule = {.sm = app->sm,
                    .n_min = old != NULL ? old->n_min : 0,
                    .n_max = old != NULL ? old->n_max : SIZE_MOST,
                    .policy.algorithm = tuning_of(view)->edited.policy.algorithm,
                    .model = app_limits(app, app->sm).model};
    new_rule_cover(&rule, &tuning_of(view)->problem);
    policy_take_part(&rule.policy, &tuning_of(view)->edited.policy);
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

static void save_for_cub(App *app, View *view, const char *answer) {
    (void)answer;
    const Tuning *const tuning = tuning_of(view);
    const Request request = app_subject_request(app);
    char source[160];
    PolicyText extra;
    Path path;
    Error error;
    FORMAT(source, "set in the Tune view; checked in CUB on %s", app->device.name);
    const NewRule rule = cub_rows_rule(&tuning->problem, app->sm, &tuning->edited, &extra, source);
    if (tune_profile(&request, &path, &error) && profile_save_rules(path.text, &rule, 1, &error)) {
        app_say(app, STYLE_GOOD, "Saved to %s", path.text);
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void ask_to_save(App *app, View *view) {
    const NewRule rule = rule_to_save(app, view);
    char question[160];
    FORMAT(question, "Save for sm_%u, from n = %s %s%s?", rule.sm, size_text(rule.n_min).text,
           rule.n_max < SIZE_MOST ? "to " : "up", rule.n_max < SIZE_MOST ? size_text(rule.n_max).text : "");
    if (!has_passed(&tuning_of(view)->trial)) {
        app_say(app, STYLE_WARN, "A policy can be saved once it has passed its check.");
    } else if (tune_subject(app)->engine == ENGINE_CUB) {
        app_confirm(app, view, short_printf("Save for sm_%u, in your profile for CUB?", app->sm).text, save_for_cub);
    } else {
        app_confirm(app, view, question, save);
    }
}

static void move(App *app, View *view, Move move) {
    KnobRow knobs[KNOB_ROWS_MOST];
    if (move == MOVE_LEFT || move == MOVE_RIGHT) {
        knob_row_step(knob_at_cursor(app, view), &tuning_of(view)->edited, move == MOVE_RIGHT);
        trials_restart(app, view);
    } else {
        (void)cursor_move(&view->cursor, move, list_knobs(app, view, knobs));
    }
}

static void other_algorithm(App *app, View *view) {
    Policy *const policy = &tuning_of(view)->edited.policy;
    policy->algorithm = policy->algorithm == ALGORITHM_LOOKBACK ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
    trials_restart(app, view);
}

static void ask_for_value(App *app, View *view) {
    app_ask(app, view, "New value:", knob_row_text(knob_at_cursor(app, view), &tuning_of(view)->edited).text,
            take_value);
}

static void ask_for_policy(App *app, View *view) {
    app_ask(app, view, "Policy or CUB variant:", "", take_policy);
}

static const Binding bindings[] = {
    {RANK_MAIN, {'t'}, "t", "tune", "search for this problem's best policies, and save them", trials_ask_to_search},
    {RANK_MAIN, {INPUT_ENTER}, "Enter", "edit", "type a value for this knob", ask_for_value},
    {RANK_MAIN, {'a'}, "a", "algorithm", "edit the other algorithm", other_algorithm},
    {RANK_MAIN, {'i'}, "i", "paste", "enter a policy's text or a CUB variant name", ask_for_policy},
    {RANK_MAIN, {'w'}, "w", "save", "save the policy, once it has passed its check", ask_to_save},
    {RANK_COUNT},
};

const ViewOps TUNE_VIEW = {.title = "Tune",
                           .traits = TRAIT_PROBLEM | TRAIT_SELECTS | TRAIT_MATCHES,
                           .state_bytes = sizeof(Tuning),
                           .bindings = bindings,
                           .draw = draw_view,
                           .move = move,
                           .close = trials_close,
                           .enter = enter,
                           .paste = ask_for_policy,
                           .match = trials_match,
                           .pump = trials_pump,
                           .progress = trials_progress,
                           .cancel = trials_cancel};

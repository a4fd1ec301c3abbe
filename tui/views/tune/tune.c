/* The Tune view: edit a policy's knobs. Each change is compiled, checked, and timed against the selected policy.
 * The tuner is started from here too. With a CCCL tree chosen, the knobs and the kernels are CUB's. With a file,
 * file_view.c takes over. */
#include "engine/jobs/tune/tune.h"
#include "engine/engines/notation.h"
#include "engine/jobs/verify/verify.h"
#include "engine/table/rows.h"
#include "tui/views/common/describe.h"
#include "tui/views/tune/state.h"
#include "tui/views/views.h"
#include "util/duration.h"

enum { RANGE_INDENT = 20, LEAST_RESULT_LINES = 3, LEAST_LOG_LINES = 3, LEAST_SHAPES_LINES = 5 };

static bool find_selected(const App *app, const Problem *problem, FullPolicy *policy) {
    const Subject subject = app_subject(app);
    const SmLimits limits = app_limits(app, app->sm);
    return tuner_of(app)->selected(&subject, &app->layers, problem, &limits, policy);
}

static int32_t list_knobs(const View *view, KnobRow knobs[KNOB_ROWS_MOST]) {
    const Tuning *const tuning = tuning_of(view);
    return knob_rows(tuning->engine, tuning->problem.primitive, tuning->edited.policy.algorithm, knobs);
}

static KnobRow knob_at_cursor(View *view) {
    KnobRow knobs[KNOB_ROWS_MOST] = {0};
    (void)cursor_move(&view->cursor, MOVE_NONE, list_knobs(view, knobs));
    return knobs[view->cursor.row];
}

/* Starts from what is selected. A new size, form or data keeps the edits. */
static void enter(App *app, View *view) {
    if (tune_follow_file(app, view)) {
        return;
    }
    Tuning *const tuning = tuning_of(view);
    const Problem problem = app_problem(app);
    const uint64_t tree_hash = app_tree(app, SIDE_CMP) != NULL ? app_tree(app, SIDE_CMP)->hash : 0;
    const bool same_selector =
        tuning->sm == app->sm && tuning->generation == app->generation && tuning->tree_hash == tree_hash;
    if (same_selector && problem_same(&tuning->problem, &problem) && tuning->data == trials_data_hash(app)) {
        return;
    }
    if (!same_selector || !problem_same_kind(&tuning->problem, &problem)) {
        (void)find_selected(app, &problem, &tuning->edited);
        tuning->earlier.count = 0;
    }
    tuning->data = trials_data_hash(app);
    tuning->problem = problem;
    tuning->sm = app->sm;
    tuning->generation = app->generation;
    tuning->tree_hash = tree_hash;
    tuning->engine = app_subject(app).engine;
    trials_restart(app, view);
}

static void describe_trial(const App *app, const View *view, Text *out) {
    const Sweep *const trial = &tuning_of(view)->trial;
    const Table *const table = &trial->table;
    if (tuning_of(view)->due != 0 && app_has_job(app)) {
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
    text_printf(out, "result\t%s at n = %s%s%s\n",
                table_get(table, row, table->kind == &VERIFY_TABLE ? COLUMN_STATUS : COLUMN_CMP_CHECK),
                row_size(table, row).text, table_filled(table, row, COLUMN_DETAIL) ? "; " : "",
                table_get(table, row, COLUMN_DETAIL));
    if (table->kind == &VERIFY_TABLE) {
        text_put(out, "time\tthe emulator gives none\n");
    } else if (trials_passed(view)) {
        text_printf(out, "time\t%s: %s against %s, %+.2f%%; %.0f GB/s\n", table_get(table, row, COLUMN_STATUS),
                    time_text(table_real(table, row, COLUMN_CMP_US)).text,
                    time_text(table_real(table, row, COLUMN_REF_US)).text, table_real(table, row, COLUMN_DIFF_PCT),
                    table_real(table, row, COLUMN_CMP_GBPS));
    }
}

static void draw_knobs(View *view, Rect area, const FullPolicy *selected) {
    const FullPolicy *const edited = &tuning_of(view)->edited;
    KnobRow knobs[KNOB_ROWS_MOST];
    const int32_t count = list_knobs(view, knobs);
    (void)cursor_move(&view->cursor, MOVE_NONE, count);
    const char *const algorithm = names_at(&ALGORITHM_NAMES, edited->policy.algorithm);
    int32_t width = 15;
    (void)draw(area, draw(area, 1, 0, style_of_word(algorithm), "%s", algorithm), 0, STYLE_FAINT,
               "  Left and Right change a knob");
    view->cursor.area = rect_rows(area, 1, count);
    for (int32_t i = 0; i < count; ++i) {
        width = MAX(width, (int32_t)strlen(knobs[i].knob.name) + 2);
    }
    for (int32_t i = 0; i < count; ++i) {
        const KnobRow row = knobs[i];
        const ShortText value = knob_row_text(row, edited);
        int32_t x = draw(view->cursor.area, 0, i, i == view->cursor.row ? STYLE_CURSOR : STYLE_PLAIN, "%c%-*s%s ",
                         i == view->cursor.row ? '>' : ' ', width, row.knob.name, value.text);
        if (selected->policy.algorithm == edited->policy.algorithm &&
            strcmp(knob_row_text(row, selected).text, value.text) != 0) {
            x = draw(view->cursor.area, x, i, STYLE_WARN, " was %s", knob_row_text(row, selected).text);
        }
        x = MAX(x + 2, width + RANGE_INDENT);
        (void)draw_within(view->cursor.area, x, i, STYLE_FAINT, area.width - x, knob_row_range(row).text);
    }
}

/* Describes the policy as the engine's maintainers would commit it, or else as our block diagram. */
static void describe_edited(App *app, const Problem *problem, const FullPolicy *policy, Text *out) {
    const Subject subject = app_subject(app);
    const SmLimits limits = app_limits(app, app->sm);
    if (tuner_of(app)->name == NULL) {
        const Selection selection = select_given(&policy->policy, problem, &limits);
        describe_kernel(app, &selection, out);
        return;
    }
    const PolicyText name = tuner_of(app)->name(policy, problem);
    text_printf(out, "variant\t%s\nC++\t", name.text[0] != '\0' ? name.text : "CUB's tuner has no name for it");
    tuner_of(app)->write_line(&subject, problem, policy, out);
    text_put(out, "\n");
}

/* Returns the rows below. */
static Rect draw_result(App *app, const View *view, Rect rect, int32_t most, const FullPolicy *selected) {
    const Tuning *const tuning = tuning_of(view);
    Text detail = {0};
    if (tuning->refusal.kind == ERROR_NONE) {
        describe_trial(app, view, &detail);
        describe_edited(app, &tuning->problem, &tuning->edited, &detail);
    } else {
        text_printf(&detail, "result\tit cannot launch: %s\n", tuning->refusal.message);
    }
    text_printf(&detail, "policy\t%s\nselected\t%s\n", trials_text(view, &tuning->edited).text,
                selected != NULL ? trials_text(view, selected).text : "none");
    return draw_pane(rect, short_printf("Against %s", tuner_of(app)->baseline).text, &detail, most);
}

/* With little room the knobs come first, then the result, the trials, and the shapes. */
static void draw_view(App *app, View *view, Rect body) {
    const Tuning *const tuning = tuning_of(view);
    FullPolicy selected;
    KnobRow knobs[KNOB_ROWS_MOST];
    const bool any = find_selected(app, &tuning->problem, &selected);
    body = search_draw(tune_latest(&tuning->search), body);
    const bool beside = body.width >= LAYOUT_WIDE;
    const Rect left = beside ? rect_column(body, 0, 2) : body;
    const int32_t knob_lines = MIN(list_knobs(view, knobs) + 1, body.height - LEAST_RESULT_LINES);
    const Rect under_knobs = rect_rows(left, knob_lines, body.height);
    draw_knobs(view, rect_rows(left, 0, knob_lines), &selected);
    Rect rest = beside ? rect_column(body, 1, 2) : under_knobs;
    const int32_t wanted = MAX((int32_t)tuning->log.trials.count + 1, 2);
    const int32_t kept = MIN(wanted, MAX(rest.height / 3, LEAST_LOG_LINES));
    rest = draw_result(app, view, rest, MAX(rest.height - kept, LEAST_RESULT_LINES), any ? &selected : NULL);
    const int32_t log_lines = !beside && rest.height - wanted >= LEAST_SHAPES_LINES ? wanted : rest.height;
    trial_log_draw(&tuning->log, rect_rows(rest, 0, log_lines));
    rest = rect_rows(rest, log_lines, rest.height);
    shapes_draw(app, view, beside ? under_knobs : rest);
}

static void take_value(App *app, View *view, const char *text) {
    FullPolicy policy = tuning_of(view)->edited;
    Error error;
    if (knob_row_parse(knob_at_cursor(view), text, &policy, &error)) {
        trials_edit(app, view, &policy);
    } else {
        app_fail(app, &error);
    }
}

static void take_policy(App *app, View *view, const char *text) {
    Tuning *const tuning = tuning_of(view);
    const OwnKnobs *const knobs = ENGINES[tuning->engine]->own_knobs;
    const PolicyText extra = policy_extra(text);
    FullPolicy given;
    Error error;
    if (!tuner_of(app)->parse(text, &tuning->problem, &given.policy, &error) ||
        !own_knobs_parse(knobs, extra.text, &given.own, &error)) {
        app_fail(app, &error);
        return;
    }
    if (knobs->count == 0 && extra.text[0] != '\0') {
        app_say(app, STYLE_WARN, "Left out, since only CUB has them: %s", extra.text);
    }
    trials_take(app, view, &given);
}

static void move(App *app, View *view, Move move) {
    KnobRow knobs[KNOB_ROWS_MOST];
    if (move == MOVE_LEFT || move == MOVE_RIGHT) {
        FullPolicy policy = tuning_of(view)->edited;
        knob_row_step(knob_at_cursor(view), &policy, move == MOVE_RIGHT);
        if (trials_differs(view, &policy)) {
            trials_edit(app, view, &policy);
        }
    } else {
        (void)cursor_move(&view->cursor, move, list_knobs(view, knobs));
    }
}

static void other_algorithm(App *app, View *view) {
    FullPolicy edited = tuning_of(view)->edited;
    edited.policy.algorithm = edited.policy.algorithm == ALGORITHM_LOOKBACK ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
    trials_edit(app, view, &edited);
}

static void undo(App *app, View *view) {
    Tuning *const tuning = tuning_of(view);
    if (tuning->earlier.count == 0) {
        app_say(app, STYLE_WARN, "There is nothing to undo.");
        return;
    }
    tuning->edited = *LIST_AT(&tuning->earlier, const FullPolicy, --tuning->earlier.count);
    trials_restart(app, view);
}

static void ask_for_value(App *app, View *view) {
    const KnobRow row = knob_at_cursor(view);
    prompt_open(&app->prompt, row.knob.choices == NULL ? PROMPT_PICK_NUMBER : PROMPT_PICK, view,
                short_printf("New value for %s:", row.knob.name).text, "", take_value);
    knob_row_offer(row, &tuning_of(view)->problem, &app->prompt.menu);
    const ShortText now = knob_row_text(row, &tuning_of(view)->edited);
    bool is_offered = false;
    for (size_t i = 0; i < app->prompt.menu.count; ++i) {
        is_offered |= strcmp(LIST_AT(&app->prompt.menu, const MenuItem, i)->text, now.text) == 0;
    }
    if (!is_offered) {
        menu_add(&app->prompt.menu, "", now.text, "now", 0);
    }
    prompt_show_menu(&app->prompt, now.text);
}

static void ask_for_trial(App *app, View *view) {
    const Tuning *const tuning = tuning_of(view);
    prompt_open(&app->prompt, PROMPT_PICK, view, "Go back to the trial:", "", take_policy);
    for (size_t i = tuning->log.trials.count; i-- > 0;) {
        const LoggedTrial *const trial = LIST_AT(&tuning->log.trials, const LoggedTrial, i);
        if (problem_same_kind(&trial->problem, &tuning->problem)) {
            menu_add(
                &app->prompt.menu, short_printf("%zu %s %s", i + 1, trial->status.text, time_text(trial->us).text).text,
                full_policy_text(ENGINES[trial->engine]->own_knobs, &trial->policy, tuning->problem.primitive).text, "",
                0);
        }
    }
    prompt_show_menu(&app->prompt, "");
}

static void ask_for_policy(App *app, View *view) {
    app_ask(app, view, "Policy or CUB variant:", "", take_policy);
}

/* The table has the trials of the kind of device in use. */
static bool make_table(App *app, View *view, Table *table, Error *error) {
    const TrialLog *const log = &tuning_of(view)->log;
    *table = table_copy(app->device.choice.emulated ? &log->checks : &log->times);
    return table_ok(table, error);
}

void tune_close(View *view) {
    saves_free(&tuning_of(view)->saves);
    sweep_free(&tuning_of(view)->trial);
    sweep_free(&tuning_of(view)->search);
    list_free(&tuning_of(view)->earlier);
    list_free(&tuning_of(view)->log.trials);
    table_free(&tuning_of(view)->log.checks);
    table_free(&tuning_of(view)->log.times);
}

static const Binding bindings[] = {
    {RANK_MAIN, 't', "tune", "search for this problem's best policies, and save them", trials_ask_to_search},
    {RANK_MAIN, INPUT_ENTER, "edit", "pick or type a value for this knob", ask_for_value},
    {RANK_MAIN, 'u', "undo", "undo the last change to the knobs", undo},
    {RANK_ROWS, 'r', "trials", "go back to the policy of an earlier trial", ask_for_trial},
    {RANK_MAIN, 'a', "algorithm", "edit the other algorithm", other_algorithm},
    {RANK_MAIN, 'i', "paste", "enter a policy's text or a CUB variant name", ask_for_policy},
    {RANK_MAIN, 'w', "save", "save the policy, once it has passed its check", tune_ask_to_save},
    {RANK_COUNT},
};

const ViewOps TUNE_VIEW = {.title = "Tune",
                           .traits = TRAIT_PROBLEM | TRAIT_SELECTS | TRAIT_MATCHES | TRAIT_ONE_DENSITY,
                           .command = COMMAND_TUNE,
                           .put_command = trials_put_command,
                           .table = make_table,
                           .state_bytes = sizeof(Tuning),
                           .bindings = bindings,
                           .draw = draw_view,
                           .move = move,
                           .close = tune_close,
                           .enter = enter,
                           .paste = ask_for_policy,
                           .match = trials_match,
                           .pump = trials_pump,
                           .progress = trials_progress,
                           .cancel = trials_cancel};

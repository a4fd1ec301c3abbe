/* The Tune view's work while a file is chosen: it watches the file, and tries each save. */
#include "engine/engines/kernel_file.h"
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/verify/causes.h"
#include "engine/jobs/verify/verify.h"
#include "tui/screen/actions.h"
#include "tui/views/tune/state.h"
#include "util/clock.h"
#include "util/memory.h"

#include <math.h>

#define LOOK_SECONDS 0.1
#define SETTLE_SECONDS 0.15 /* an editor may write a file in several steps */
#define TIMEOUT_SECONDS 4.0 /* no launch of the quick level takes near that */

static Saves *saves_of(const View *view) {
    return &tuning_of(view)->saves;
}

static Save *last_save(const Saves *saves) {
    return LIST_AT(&saves->log, Save, saves->log.count - 1);
}

static Request narrowed(const App *app, Request request) {
    const Problem problem = app_problem(app);
    request.timeout_seconds = request.timeout_seconds > 0 ? request.timeout_seconds : TIMEOUT_SECONDS;
    request.axes.axis[FIELD_N].count = 0;
    return trials_narrowed(request, &problem);
}

/* Every problem that the flags and the file name; or the chosen one, where it is none of them. */
Request saves_checking_request(const App *app) {
    const Problem problem = app_problem(app);
    const Request named = app_subject_request(app);
    Request request = narrowed(app, named);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND && axis_has(&named.axes.axis[id], field_get(&problem, id))) {
            request.axes.axis[id] = named.axes.axis[id];
        }
    }
    return request;
}

Request saves_timing_request(const App *app, bool with_tree) {
    const Problem problem = app_problem(app);
    const FieldId density = problem_density_field(&problem);
    Request request = narrowed(app, app_file_request(app, with_tree));
    KernelFile file;
    (void)kernel_file_read(app_file(app), &file, &(Error){0});
    axes_set(&request.axes, FIELD_N, stated_size(&file.stated, problem.n));
    kernel_file_free(&file);
    if (density != FIELD_COUNT) {
        axes_set(&request.axes, density, app_density(app));
    }
    request.budget_seconds = request.budget_seconds > 0 ? request.budget_seconds : 0.05;
    return request;
}

static uint64_t hash_of_problem(const App *app) {
    const Problem problem = app_problem(app);
    const Opened *const tree = app_tree(app, SIDE_CMP);
    uint64_t hash = hash_string(tree != NULL ? tree->hash : 0, app->device.uuid.text);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        hash = hash_string(hash, field_text(&problem, id).text);
    }
    return hash;
}

/* A file that cannot be read has its error for content, so that mending that counts as a save. */
static uint64_t hash_of_conditions(const App *app) {
    KernelFile file;
    Error error;
    const bool is_read = kernel_file_read(app_file(app), &file, &error);
    const uint64_t hash = hash_string(hash_string(trials_data_hash(app), app_file(app)),
                                      is_read ? file.stated.label.text : error.message);
    kernel_file_free(&file);
    return hash_at(hash_at(hash, hash_of_problem(app)), app->options.request.level);
}

static void close_save(Saves *saves, const char *status, const char *remark) {
    Save *const save = last_save(saves);
    save->seconds = saves->is_open ? clock_seconds() - saves->seen_at : save->seconds;
    saves->is_open = false;
    save->status = short_printf("%s", status);
    FORMAT(save->remark, "%s", remark);
}

static const char *first_mistake(const Table *checks, const char *otherwise) {
    Causes causes = causes_of(checks);
    const char *const mistake =
        causes.causes.count > 0 ? table_get(checks, causes_example(&causes, 0), COLUMN_MISTAKE) : "";
    causes_free(&causes);
    return *mistake != '\0' ? mistake : otherwise;
}

static void stop(Saves *saves) {
    if (saves->is_open) {
        close_save(saves, last_save(saves)->status.text, first_mistake(&saves->checks.table, "cut short"));
    }
    sweep_stop(&saves->checks, STOP_INTERRUPTED);
    sweep_stop(&saves->times, STOP_INTERRUPTED);
    sweep_free(&saves->with_tree);
}

static void start(Sweep *sweep, const SweepOps *ops, const Request *request, const App *app) {
    if (!sweep_start(sweep, ops, request, &app->device, &sweep->error)) {
        sweep->state = SWEEP_FAILED;
    }
}

/* The file's own flags may have changed, so the screen's are read again. */
static void begin_trial(App *app, View *view) {
    Saves *const saves = saves_of(view);
    Save save = {.us = NAN, .percent = NAN};
    const time_t now = time(NULL);
    struct tm local;
    stop(saves);
    sweep_free(&saves->checks);
    sweep_free(&saves->times);
    const bool is_read = settings_set(app, "--source", app_file(app), &saves->refusal);
    saves->refusal.kind = is_read ? ERROR_NONE : saves->refusal.kind;
    saves->tried = saves->seen = hash_of_conditions(app);
    save.problem = app_problem(app);
    (void)strftime(save.clock.text, sizeof save.clock.text, "%H:%M:%S", localtime_r(&now, &local));
    LIST_PUSH(&saves->log, save);
    saves->is_open = true;
    if (is_read) {
        Request request = saves_checking_request(app);
        request.shrinks = true;
        start(&saves->checks, &VERIFY_SWEEP, &request, app);
    } else {
        close_save(saves, "ERROR", saves->refusal.message);
    }
}

static void take_times(Saves *saves) {
    const Table *const rows = &saves->times.table;
    Save *const save = last_save(saves);
    if (saves->times.state == SWEEP_FAILED || rows->rows == 0) {
        close_save(saves, "PASS", saves->times.error.message);
        return;
    }
    const size_t row = rows->rows - 1; /* the file comes after the contestants that have names */
    const char *const check = table_get(rows, row, COLUMN_CMP_CHECK);
    save->us = table_real(rows, row, COLUMN_CMP_US);
    save->percent = table_real(rows, row, COLUMN_DIFF_PCT);
    save->problem.n = (uint64_t)table_real(rows, row, COLUMN_N);
    const bool is_bad = status_is_bad((Status)row_word(rows, row, COLUMN_CMP_CHECK, &STATUS_NAMES, STATUS_FAIL));
    close_save(saves, is_bad ? check : "PASS", table_get(rows, row, COLUMN_DETAIL));
    if (saves->all_times.width == 0) {
        saves->all_times = table_new(rows->kind);
    }
    table_append(&saves->all_times, rows);
}

/* A failure is shown at once, and its remark grows as it is shrunk. Only a kernel that passed is timed. */
static void take_checks(App *app, Saves *saves) {
    const Sweep *const checks = &saves->checks;
    const Status worst = rows_worst_status(&checks->table, 0, checks->table.rows);
    const char *const status = names_at(&STATUS_NAMES, worst);
    if (status_is_bad(worst)) {
        last_save(saves)->status = short_printf("%s", status);
    }
    if (checks->state == SWEEP_RUNNING) {
        return;
    }
    if (status_is_bad(worst)) {
        close_save(saves, status, first_mistake(&checks->table, ""));
    } else if (checks->state == SWEEP_FAILED || worst != STATUS_PASS) {
        close_save(saves, checks->state == SWEEP_FAILED ? "ERROR" : status, checks->error.message);
    } else {
        const Request request = saves_timing_request(app, saves->compiled == hash_of_problem(app));
        last_save(saves)->status = short_printf("%s", status);
        start(&saves->times, &COMPARE_SWEEP, &request, app);
    }
}

/* The times must be of the text that was checked. If it has changed, the next trial is about to begin. */
static bool has_times(const Saves *saves, const Sweep *times) {
    const Table *const rows = &times->table;
    return times->state != SWEEP_RUNNING &&
           (rows->rows == 0 || table_is(rows, rows->rows - 1, COLUMN_CMP_SOURCE_FILE,
                                        table_get(&saves->checks.table, 0, COLUMN_SOURCE_FILE)));
}

static void advance(App *app, Saves *saves) {
    sweep_pump(&saves->checks, 0);
    sweep_pump(&saves->times, 0);
    if (saves->times.state == SWEEP_IDLE) {
        take_checks(app, saves);
    } else if (has_times(saves, &saves->times)) {
        take_times(saves);
        if (isfinite(last_save(saves)->us) && saves->compiled != hash_of_problem(app)) {
            const Request request = saves_timing_request(app, true);
            start(&saves->with_tree, &COMPARE_SWEEP, &request, app);
        }
    }
}

static bool pump_with_tree(const App *app, Saves *saves) {
    const bool was_begun = saves->with_tree.state != SWEEP_IDLE;
    sweep_pump(&saves->with_tree, 0);
    if (was_begun && has_times(saves, &saves->with_tree) && saves->seen == saves->tried) {
        sweep_free(&saves->times);
        saves->times = saves->with_tree;
        saves->with_tree = (Sweep){0};
        saves->compiled = hash_of_problem(app);
        take_times(saves);
    }
    return was_begun;
}

static bool pump_search(App *app, View *view) {
    Sweep *const search = &tuning_of(view)->search;
    const bool was_running = search->state == SWEEP_RUNNING;
    sweep_pump(search, 0);
    if (was_running && search->state == SWEEP_FAILED) {
        app_fail(app, &search->error);
    } else if (was_running && search->state == SWEEP_DONE && table_is(&search->table, 0, COLUMN_STATUS, "NEW")) {
        app_say(app, STYLE_GOOD, "Add to the scanscope: line: %s", table_get(&search->table, 0, COLUMN_POLICY));
    }
    return was_running;
}

Pumped saves_pump(App *app, View *view) {
    Saves *const saves = saves_of(view);
    const double now = clock_seconds();
    if (tune_follow_file(app, view)) {
        return PUMP_CHANGED;
    }
    if (now >= saves->looked_at + LOOK_SECONDS) {
        const uint64_t seen = hash_of_conditions(app);
        saves->seen_at = seen != saves->seen ? now : saves->seen_at;
        saves->seen = seen;
        saves->looked_at = now;
    }
    const bool is_due = saves->seen != saves->tried;
    const bool begins =
        is_due && saves->looked_at >= saves->seen_at + SETTLE_SECONDS && app->has_device && !app_has_job(app);
    const bool was_open = saves->is_open;
    if (begins) {
        begin_trial(app, view);
    } else if (was_open) {
        advance(app, saves);
    }
    const bool awaits_tree = pump_with_tree(app, saves);
    return pump_search(app, view) || begins || was_open || awaits_tree ? PUMP_CHANGED
           : is_due                                                    ? PUMP_WAITING
                                                                       : PUMP_IDLE;
}

void saves_try_again(App *app, View *view) {
    (void)app;
    saves_of(view)->tried = 0;
    saves_of(view)->seen_at = clock_seconds();
}

void saves_search(App *app, View *view) {
    Sweep *const search = &tuning_of(view)->search;
    Request request = narrowed(app, app_subject_request(app));
    const Request timing = saves_timing_request(app, false);
    Error error;
    request.budget_seconds = 0; /* the screen's --budget is for comparing */
    request.axes.axis[FIELD_N] = timing.axes.axis[FIELD_N];
    (void)app_cancel_job(app);
    sweep_free(search);
    if (!request_check_engine(&request, &app->device, &error) ||
        !sweep_start(search, &TUNE_SWEEP, &request, &app->device, &error)) {
        sweep_free(search);
        app_fail(app, &error);
    }
}

/* Another job takes the GPU, or the user has had enough. A trial is not begun again unasked, since it may be a hang. */
bool saves_cancel(App *app, View *view) {
    const bool was_open = saves_of(view)->is_open;
    stop(saves_of(view));
    return trials_cancel(app, view) || was_open;
}

void saves_free(Saves *saves) {
    sweep_free(&saves->checks);
    sweep_free(&saves->times);
    sweep_free(&saves->with_tree);
    list_free(&saves->log);
    table_free(&saves->all_times);
    *saves = (Saves){0};
}

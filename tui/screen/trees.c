/* Chooses CCCL trees. They are asked in the background, and count once they have answered. */
#include "tui/screen/actions.h"
#include "util/clock.h"

#define USUAL_SECONDS 30.0

/* Keys lead from a lone value to the others, so those fields are left open. */
static Axes reachable_axes(const App *app) {
    Axes axes = app_request(app).axes;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const bool is_pinned = id == FIELD_OP && app->problem.op == OP_FILE;
        axes.axis[id].count = FIELDS[id].picker.key != 0 && !is_pinned ? 0 : axes.axis[id].count;
    }
    if (type_is_tuple(app->problem.type) && !axis_has(&axes.axis[FIELD_TYPE], app->problem.type)) {
        axes_set(&axes, FIELD_TYPE, app->problem.type);
    }
    return axes;
}

static void start(App *app, Side side, Path folder, const Axes *axes) {
    ChosenTree *const tree = &app->asked[side];
    source_job_free(&tree->job);
    tree->folder = folder;
    source_job_open(&tree->job, &(Subject){engine_of_flag("--cccl"), tree->folder.text}, app->options.request.kernels,
                    axes);
}

/* A running job may hold the old tree's answers, so it is stopped first. */
static void replace(App *app, Side side) {
    if (app->trees[side].job.state == SOURCE_DONE && app_has_job(app)) {
        (void)app_cancel_job(app);
    }
    source_job_free(&app->trees[side].job);
    app->trees[side] = app->asked[side];
    app->asked[side].job = (SourceJob){0};
    app_show(app, app->shown);
}

static void clear(App *app, Side side) {
    source_job_free(&app->asked[side].job);
    replace(app, side);
}

void trees_follow(App *app, const Request *request, bool with_second) {
    const Axes axes = request == &app->options.request ? reachable_axes(app) : request->axes;
    const bool wanted[SIDE_COUNT] = {with_second, subject_engine(&request->subject)->source != NULL ||
                                                      request_compares_sources(request)};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        Path folder;
        const Subject subject = request_side(request, side);
        FORMAT(folder.text, "%s", subject_source(&subject));
        if (wanted[side]) {
            start(app, side, folder, &axes);
        } else if (app->trees[side].job.state + app->asked[side].job.state != SOURCE_IDLE) {
            clear(app, side);
        }
    }
}

void trees_choose(App *app, Side side, const char *typed) {
    const Axes axes = reachable_axes(app);
    const Path folder = strcmp(typed, TREES_TOOLKIT) == 0 ? (Path){""} : path_as_typed(typed);
    Error error;
    if (*folder.text != '\0' && !ENGINES[engine_of_flag("--cccl")]->source->check(folder.text, &error)) {
        app_fail(app, &error);
        return;
    }
    if (*typed != '\0') {
        start(app, side, folder, &axes);
        return;
    }
    for (Side cleared = 0; cleared <= side; ++cleared) { /* the second tree goes with the first */
        clear(app, cleared);
    }
}

static void take_folder(App *app, View *view, const char *typed) {
    (void)view;
    trees_choose(app, (Side)app->prompt.tag, typed);
}

const char *trees_last_choice(const App *app, Side side) {
    const ChosenTree *const tree = &app->trees[side];
    return *tree->folder.text != '\0' ? tree->folder.text : TREES_TOOLKIT;
}

void trees_ask_for_subject(App *app, View *view) {
    app_ask_path(app, view, "CCCL folder (empty for scanscope's kernels):", trees_last_choice(app, SIDE_CMP),
                 take_folder);
    app->prompt.tag = SIDE_CMP;
}

void trees_ask_for_second(App *app, View *view) {
    if (app_tree(app, SIDE_CMP) == NULL && !app_is_asking(app)) {
        app_say(app, STYLE_WARN, "Choose a first tree with T.");
    } else {
        app_ask_path(app, view, "Second CCCL folder (empty for none):", trees_last_choice(app, SIDE_REF), take_folder);
        app->prompt.tag = SIDE_REF;
    }
}

/* A tree is asked about conversions, tuples and operators' files only once they are chosen. */
static void ask_about_chosen(App *app) {
    const Problem problem = app_problem(app);
    if (app_is_asking(app) || app_has_job(app) || problem_same_kind(&problem, &app->asked_about)) {
        return;
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Opened *const tree = app_tree(app, side);
        if (tree != NULL && !ENGINES[tree->engine]->source->was_asked(tree, &problem)) {
            const Axes axes = reachable_axes(app);
            app->asked_about = problem;
            start(app, side, app->trees[side].folder, &axes);
        }
    }
}

Pumped trees_pump(App *app) {
    ask_about_chosen(app);
    const bool asking = app->asked[SIDE_REF].job.state != SOURCE_IDLE || app->asked[SIDE_CMP].job.state != SOURCE_IDLE;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        SourceJob *const job = &app->asked[side].job;
        source_job_pump(job, 0);
        if (job->state == SOURCE_FAILED) {
            app_fail(app, &job->error);
            source_job_free(job);
        } else if (job->state == SOURCE_DONE) {
            replace(app, side);
        }
    }
    return asking ? PUMP_CHANGED : PUMP_IDLE;
}

/* nvcc tells nothing of its progress, so the bar only nears its end. */
bool trees_progress(const App *app, Progress *progress) {
    const double seconds = clock_seconds() - MAX(app->asked[SIDE_REF].job.started, app->asked[SIDE_CMP].job.started);
    *progress = (Progress){"Asking CCCL", seconds / (seconds + USUAL_SECONDS / 2),
                           short_printf("nvcc has run for %.0f s", seconds)};
    return app_is_asking(app);
}

bool trees_cancel(App *app) {
    const bool asking = app_is_asking(app);
    for (ChosenTree *tree = app->asked; tree < app->asked + SIDE_COUNT; ++tree) {
        if (tree->job.state == SOURCE_RUNNING) {
            source_job_free(&tree->job);
            app_say(app, STYLE_WARN, "Cancelled: that tree is not chosen.");
        }
    }
    return asking;
}

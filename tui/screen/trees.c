#include "tui/screen/trees.h"

#include "tui/screen/files.h"
#include "tui/screen/work.h"
#include "util/clock.h"

#define TOOLKIT "toolkit"
#define USUAL_SECONDS 30.0

static void start(App *app, Side side, const char *folder) {
    ChosenTree *const tree = &app->asked[side];
    errand_free(&tree->errand);
    FORMAT(tree->folder.text, "%s", folder);
    Axes reachable = app->options->request.axes; /* keys lead from a lone value to the others */
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const bool is_pinned = id == FIELD_OP && axes_given(&reachable, FIELD_OP_FILE);
        reachable.axis[id].count = FIELDS[id].picker.key != 0 && !is_pinned ? 0 : reachable.axis[id].count;
    }
    errand_ask(&tree->errand, tree->folder.text, app->options->request.kernels, &reachable);
}

void trees_open(App *app) {
    const Request *const request = &app->options->request;
    if (request->engine == ENGINE_CUB) {
        start(app, SIDE_CMP, request_tree_folder(request, SIDE_CMP));
    }
    if (request->sides[SIDE_REF].cccl != NULL) {
        start(app, SIDE_REF, request->sides[SIDE_REF].cccl);
    }
}

/* A running job may hold the old tree's answers, so it is stopped first. */
static void replace(App *app, Side side) {
    if (app->trees[side].errand.state == ERRAND_DONE && work_has_job(app)) {
        (void)work_cancel(app);
    }
    errand_free(&app->trees[side].errand);
    app->trees[side] = app->asked[side];
    app->asked[side].errand = (Errand){0};
    app_show(app, app->shown);
}

static void choose(App *app, Side side, const char *typed) {
    const Path folder = strcmp(typed, TOOLKIT) == 0 ? (Path){""} : files_path_of(typed);
    Cccl cccl;
    Error error;
    if (*folder.text != '\0' && !cccl_locate(&cccl, folder.text, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
        return;
    }
    if (*typed != '\0') {
        start(app, side, folder.text);
        return;
    }
    for (Side cleared = 0; cleared <= side; ++cleared) { /* the second tree goes with the first */
        errand_free(&app->asked[cleared].errand);
        replace(app, cleared);
    }
}

static void choose_subject(App *app, View *view, const char *typed) {
    (void)view;
    choose(app, SIDE_CMP, typed);
}

static void choose_second(App *app, View *view, const char *typed) {
    (void)view;
    choose(app, SIDE_REF, typed);
}

static const char *suggestion(const ChosenTree *tree) {
    return *tree->folder.text != '\0' ? tree->folder.text : TOOLKIT;
}

void trees_ask_for_subject(App *app, View *view) {
    app_ask(app, view, "CCCL folder (empty for scanscope's kernels):", suggestion(&app->trees[SIDE_CMP]),
            choose_subject);
}

void trees_ask_for_second(App *app, View *view) {
    if (app_tree(app, SIDE_CMP) == NULL && !app_is_asking(app)) {
        app_say(app, STYLE_WARN, "Choose a first tree with T.");
    } else {
        app_ask(app, view, "Second CCCL folder (empty for none):", suggestion(&app->trees[SIDE_REF]), choose_second);
    }
}

Pumped trees_pump(App *app) {
    const bool asking =
        app->asked[SIDE_REF].errand.state != ERRAND_IDLE || app->asked[SIDE_CMP].errand.state != ERRAND_IDLE;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        Errand *const errand = &app->asked[side].errand;
        errand_pump(errand, 0);
        if (errand->state == ERRAND_FAILED) {
            app_say(app, STYLE_BAD, "%s", errand->error.message);
            errand_free(errand);
        } else if (errand->state == ERRAND_DONE) {
            replace(app, side);
        }
    }
    return asking ? PUMP_CHANGED : PUMP_IDLE;
}

/* nvcc tells nothing of its progress, so the bar only nears its end. */
bool trees_progress(const App *app, Progress *progress) {
    const double seconds =
        clock_seconds() - MAX(app->asked[SIDE_REF].errand.started, app->asked[SIDE_CMP].errand.started);
    *progress = (Progress){"Asking CCCL", seconds / (seconds + USUAL_SECONDS / 2),
                           short_printf("nvcc has run for %.0f s", seconds)};
    return app_is_asking(app);
}

bool trees_cancel(App *app) {
    const bool asking = app_is_asking(app);
    for (ChosenTree *tree = app->asked; tree < app->asked + SIDE_COUNT; ++tree) {
        if (tree->errand.state == ERRAND_RUNNING) {
            errand_free(&tree->errand);
            app_say(app, STYLE_WARN, "Cancelled: that tree is not chosen.");
        }
    }
    return asking;
}

void trees_close(App *app) {
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        errand_free(&app->trees[side].errand);
        errand_free(&app->asked[side].errand);
    }
}

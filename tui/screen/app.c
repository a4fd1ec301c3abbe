#include "tui/screen/app.h"

#include <stdarg.h>
#include <stdio.h>

const ViewOps *const VIEWS[VIEW_COUNT] = {&POLICIES_VIEW, &VERIFY_VIEW, &COMPARE_VIEW, &TUNE_VIEW, &DEVICE_VIEW};

static const char *const profiles[] = {NULL, "cub", "generic"};

void app_say(App *app, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(app->message, sizeof app->message, format, arguments);
    va_end(arguments);
    app->message_style = style;
}

void app_ask(App *app, const char *question, const char *suggestion, Answered *answered) {
    app->prompt = (Prompt){.answered = answered, .untouched = true};
    FORMAT(app->prompt.question, "%s", question);
    FORMAT(app->prompt.text, "%s", suggestion);
    app->prompt.caret = strlen(app->prompt.text);
}

void app_confirm(App *app, const char *question, Answered *confirmed) {
    app_ask(app, question, "", confirmed);
    app->prompt.yes_or_no = true;
}

Text *app_page(App *app, const char *title) {
    text_free(&app->page);
    FORMAT(app->page_title.text, "%s", title);
    app->page_top = 0;
    return &app->page;
}

void app_show(App *app, ViewId view) {
    app->view = view;
    if (VIEWS[view]->enter != NULL) {
        VIEWS[view]->enter(app);
    }
}

Problem app_problem(const App *app) {
    const Axes *const axes = &app->options->request.axes;
    Problem problem = app->problem;
    problem.inclusive = axes->inclusive;
    problem.deterministic = axes->deterministic;
    return problem_normalise(problem);
}

SmLimits app_limits(const App *app, uint32_t sm) {
    return request_limits(sm, app->has_device ? &app->device : NULL);
}

Selection app_selection(const App *app, Force force) {
    const Problem problem = app_problem(app);
    const SmLimits limits = app_limits(app, app->sm);
    return select_policy(&app->layers, &problem, &limits, force);
}

const char *app_profile_name(const App *app) {
    const LayerNames names = app_request(app).profiles;
    return names.count > 0 ? names.names[0] : "all layers";
}

bool app_load_layers(App *app, Error *error) {
    const LayerNames names = app_request(app).profiles;
    Layers layers;
    if (!layers_load(&layers, &names, error)) {
        return false;
    }
    layers_free(&app->layers);
    app->layers = layers;
    return true;
}

void app_next_profile(App *app) {
    const uint32_t before = app->profile;
    Error error;
    app->profile = (app->profile + 1) % COUNT_OF(profiles);
    if (!app_load_layers(app, &error)) {
        app->profile = before;
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

Request app_request(const App *app) {
    Request request = app->options->request;
    request.quiet = true;
    request.level = app->level;
    request.device = app->device.choice;
    if (app->profile != 0) {
        request.profiles = (LayerNames){1, {profiles[app->profile]}};
    }
    axes_set(&request.axes, AXIS_PRIMITIVE, app->problem.primitive);
    axes_set(&request.axes, AXIS_SM, app->sm);
    /* An axis at its default is left open, so that a job covers what the headless command would. */
    const uint64_t chosen[][3] = {{AXIS_KEY_TYPE, app->problem.key_type, TYPE_I32},
                                  {AXIS_LENGTH_TYPE, app->problem.length_type, TYPE_I32},
                                  {AXIS_OP, app->problem.op, OP_SUM}};
    for (size_t i = 0; i < COUNT_OF(chosen); ++i) {
        if (chosen[i][1] != chosen[i][2] || request.axes.axis[chosen[i][0]].count == 1) {
            axes_set(&request.axes, (AxisId)chosen[i][0], chosen[i][1]);
        }
    }
    return request;
}

Axis app_axis(const App *app, AxisId id) {
    Axes axes = app->options->request.axes;
    if (id == AXIS_SM && axes.axis[id].count == 1) {
        axes.axis[id].count = 0;
    }
    axes_default(&axes, id, id == AXIS_N ? "2^16:2^28:4" : "all");
    Axis axis = axes.axis[id];
    const uint64_t chosen[AXIS_COUNT] = {
        [AXIS_TYPE] = app->problem.type, [AXIS_N] = app->problem.n, [AXIS_SM] = app->sm};
    if ((id == AXIS_TYPE || id == AXIS_N || id == AXIS_SM) && axis.count < AXIS_MOST_VALUES &&
        !axis_has(&axis, chosen[id])) {
        uint32_t place = axis.count++;
        for (; place > 0 && axis.values[place - 1] > chosen[id]; --place) {
            axis.values[place] = axis.values[place - 1];
        }
        axis.values[place] = chosen[id];
    }
    return axis;
}

bool cursor_move(Cursor *cursor, Action action, int32_t count) {
    const int32_t page = MAX(cursor->area.height - 1, 1);
    const int32_t steps[] = {[ACTION_UP] = -1,          [ACTION_DOWN] = 1,      [ACTION_PAGE_UP] = -page,
                             [ACTION_PAGE_DOWN] = page, [ACTION_HOME] = -count, [ACTION_END] = count};
    const int32_t step = action < COUNT_OF(steps) ? steps[action] : 0;
    cursor->row = MAX(MIN(cursor->row + step, count - 1), 0);
    return step != 0;
}

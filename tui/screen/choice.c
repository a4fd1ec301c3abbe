#include "tui/screen/choice.h"

static uint64_t chosen_in(const App *app, FieldId id) {
    return id == FIELD_SM ? app->sm : field_get(&app->problem, id);
}

/* With `widens_single`, a flag that has one value offers the field's defaults too. */
static Axis offered(const App *app, FieldId id, bool widens_single) {
    Axes axes = app->options.request.axes;
    if (widens_single && axes.axis[id].count == 1 && !(id == FIELD_OP && axes_given(&axes, FIELD_OP_FILE))) {
        axes.axis[id].count = 0;
    }
    axes_sweep(&axes, id);
    Axis axis = axes.axis[id];
    const uint64_t chosen = chosen_in(app, id);
    if (axis.count < AXIS_MOST_VALUES && !axis_has(&axis, chosen)) {
        uint32_t place = axis.count++;
        for (; place > 0 && axis.values[place - 1] > chosen; --place) {
            axis.values[place] = axis.values[place - 1];
        }
        axis.values[place] = chosen;
    }
    return axis;
}

Axis choice_axis(const App *app, FieldId id) {
    return offered(app, id, id == FIELD_SM);
}

/* Whether the chosen problem has a meaning with this value, as a tuple has none for rle. */
static bool suits(const App *app, FieldId id, uint64_t value) {
    Problem problem = app->problem;
    if (id != FIELD_SM) {
        field_set(&problem, id, value);
    }
    problem = problem_normalise(problem);
    return problem_check(&problem, &(Error){0});
}

/* Resets fields other than `kept` to their defaults until the problem is valid. Each set of them is tried in turn, and
 * those that have the type come last. */
static bool mend(Problem *problem, FieldId kept, Error *error) {
    static const FieldId yielding[] = {FIELD_OUT_TYPE, FIELD_OP, FIELD_WHERE, FIELD_TYPE};
    Error later;
    for (uint32_t set = 0; set < 1U << COUNT_OF(yielding); ++set) {
        Problem mended = *problem;
        for (size_t i = 0; i < COUNT_OF(yielding); ++i) {
            if ((set >> i & 1) != 0 && yielding[i] != kept) {
                field_set(&mended, yielding[i], FIELDS[yielding[i]].usual);
            }
        }
        const Problem plain = problem_normalise(mended);
        if (problem_check(&plain, set == 0 ? error : &later)) {
            *problem = mended;
            return true;
        }
    }
    return false;
}

void choice_mend(App *app, FieldId kept) {
    Error error;
    if (!mend(&app->problem, kept, &error)) {
        app_say(app, STYLE_WARN, "%s", error.message);
        (void)mend(&app->problem, FIELD_COUNT, &error);
    }
}

bool choice_set(App *app, FieldId id, uint64_t value, Error *error) {
    Problem problem = app->problem;
    if (id == FIELD_SM) {
        app->sm = (uint32_t)value;
        app->sm_chosen = true;
    } else {
        field_set(&problem, id, value);
    }
    if (!mend(&problem, id, error)) {
        return false;
    }
    app->problem = problem;
    app_show(app, app->shown);
    return true;
}

void choice_step(App *app, FieldId id, bool backwards) {
    const Axis axis = offered(app, id, true);
    uint32_t place = 0;
    while (place + 1 < axis.count && axis.values[place] != chosen_in(app, id)) {
        ++place;
    }
    uint32_t tries = 0;
    do {
        place = (place + (backwards ? axis.count - 1 : 1)) % MAX(axis.count, 1);
    } while (++tries < axis.count && !suits(app, id, axis.values[place]));
    const uint64_t value = axis.values[place];
    if (value != 0 && app->options.request.axes.items[id] != NULL) { /* it was read when the screen opened */
        (void)field_set_item(&app->problem, id, app->options.request.axes.items[id], &(Error){0});
    }
    Error error;
    if (!choice_set(app, id, value, &error)) {
        app_say(app, STYLE_WARN, "%s", error.message);
    }
}

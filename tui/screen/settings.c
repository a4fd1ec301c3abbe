/* The screen's flags and the chosen problem. They start as its command line gives them, and keys, pickers and the :
 * line change them. */
#include "tui/screen/actions.h"

enum { FIRST_SIZE = 1 << 24 };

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

Axis settings_values(const App *app, FieldId id) {
    return offered(app, id, id == FIELD_SM);
}

/* Says whether the chosen problem has a meaning with this value, as a tuple has none for rle. */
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

bool settings_choose(App *app, FieldId id, uint64_t value, Error *error) {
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

void settings_step(App *app, FieldId id, bool backwards) {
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
    if (!settings_choose(app, id, value, &error)) {
        app_say(app, STYLE_WARN, "%s", error.message);
    }
}

/* An initial value stays a text among the flags, since each type reads it anew. */
static void choose_as_flagged(App *app, FieldId id) {
    const Axes *const axes = &app->options.request.axes;
    const uint64_t unflagged = id == FIELD_N ? FIRST_SIZE : id == FIELD_SM ? app->sm : FIELDS[id].usual;
    const uint64_t value = axes_given(axes, id) ? axes->axis[id].values[0] : unflagged;
    if (id == FIELD_SM) {
        app->sm = (uint32_t)value;
        app->sm_chosen |= axes_given(axes, id);
    } else if (field_in_problem(id) && FIELDS[id].kind != FIELD_ITEM) {
        field_set(&app->problem, id, value);
    }
    if (FIELDS[id].kind == FIELD_TEXT && axes->items[id] != NULL) { /* it was read with its flag */
        (void)field_set_item(&app->problem, id, axes->items[id], &(Error){0});
    }
}

bool settings_open(App *app, Error *error) {
    app->sm = SM_DEFAULT;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        choose_as_flagged(app, id);
    }
    app->lookup.kernels = app->options.request.kernels;
    return app_load_layers(app, error);
}

static bool has_flag(const GivenFlag *flags, uint32_t count, const char *name) {
    bool found = false;
    for (uint32_t i = 0; i < count; ++i) {
        found |= strcmp(flags[i].name, name) == 0;
    }
    return found;
}

/* The flags that a change touches: those that it adds, and those that it drops. */
typedef struct {
    const GivenFlag *added;
    uint32_t count;
    const char *dropped; /* NULL for all, "" for none */
} Change;

static bool touches(const Change *change, const char *name) {
    static const char *const rivals[][2] = {
        {"--op", "--op-file"},  {"--op-file", "--op"},      {"--op", "--tolerance"},    {"--engine", "--cccl"},
        {"--cccl", "--engine"}, {"--engine", "--ref-cccl"}, {"--ref-cccl", "--engine"}, {"--engine", "--source"}};
    bool touched =
        change->dropped == NULL || strcmp(change->dropped, name) == 0 || has_flag(change->added, change->count, name);
    for (size_t i = 0; i < COUNT_OF(rivals); ++i) {
        touched |= strcmp(rivals[i][1], name) == 0 && has_flag(change->added, change->count, rivals[i][0]);
    }
    return touched || (strcmp(name, "--tolerance") == 0 && strcmp(change->dropped, "--op-file") == 0);
}

/* An operator's file needs a type, and gets the chosen one. */
static bool parse_changed(App *app, const Change *change, Options *next, Error *error) {
    GivenFlag flags[2 * OPTIONS_MOST_FLAGS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < app->options.given_count; ++i) {
        flags[count] = app->options.given[i];
        count += !touches(change, flags[count].name);
    }
    for (uint32_t i = 0; i < change->count; ++i) {
        flags[count++] = change->added[i];
    }
    if (has_flag(flags, count, "--op-file") && !has_flag(flags, count, "--type")) {
        flags[count++] = (GivenFlag){"--type", type_info(app->problem.type)->name};
    }
    return options_of_flags(next, flags, count, error);
}

static bool is_flagged_alike(const Axes *a, const Axes *b, FieldId id) {
    return a->items[id] == b->items[id] && a->axis[id].count == b->axis[id].count &&
           memcmp(a->axis[id].values, b->axis[id].values, a->axis[id].count * sizeof *a->axis[id].values) == 0;
}

/* A file's own flags count as touched where they differ from those `before`. */
static void follow(App *app, const Change *change, const Axes *before) {
    const Request *const request = &app->options.request;
    FieldId last = FIELD_COUNT;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const bool stays =
            !axes_given(&request->axes, id) && (id == FIELD_PRIMITIVE || id == FIELD_TYPE || id == FIELD_N);
        const bool by_file = touches(change, "--source") && !is_flagged_alike(before, &request->axes, id);
        if ((touches(change, FIELDS[id].flag) || by_file) && !stays) {
            choose_as_flagged(app, id);
            last = id;
        }
    }
    Error error;
    if (!mend(&app->problem, last, &error)) {
        app_say(app, STYLE_WARN, "%s", error.message);
        (void)mend(&app->problem, FIELD_COUNT, &error);
    }
    if (touches(change, "--kernels")) {
        lookup_finish(&app->lookup);
        app->lookup = (Lookup){request->kernels};
    }
    if (touches(change, "--engine") || touches(change, "--cccl") || touches(change, "--ref-cccl")) {
        trees_follow(app, request, request->sides[SIDE_REF].subject.source != NULL);
    }
    if (has_flag(change->added, change->count, "--device") && !app_is_probing(app)) {
        app_use_device(app, request->device);
    }
    app_show(app, app->shown);
}

/* An initial value must suit the type that will be chosen. */
static bool check_init(const App *app, const Change *change, const Axes *axes, Error *error) {
    static const FieldId types[] = {FIELD_TYPE, FIELD_OUT_TYPE};
    Problem problem = app->problem;
    for (size_t i = 0; i < COUNT_OF(types); ++i) {
        if (has_flag(change->added, change->count, FIELDS[types[i]].flag)) {
            field_set(&problem, types[i], axes->axis[types[i]].values[0]);
        }
    }
    problem = problem_normalise(problem);
    return !has_flag(change->added, change->count, FIELDS[FIELD_INIT].flag) ||
           field_set_item(&problem, FIELD_INIT, axes->items[FIELD_INIT], error);
}

static bool apply(App *app, const Change *change, Error *error) {
    Options next;
    Layers layers = {0};
    const bool reloads = touches(change, "--profile");
    if (!parse_changed(app, change, &next, error) || !check_init(app, change, &next.request.axes, error) ||
        (reloads && !layers_load(&layers, &next.request.subject.profiles, error))) {
        return false;
    }
    if (reloads) {
        layers_free(&app->layers);
        app->layers = layers;
        app->profile = 0;
        ++app->generation;
    }
    const Axes before = app->options.request.axes;
    app->options = next;
    follow(app, change, &before);
    return true;
}

bool settings_add(App *app, const GivenFlag *flags, uint32_t count, Error *error) {
    return apply(app, &(Change){flags, count, ""}, error);
}

bool settings_set(App *app, const char *flag, const char *value, Error *error) {
    return settings_add(app, &(GivenFlag){flag, value != NULL ? app_keep_text(app, value) : NULL}, 1, error);
}

bool settings_drop(App *app, const char *flag, Error *error) {
    return apply(app, &(Change){NULL, 0, flag}, error);
}

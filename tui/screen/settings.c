#include "tui/screen/settings.h"

#include "tui/cli/arguments.h"
#include "tui/screen/choice.h"
#include "tui/screen/trees.h"
#include "tui/screen/work.h"

#include <stdlib.h>

enum { FIRST_SIZE = 1 << 24 };

const char *settings_keep(App *app, const char *text) {
    char *copy = strdup(text);
    if (copy != NULL && !LIST_ADD(&app->kept_texts, copy, &(Error){0})) {
        free(copy);
        copy = NULL;
    }
    return copy;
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
        {"--op", "--op-file"},  {"--op-file", "--op"},      {"--op", "--tolerance"},   {"--engine", "--cccl"},
        {"--cccl", "--engine"}, {"--engine", "--ref-cccl"}, {"--ref-cccl", "--engine"}};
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

static void follow(App *app, const Change *change) {
    const Request *const request = &app->options.request;
    FieldId last = FIELD_COUNT;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const bool stays =
            !axes_given(&request->axes, id) && (id == FIELD_PRIMITIVE || id == FIELD_TYPE || id == FIELD_N);
        if (touches(change, FIELDS[id].flag) && !stays) {
            choose_as_flagged(app, id);
            last = id;
        }
    }
    choice_mend(app, last);
    if (touches(change, "--kernels")) {
        lookup_finish(&app->lookup);
        app->lookup = (Lookup){request->kernels};
    }
    if (touches(change, "--engine") || touches(change, "--cccl") || touches(change, "--ref-cccl")) {
        trees_follow(app, request, request->sides[SIDE_REF].subject.source != NULL);
    }
    if (has_flag(change->added, change->count, "--device") && !app_is_probing(app)) {
        work_use_device(app, request->device);
    }
    app_show(app, app->shown);
}

/* It must suit the type that will be chosen. */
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
    Options *const next = malloc(sizeof *next);
    Layers layers = {0};
    const bool reloads = touches(change, "--profile");
    const bool ok = (next != NULL || FAIL_NO_MEMORY(error)) && parse_changed(app, change, next, error) &&
                    check_init(app, change, &next->request.axes, error) &&
                    (!reloads || layers_load(&layers, &next->request.subject.profiles, error));
    if (ok && reloads) {
        layers_free(&app->layers);
        app->layers = layers;
        app->profile = 0;
        ++app->generation;
    }
    if (ok) {
        app->options = *next;
        follow(app, change);
    }
    free(next);
    return ok;
}

bool settings_add(App *app, const GivenFlag *flags, uint32_t count, Error *error) {
    return apply(app, &(Change){flags, count, ""}, error);
}

bool settings_set(App *app, const char *flag, const char *value, Error *error) {
    const GivenFlag given = {flag, value != NULL ? settings_keep(app, value) : NULL};
    return (value == NULL || given.value != NULL || FAIL_NO_MEMORY(error)) && settings_add(app, &given, 1, error);
}

bool settings_drop(App *app, const char *flag, Error *error) {
    return apply(app, &(Change){NULL, 0, flag}, error);
}

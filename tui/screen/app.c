#include "tui/screen/app.h"

#include "engine/engines/kernel_file.h"
#include "tuning/problem/operator_file.h"
#include "tuning/profile/models.h"
#include "util/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <wordexp.h>

static const char *const profiles[] = {NULL, "cub", "generic"};

void app_say(App *app, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(app->message, sizeof app->message, format, arguments);
    va_end(arguments);
    app->message_style = style;
}

void app_fail(App *app, const Error *error) {
    app_say(app, STYLE_BAD, "%s", error->message);
}

void app_warn(App *app, const Text *lines) {
    if (lines->length > 0 && (app->message[0] == '\0' || app->message_style != STYLE_BAD)) {
        app_say(app, STYLE_WARN, "Note: %.*s", (int32_t)strcspn(lines->bytes, "\n"), lines->bytes);
    }
}

void app_ask(App *app, View *view, const char *question, const char *suggestion, Answered *answered) {
    prompt_open(&app->prompt, PROMPT_TEXT, view, question, suggestion, answered);
}

void app_ask_path(App *app, View *view, const char *question, const char *suggestion, Answered *answered) {
    app_ask(app, view, question, suggestion, answered);
    app->prompt.complete = complete_path;
}

static void take_yes(App *app, View *view, const char *answer) {
    (void)answer;
    app->confirmed(app, view);
}

void app_confirm(App *app, View *view, const char *question, Press *confirmed) {
    if (question == NULL) {
        confirmed(app, view);
        return;
    }
    app->confirmed = confirmed;
    prompt_open(&app->prompt, PROMPT_YES_OR_NO, view, question, "", take_yes);
}

Text *app_page(App *app, const char *title) {
    text_free(&app->page);
    FORMAT(app->page_title.text, "%s", title);
    app->page_top = 0;
    return &app->page;
}

const char *app_keep_text(App *app, const char *text) {
    char *const copy = memory_copy_text(text);
    LIST_PUSH(&app->kept_texts, copy);
    return copy;
}

void app_show(App *app, View *view) {
    app->shown = view;
    if (view->ops->enter != NULL) {
        view->ops->enter(app, view);
    }
}

bool app_has_unexported(const App *app) {
    bool any = false;
    for (uint32_t i = 0; i < app->view_count; ++i) {
        any |= app->views[i].unexported;
    }
    return any;
}

Problem app_problem(const App *app) {
    return problem_normalise(app->problem);
}

Problem app_problem_of(const App *app, Type type) {
    Problem problem = app->problem;
    problem.type = type;
    return problem_normalise(problem);
}

SmLimits app_limits(const App *app, uint32_t sm) {
    return limits_to_select_by(sm, app->has_device ? &app->device : NULL);
}

Selection app_select(const App *app, const Problem *problem, uint32_t sm) {
    const SmLimits limits = app_limits(app, sm);
    return select_policy(&app->layers, problem, &limits, FORCE_NOTHING);
}

const char *app_profile_name(const App *app) {
    const LayerNames names = app_request(app).subject.profiles;
    return names.count > 0 ? names.names[0] : "all layers";
}

bool app_load_layers(App *app, Error *error) {
    const LayerNames names = app_request(app).subject.profiles;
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
    ++app->generation;
    app->profile = (app->profile + 1) % COUNT_OF(profiles);
    if (!app_load_layers(app, &error)) {
        app->profile = before;
        app_fail(app, &error);
    }
}

void app_reread_operator(App *app) {
    const OperatorFile *file = operator_file_find(app->problem.op_file.text);
    Error error;
    if (file == NULL || file_is_stream(file->source.path.text)) {
        return;
    }
    if (!operator_file_read(file->source.path.text, file->source.tolerance, &file, &error)) {
        app_say(app, STYLE_WARN, "%s; its earlier text stays in use", error.message);
    } else if (strcmp(file->label.text, app->problem.op_file.text) != 0) {
        app->problem.op_file = file->label;
        ++app->generation;
    }
}

Request app_request(const App *app) {
    Request request = app->options.request;
    request.quiet = true;
    request.subject.engine = ENGINE_DEFAULT;
    request.sides[SIDE_REF].subject.engine = ENGINE_DEFAULT;
    request.sides[SIDE_REF].subject.source = NULL;
    request.sides[SIDE_CMP].file_count = 0;
    request.device = app->device.choice;
    if (app->profile != 0) {
        request.subject.profiles = (LayerNames){1, {profiles[app->profile]}};
    }
    if (app->problem.has_op_file) {
        request.axes.items[FIELD_OP_FILE] = app->problem.op_file.text;
    }
    if (app->problem.has_where) {
        request.axes.items[FIELD_WHERE] = app->problem.where.text;
    }
    if (app->problem.has_where_second) {
        request.axes.items[FIELD_WHERE_SECOND] = app->problem.where_second.text;
    }
    axes_set(&request.axes, FIELD_PRIMITIVE, app->problem.primitive);
    axes_set(&request.axes, FIELD_SM, app->sm);
    /* An axis at its default is left open, so that a job covers what the headless command would. */
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND && id != FIELD_TYPE &&
            (field_get(&app->problem, id) != FIELDS[id].usual || request.axes.axis[id].count == 1)) {
            axes_set(&request.axes, id, field_get(&app->problem, id));
        }
    }
    return request;
}

const Opened *app_tree(const App *app, Side side) {
    return app->trees[SIDE_CMP].job.opened != NULL ? app->trees[side].job.opened : NULL;
}

Subject app_subject(const App *app) {
    return subject_of(app_tree(app, SIDE_CMP));
}

bool app_is_asking(const App *app) {
    return app->asked[SIDE_REF].job.state == SOURCE_RUNNING || app->asked[SIDE_CMP].job.state == SOURCE_RUNNING;
}

Request app_subject_request(const App *app) {
    const Opened *const tree = app_tree(app, SIDE_CMP);
    Request request = app_request(app);
    if (app_file(app) != NULL) {
        request.subject = (Subject){engine_of_files(), app_file(app)};
        axes_set(&request.axes, FIELD_SM, app->device.limits.sm);
    } else if (tree != NULL) {
        request.subject = subject_of(tree);
        request.subject.source = *tree->source.text != '\0' ? tree->source.text : NULL;
    }
    return request;
}

Request app_file_request(const App *app, bool with_tree) {
    const Opened *const tree = app_tree(app, SIDE_CMP);
    Request request = app_request(app);
    SideRequest *const sides = request.sides;
    request.subject.source = tree == NULL                 ? request.subject.source
                             : *tree->source.text != '\0' ? tree->source.text
                                                          : NULL;
    sides[SIDE_CMP].file_count = 1;
    if (with_tree && sides[SIDE_CMP].contestants == NULL) {
        sides[SIDE_CMP].contestants = engine_contestant(engine_of_flag("--cccl"));
    }
    return request;
}

uint64_t app_density(const App *app) {
    const Problem problem = app_problem(app);
    const FieldId id = problem_density_field(&problem);
    const Axes *const axes = &app->options.request.axes;
    return id != FIELD_COUNT && axes_given(axes, id) ? axes->axis[id].values[0] : axes_middle_density(&problem);
}

static void quit(App *app, View *view) {
    (void)view;
    app->quit = true;
}

void app_ask_to_quit(App *app, View *view) {
    app_confirm(app, view, app_has_unexported(app) ? "There are results that were not exported. Quit anyway?" : NULL,
                quit);
}

bool app_split_words(App *app, const char *line, List *words, Error *error) {
    wordexp_t split;
    const int32_t result = wordexp(line, &split, WRDE_NOCMD);
    if (result != 0) {
        return FAIL(error, ERROR_INPUT, "%s",
                    result == WRDE_SYNTAX ? "a quote or a bracket is not closed"
                                          : "this is no shell: put quotes round a value with | & ; < > ( ) { } or `");
    }
    for (size_t i = 0; i < split.we_wordc; ++i) {
        const char *const word = app_keep_text(app, split.we_wordv[i]);
        LIST_PUSH(words, word);
    }
    wordfree(&split);
    return true;
}

void app_use_device(App *app, DeviceChoice choice) {
    DeviceInfo device = {0};
    Error error;
    if (!inventory_choose(&app->inventory, choice, false, &device, &error)) {
        app_fail(app, &error);
        if (app->has_device || device.name[0] == '\0') {
            app->device.choice = app->has_device ? app->device.choice : choice;
            return;
        }
    }
    app->device = device;
    app->has_device = true;
    app->sm = app->sm_chosen ? app->sm : MAX(device.limits.sm, SM_OLDEST);
    ++app->generation;
    app_show(app, app->shown);
    const ModelNotice notice = model_notice(&app->layers, &device.limits);
    if (notice.text[0] != '\0' && app->message[0] == '\0' && app->options.request.subject.profiles.count == 0 &&
        !engine_chooses_itself(app->options.request.subject.engine)) {
        app_say(app, STYLE_WARN, "Note: %s. In the Tune view, t tunes one problem; scanscope tune does all.",
                notice.text);
    }
}

bool app_job_progress(const App *app, Progress *progress) {
    bool found = false;
    for (const View *view = app->views; !found && view < app->views + app->view_count; ++view) {
        found = view->ops->progress != NULL && view->ops->progress(view, progress);
    }
    return found;
}

bool app_has_job(const App *app) {
    Progress progress;
    return app_job_progress(app, &progress);
}

bool app_cancel_job(App *app) {
    bool cancelled = false;
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        cancelled |= view->ops->cancel != NULL && view->ops->cancel(app, view);
    }
    return cancelled;
}

/* A file of the user's kernels brings default flags, which say what it can do. */
#include "engine/engines/kernel_file.h"
#include "engine/engines/tuner.h"
#include "tui/cli/options.h"
#include "util/memory.h"

/* Options only borrow their texts, and are copied freely. So a file's are kept until the process ends, each once. */
static const char *keep(const char *text) {
    static List kept;
    for (size_t i = 0; i < kept.count; ++i) {
        if (strcmp(*LIST_AT(&kept, const char *, i), text) == 0) {
            return *LIST_AT(&kept, const char *, i);
        }
    }
    const char *const copy = memory_copy_text(text);
    LIST_PUSH(&kept, copy);
    return copy;
}

/* What the files so far have in common. An operator's file is only a text here. */
typedef struct {
    Axes axes;
    Stated limits;
    const char *first; /* of the files; NULL before it */
} Defaults;

static bool read_axes(const KernelFile *file, Axes *axes, Error *error) {
    bool ok = true;
    for (const char *flag = NULL; ok && (flag = strings_next(&file->defaults, flag)) != NULL;) {
        FieldId id = 0;
        while (strcmp(FIELDS[id].flag, flag) != 0) {
            ++id;
        }
        flag = strings_next(&file->defaults, flag);
        if (id == FIELD_OP_FILE) {
            axes->items[id] = keep(flag);
        } else {
            ok = axes_add(axes, id, keep(flag), error) ||
                 FAIL_IN(error, "%s, on its scanscope: line: %s", path_name(file->path.text), FIELDS[id].flag);
        }
    }
    return ok;
}

static Axis effective_axis(const Axes *axes, FieldId id) {
    return axes_given(axes, id) ? axes->axis[id] : (Axis){1, {FIELDS[id].usual}};
}

/* Leaves the values that both have, and returns whether there are any. */
static bool intersect(Axes *common, const Axes *own, FieldId id) {
    const Axis before = effective_axis(common, id);
    const Axis other = effective_axis(own, id);
    Axis both = {0};
    for (uint32_t i = 0; i < before.count; ++i) {
        both.values[both.count] = before.values[i];
        both.count += axis_has(&other, before.values[i]);
    }
    common->axis[id] = axes_given(common, id) ? both : common->axis[id];
    const char *const texts[] = {common->items[id] != NULL ? common->items[id] : "",
                                 own->items[id] != NULL ? own->items[id] : ""};
    return both.count > 0 &&
           (strcmp(texts[0], texts[1]) == 0 || (id == FIELD_OP_FILE && file_same(texts[0], texts[1])));
}

/* The two flags that give an operator replace each other. */
static bool is_given(const Request *request, FieldId id) {
    return id == FIELD_OP || id == FIELD_OP_FILE ? axes_given(&request->axes, FIELD_OP) || request->op_file != NULL
                                                 : axes_given(&request->axes, id);
}

static uint64_t common_multiple(uint64_t a, uint64_t b) {
    uint64_t multiple = a;
    while (multiple % b != 0) {
        multiple += a;
    }
    return multiple;
}

static bool add_defaults(const Request *request, const char *path, Defaults *defaults, Error *error) {
    Stated *const limits = &defaults->limits;
    KernelFile file;
    Axes own = {0};
    bool ok = kernel_file_read(path, &file, error) && read_axes(&file, &own, error);
    if (defaults->first == NULL) {
        *defaults = (Defaults){own, .first = path};
    }
    for (FieldId id = 0; ok && id < FIELD_COUNT; ++id) {
        ok = is_given(request, id) || intersect(&defaults->axes, &own, id) ||
             FAIL(error, ERROR_INPUT,
                  "the scanscope: lines of %s and %s differ in %s; give that flag, if both can take it",
                  defaults->first, path, FIELDS[id].flag);
    }
    if (file.stated.most_items != 0 && (limits->most_items == 0 || file.stated.most_items < limits->most_items)) {
        limits->most_items = file.stated.most_items;
    }
    limits->multiple = common_multiple(MAX(limits->multiple, 1), MAX(file.stated.multiple, 1));
    kernel_file_free(&file);
    return ok;
}

/* The sizes that a command times by default become the nearest that the files take. */
static void fit_sizes(Options *options, const Stated *limits) {
    const char *const usual[COMMAND_COUNT] = {[COMMAND_COMPARE] = FIELDS[FIELD_N].sweep,
                                              [COMMAND_WHY] = "2^28",
                                              [COMMAND_TUNE] = ENGINES[engine_of_files()]->tuner->usual_sizes};
    Axes axes = {0};
    Axis fitted = {0};
    bool differs = false;
    axes_default(&axes, FIELD_N, usual[options->command]);
    for (uint32_t i = 0; i < axes.axis[FIELD_N].count; ++i) {
        const uint64_t n = stated_size(limits, axes.axis[FIELD_N].values[i]);
        differs |= n != axes.axis[FIELD_N].values[i];
        fitted.values[fitted.count] = n;
        fitted.count += n > 0 && !axis_has(&fitted, n);
    }
    if (differs && !axes_given(&options->request.axes, FIELD_N) && !request_has_input(&options->request)) {
        options->request.axes.axis[FIELD_N] = fitted;
    }
}

/* With no word from either, it is one problem and not all: a scan of i32, or whatever the user's data is. */
static void take_defaults(Options *options, const Defaults *defaults) {
    Request *const request = &options->request;
    const Request given = *request;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (id == FIELD_OP_FILE && !is_given(&given, id)) {
            request->op_file = defaults->axes.items[id];
        } else if (!is_given(&given, id)) {
            request->axes.axis[id] = defaults->axes.axis[id];
            request->axes.items[id] = defaults->axes.items[id];
        }
    }
    if (!request_has_input(request)) {
        axes_default(&request->axes, FIELD_PRIMITIVE, "scan");
        axes_default(&request->axes, FIELD_TYPE, "i32");
    }
    fit_sizes(options, &defaults->limits);
}

static bool make_subject(Options *options, Error *error) {
    static const char *const rivals[] = {"--cccl", "--policy", "--profile", "--algorithm", "--sm", "--kernels"};
    Request *const request = &options->request;
    for (size_t i = 0; i < COUNT_OF(rivals) * options->given_count; ++i) {
        if (strcmp(options->given[i / COUNT_OF(rivals)].name, rivals[i % COUNT_OF(rivals)]) == 0) {
            return FAIL(error, ERROR_INPUT, "--source runs the file as it is, on this GPU, so %s does not go with it",
                        rivals[i % COUNT_OF(rivals)]);
        }
    }
    if (options->engine_given && options->engine != engine_of_files()) {
        return FAIL(error, ERROR_INPUT, "--engine %s does not go with --source", ENGINES[options->engine]->name);
    }
    if (options->format_given && options->format == FORMAT_CPP) {
        return FAIL(error, ERROR_INPUT, "--format cpp is for CUB; a file's pick is printed as -D flags");
    }
    request->subject = (Subject){engine_of_files(), request->sides[SIDE_CMP].files[0]};
    request->sides[SIDE_CMP] = (SideRequest){0};
    options->output = options->command == COMMAND_TUNE ? request->tuned_profile : options->output;
    request->tuned_profile = NULL;
    return true;
}

bool options_settle_files(Options *options, Error *error) {
    Request *const request = &options->request;
    const EngineId engine = engine_of_files();
    Defaults defaults = {0};
    if (request->subject.engine == engine || request->sides[SIDE_REF].subject.engine == engine ||
        request->sides[SIDE_CMP].subject.engine == engine) {
        return FAIL(error, ERROR_INPUT,
                    "a file has no policy or profile; its knobs are -D flags on its scanscope: line");
    }
    if (!request_compares_files(request)) {
        return options->engine != engine ||
               FAIL(error, ERROR_INPUT, "--engine %s needs --source FILE.cu%s", ENGINES[engine]->name,
                    options->command == COMMAND_POLICY ? ", and a file has no policy to show" : "");
    }
    for (const SideRequest *side = request->sides; side < request->sides + SIDE_COUNT; ++side) {
        for (uint32_t i = 0; i < side->file_count; ++i) {
            if (!add_defaults(request, side->files[i], &defaults, error)) {
                return false;
            }
        }
    }
    take_defaults(options, &defaults);
    if (options->command == COMMAND_VERIFY || options->command == COMMAND_RUN || options->command == COMMAND_TUNE) {
        return make_subject(options, error);
    }
    options->engine_given &= options->engine != engine;
    options->engine = options->engine_given ? options->engine : ENGINE_DEFAULT;
    return true;
}

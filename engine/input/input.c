#include "engine/input/input.h"

#include "engine/input/input_file.h"
#include "engine/input/offsets.h"
#include "util/printable.h"

static bool check_one_problem(const Request *request, Error *error) {
    if (request->input == NULL) {
        return FAIL(error, ERROR_INPUT, "give the data with --input FILE");
    }
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (field_in_problem(id) && FIELDS[id].role == FIELD_ROLE_KIND && request->axes.axis[id].count > 1) {
            return FAIL(error, ERROR_INPUT,
                        "--input is one problem: give one primitive, one of each type and one operator");
        }
    }
    return (!axes_given(&request->axes, FIELD_N) && !axes_given(&request->axes, FIELD_MAX_RUN) &&
            !axes_given(&request->axes, FIELD_KEEP)) ||
           FAIL(error, ERROR_INPUT, "--n, --max-run and --keep are for generated data, and do not go with --input");
}

/* A misnamed column would be ignored, and another primitive inferred. */
static bool check_no_near_miss(const InputFile *file, InputKind kind, Error *error) {
    const uint32_t width =
        file->has_header && !input_file_has(file, kind) ? sheet_width(&file->sheet, file->header) : 0;
    const char *const other = file->columns[input_other_kind(kind)];
    for (int32_t column = 0; (uint32_t)column < width; ++column) {
        const char *const name = sheet_cell(&file->sheet, file->header, column);
        if (input_file_resembles(file, kind, name) && (other == NULL || !sheet_same_name(name, other))) {
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: is the column '%.60s' meant to be %s? Choose it with --%s-column, or give --primitive "
                        "to leave it out",
                        file->path, sheet_line(&file->sheet, file->header), name, input_file_noun(file, kind),
                        input_file_noun(file, kind));
        }
    }
    return true;
}

/* The first primitive that reads just these arrays. */
static Primitive primitive_reading(bool keys, bool values) {
    Primitive primitive = 0;
    while (primitive + 1 < PRIMITIVE_COUNT &&
           ((primitive_keys(primitive) != NO_ARRAY) != keys || (primitive_values(primitive) != NO_ARRAY) != values)) {
        ++primitive;
    }
    return primitive;
}

static bool names_segments(const Request *request) {
    return request->offset_input != NULL || axes_given(&request->axes, FIELD_SEGMENTS);
}

/* A flag that the inferred primitive has no use for shows that the user meant another. */
static bool infer_primitive(const Request *request, InputFile *main, const InputFile *keys, Axes *axes, Error *error) {
    static const char *const reasons[2][2] = {{"", "has no key column"},
                                              {"has a key column and no value column", "has keys and values"}};
    static const char *const remedies[2][2] = {{"", ", --key-column or --keys"}, {" or --value-column", ""}};
    if (names_segments(request)) {
        axes_set(axes, FIELD_PRIMITIVE, PRIMITIVE_SEGMENTED_SCAN);
        const ShortText idle = request_idle_flags(request, &axes->axis[FIELD_PRIMITIVE]);
        return idle.text[0] == '\0' ||
               FAIL(error, ERROR_INPUT, "--offsets and --segments are for segmented_scan, which takes no %s",
                    idle.text);
    }
    if (keys->path == NULL &&
        (!check_no_near_miss(main, INPUT_KEYS, error) || !check_no_near_miss(main, INPUT_VALUES, error))) {
        return false;
    }
    const bool keyed = keys->path != NULL || input_file_has(main, INPUT_KEYS);
    const bool valued = keys->path != NULL || !keyed || input_file_has(main, INPUT_VALUES);
    const Primitive primitive = primitive_reading(keyed, valued);
    axes_set(axes, FIELD_PRIMITIVE, primitive);
    main->is_guessed = true;
    const ShortText idle = request_idle_flags(request, &axes->axis[FIELD_PRIMITIVE]);
    return idle.text[0] == '\0' ||
           FAIL(error, ERROR_INPUT,
                "%s %s, so the primitive was inferred to be %s, which takes no %s; give --primitive%s", main->path,
                reasons[keyed][valued], names_at(&PRIMITIVE_NAMES, primitive), idle.text, remedies[keyed][valued]);
}

/* Flags take the place of the keys, so the user may choose only the one that the primitive has. */
static bool check_keys_or_flags(const Request *request, bool flags, Error *error) {
    if (flags && (request->key_input != NULL || request->key_column != NULL)) {
        return FAIL(error, ERROR_INPUT, "%s has flags and no keys; use --flags or --flag-column",
                    names_at(&PRIMITIVE_NAMES, (uint32_t)request->axes.axis[FIELD_PRIMITIVE].values[0]));
    }
    return (request->flag_input == NULL && request->flag_column == NULL) ||
           (flags && !axes_given(&request->axes, FIELD_WHERE)) ||
           FAIL(error, ERROR_INPUT, "--flags and --flag-column need --primitive select or partition, and no --where");
}

static ArrayId array_of(const Problem *problem, InputKind kind) {
    return kind == INPUT_KEYS ? primitive_keys(problem->primitive) : primitive_values(problem->primitive);
}

static bool read_arrays(Input *input, Axes *axes, InputFile *main, InputFile *keys, bool is_cut, Error *error) {
    const Problem shape = {(Primitive)axes->axis[FIELD_PRIMITIVE].values[0],
                           .has_where = axes_given(axes, FIELD_WHERE) && main->has_flags};
    const char *const name = names_at(&PRIMITIVE_NAMES, shape.primitive);
    const char *const noun = input_file_noun(main, INPUT_KEYS);
    main->joins = problem_joins(&shape);
    main->matrix = primitive_has_segments(shape.primitive) && !is_cut ? &input->matrix : NULL;
    if (is_cut && !primitive_has_segments(shape.primitive)) {
        return FAIL(error, ERROR_INPUT, "--offsets and --segments are for segmented_scan, not %s", name);
    }
    const bool both =
        problem_has(&shape, array_of(&shape, INPUT_KEYS)) && problem_has(&shape, array_of(&shape, INPUT_VALUES));
    if (keys->path != NULL && !both) {
        return FAIL(error, ERROR_INPUT, "--keys is for keys beside values, and %s reads one array", name);
    }
    if (both && keys->path == NULL && main->is_array && !main->has_header) {
        return FAIL(error, ERROR_INPUT, "%s needs the %ss in --%ss FILE%s; %s holds only the values", name, noun, noun,
                    main->has_flags ? ", or --where" : "", main->path);
    }
    if (both && keys->path == NULL && !main->has_header) {
        return FAIL(error, ERROR_INPUT,
                    "%s needs columns named %s and value in %s, or --%s-column and --value-column, or the %ss in "
                    "--%ss FILE%s",
                    name, noun, main->path, noun, noun, noun, main->has_flags ? ", or --where" : "");
    }
    for (InputKind kind = 0; kind < INPUT_KINDS; ++kind) {
        if (main->chosen[kind] != NULL && !problem_has(&shape, array_of(&shape, kind))) {
            return FAIL(error, ERROR_INPUT, "%s takes no --%s-column", name, input_file_noun(main, kind));
        }
    }
    bool ok = true;
    for (InputKind kind = 0; ok && kind < INPUT_KINDS; ++kind) {
        const ArrayId id = array_of(&shape, kind);
        ok = !problem_has(&shape, id) ||
             input_file_read(kind == INPUT_KEYS && keys->path != NULL ? keys : main, kind,
                             primitive_array(shape.primitive, id)->typed_by, axes, &input->arrays[id], error);
    }
    return ok;
}

/* Where no type was given, an initial value that the items' type cannot hold widens the results. */
static void make_room_for_init(const Input *input, Axes *axes) {
    const char *const init = input->is_typed ? NULL : axes->items[FIELD_INIT];
    const Type type = problem_result_type(&(Problem){.type = (Type)axes->axis[FIELD_TYPE].values[0]});
    if (init == NULL || type_info(type)->kind >= KIND_FLOAT || scalar_parse(type, init, &(Scalar){0}, &(Error){0})) {
        return;
    }
    for (uint32_t i = WIDEN_STEPS; i-- > 0;) {
        if (scalar_parse(type_wider_integers(type)[i], init, &(Scalar){0}, &(Error){0})) {
            axes_set(axes, FIELD_OUT_TYPE, type_wider_integers(type)[i]);
        }
    }
}

static bool name_problem(Input *input, Axes *axes, Error *error) {
    make_room_for_init(input, axes);
    List problems = {0};
    const Axis *const keys = &axes->axis[FIELD_KEY_TYPE];
    const bool ok =
        (keys->count == 0 || field_takes(FIELD_KEY_TYPE, keys->values[0]) ||
         FAIL(error, ERROR_INPUT, "keys are single numbers, not %s", type_info((Type)keys->values[0])->name)) &&
        axes_check(axes, error) && axes_problems(axes, &problems, error);
    if (ok) {
        input->problem = *LIST_AT(&problems, const Problem, 0);
    }
    list_free(&problems);
    Problem *const problem = &input->problem;
    const char *counted = NULL;
    for (InputKind kind = 0; ok && kind < INPUT_KINDS; ++kind) {
        const ArrayId id = array_of(problem, kind);
        if (problem_reads(problem, id)) {
            const size_t count = input->arrays[id].length / problem_item_bytes(problem, id);
            const char *const column = primitive_array(problem->primitive, id)->column;
            if (counted != NULL && count != problem->n) {
                return FAIL(error, ERROR_INPUT, "there are %zu %ss but %zu %ss", (size_t)problem->n, counted, count,
                            column);
            }
            problem->n = count;
            counted = column;
        }
    }
    return ok;
}

static bool leaves_out(const InputFile *file, const char *name) {
    bool left = file->has_header && sheet_column(&file->sheet, file->header, name) != SHEET_NO_COLUMN;
    for (InputKind kind = 0; kind < INPUT_KINDS; ++kind) {
        left = left && (file->columns[kind] == NULL || !sheet_same_name(file->columns[kind], name));
    }
    return left;
}

/* pandas gives a Series with no name the header 0. */
static void warn_of_first_zero(const InputFile *file, const Problem *problem) {
    const char *const noun = input_file_noun(file, problem_value_bytes(problem) != 0 ? INPUT_VALUES : INPUT_KEYS);
    if (!file->has_header && sheet_rows(&file->sheet) > 1 && strcmp(sheet_cell(&file->sheet, 0, 0), "0") == 0) {
        text_put_line(file->warnings,
                      "%s:%u: the first 0 was read as an item. If it is the header that pandas gives a Series, add "
                      "--%s-column 0; if not, put the header %s above it",
                      file->path, sheet_line(&file->sheet, 0), noun, noun);
    }
}

/* The defaults suit generated data, and are seldom meant for the user's. */
static void warn_of_default_predicates(const Request *request, Input *input) {
    const Problem *const problem = &input->problem;
    if (problem->has_where_second &&
        !(axes_given(&request->axes, FIELD_WHERE) && axes_given(&request->axes, FIELD_WHERE_SECOND))) {
        text_put_line(&input->warnings, "a predicate was left at its default: --where is '%s', --where-second '%s'",
                      problem->where.text, problem->where_second.text);
    }
}

static void warn(const InputFile *main, const InputFile *keys, Input *input) {
    static const char *const uses[][2] = {{"flag", "--primitive select or partition"},
                                          {"offset", "--offsets with a file of that column"},
                                          {"segment", "--key-column segment"}};
    const char *const noun = input_file_noun(main, INPUT_KEYS);
    input_file_warn(main);
    input_file_warn(keys);
    warn_of_first_zero(main, &input->problem);
    for (size_t i = 0; main->is_guessed && i < COUNT_OF(uses); ++i) {
        if (leaves_out(main, uses[i][0])) {
            text_put_line(&input->warnings, "this is a %s, which leaves out the %s column of %s; give %s to use it",
                          names_at(&PRIMITIVE_NAMES, input->problem.primitive), uses[i][0], main->path, uses[i][1]);
        }
    }
    if (primitive_has_segments(input->problem.primitive) && input_file_has(main, INPUT_KEYS)) {
        text_put_line(&input->warnings, "segmented_scan does not use the key column of %s; scan_by_key does",
                      main->path);
    }
    if ((keys->path != NULL || (input->problem.has_where && main->has_flags)) && input_file_has(main, INPUT_KEYS) &&
        !file_same(main->path, keys->path)) {
        text_put_line(&input->warnings, "the %ss come from %s; the %s column of %s is not used", noun,
                      keys->path != NULL ? keys->path : "--where", noun, main->path);
    }
}

bool input_load(Input *input, const Request *request, Error *error) {
    Axes axes = request->axes;
    const bool infers = !axes_given(&axes, FIELD_PRIMITIVE);
    const bool flags = !infers && primitive_has_flags((Primitive)axes.axis[FIELD_PRIMITIVE].values[0]);
    const Type given = axes_given(&axes, FIELD_TYPE) ? (Type)axes.axis[FIELD_TYPE].values[0] : TYPE_I32;
    InputFile main = {request->input,
                      flags,
                      &input->warnings,
                      {NULL, request->value_column},
                      type_is_tuple(given) ? type_parts(given).count : 0};
    InputFile keys = {flags ? request->flag_input : request->key_input, flags, &input->warnings};
    (keys.path != NULL ? &keys : &main)->chosen[INPUT_KEYS] = flags ? request->flag_column : request->key_column;
    *input = (Input){.is_typed = axes_given(&axes, FIELD_TYPE) || axes_given(&axes, FIELD_OUT_TYPE)};
    const bool ok =
        check_one_problem(request, error) && check_keys_or_flags(request, flags, error) &&
        input_file_open(&main, error) && input_file_open(&keys, error) &&
        (!infers || infer_primitive(request, &main, &keys, &axes, error)) &&
        read_arrays(input, &axes, &main, &keys, names_segments(request), error) && name_problem(input, &axes, error) &&
        (!primitive_has_segments(input->problem.primitive) ||
         offsets_load(&input->problem, request, &input->matrix,
                      &input->arrays[primitive_offsets(input->problem.primitive)], &input->warnings, error));
    if (ok) {
        warn(&main, &keys, input);
        warn_of_default_predicates(request, input);
    }
    input_file_close(&main);
    input_file_close(&keys);
    return ok;
}

static uint64_t array_bytes(const char *path) {
    const uint64_t bytes = input_path_is_array(path) ? file_size(path) : 0;
    return bytes <= INPUT_MOST_ARRAY_BYTES ? bytes : 0; /* input_load refuses a larger one unread */
}

uint64_t input_least_bytes(const Request *request) {
    return 2 * array_bytes(request->input) + array_bytes(request->key_input);
}

bool input_may_fit(const Request *request, const DeviceInfo *device, Error *error) {
    return input_least_bytes(request) <= device->memory_bytes ||
           FAIL(error, ERROR_TOO_LARGE, "%s and its output need at least %s of device memory, and the %s has %s",
                request->input, bytes_text(input_least_bytes(request)).text, device->name,
                bytes_text(device->memory_bytes).text);
}

bool input_load_if_given(Input *input, const Request *request, const DeviceInfo *device, Error *error) {
    return !request_has_input(request) || (input_may_fit(request, device, error) && input_load(input, request, error));
}

void input_free(Input *input) {
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        text_free(&input->arrays[id]);
    }
    text_free(&input->warnings);
}

#include "engine/input/input.h"

#include "engine/input/input_file.h"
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
    return (request->axes.axis[FIELD_N].count == 0 && request->axes.axis[FIELD_MAX_RUN].count == 0) ||
           FAIL(error, ERROR_INPUT, "--n and --max-run are for generated data, and do not go with --input");
}

/* A misnamed column would be ignored, and another primitive inferred. */
static bool check_no_near_miss(const InputFile *file, ArrayId array, Error *error) {
    const uint32_t width =
        file->has_header && !input_file_has(file, array) ? sheet_width(&file->sheet, file->header) : 0;
    const char *const other = file->columns[INPUT_ARRAYS - 1 - array];
    for (int32_t column = 0; (uint32_t)column < width; ++column) {
        const char *const name = sheet_cell(&file->sheet, file->header, column);
        const bool near = strcasestr(name, INPUT_COLUMNS[array]) != NULL ||
                          text_distance(name, INPUT_COLUMNS[array]) <= (array == ARRAY_KEYS ? 1U : 2U);
        if (near && (other == NULL || !sheet_same_name(name, other))) {
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: is the column '%.60s' meant to be %s? Choose it with --%s-column, or give --primitive "
                        "to leave it out",
                        file->path, sheet_line(&file->sheet, file->header), name, INPUT_COLUMNS[array],
                        INPUT_COLUMNS[array]);
        }
    }
    return true;
}

/* The first primitive that reads just these arrays. */
static Primitive primitive_reading(bool keys, bool values) {
    Primitive primitive = 0;
    while (primitive + 1 < PRIMITIVE_COUNT &&
           (primitive_has(primitive, ARRAY_KEYS) != keys || primitive_has(primitive, ARRAY_VALUES) != values)) {
        ++primitive;
    }
    return primitive;
}

/* A flag that the inferred primitive has no use for shows that the user meant another. */
static bool infer_primitive(const Request *request, const InputFile *main, const InputFile *keys, Axes *axes,
                            Error *error) {
    static const char *const reasons[2][2] = {{"", "has no key column"},
                                              {"has a key column and no value column", "has keys and values"}};
    static const char *const remedies[2][2] = {{"", ", --key-column or --keys"}, {" or --value-column", ""}};
    if (keys->path == NULL &&
        (!check_no_near_miss(main, ARRAY_KEYS, error) || !check_no_near_miss(main, ARRAY_VALUES, error))) {
        return false;
    }
    const bool keyed = keys->path != NULL || input_file_has(main, ARRAY_KEYS);
    const bool valued = keys->path != NULL || !keyed || input_file_has(main, ARRAY_VALUES);
    const Primitive primitive = primitive_reading(keyed, valued);
    axes_set(axes, FIELD_PRIMITIVE, primitive);
    const ShortText idle = request_idle_flags(request, &axes->axis[FIELD_PRIMITIVE]);
    return idle.text[0] == '\0' ||
           FAIL(error, ERROR_INPUT,
                "%s %s, so the primitive was inferred to be %s, which takes no %s; give --primitive%s", main->path,
                reasons[keyed][valued], names_at(&PRIMITIVE_NAMES, primitive), idle.text, remedies[keyed][valued]);
}

static bool read_arrays(Input *input, const Request *request, Axes *axes, const InputFile *main, const InputFile *keys,
                        Error *error) {
    const Primitive primitive = (Primitive)axes->axis[FIELD_PRIMITIVE].values[0];
    const char *const name = names_at(&PRIMITIVE_NAMES, primitive);
    const char *const chosen[INPUT_ARRAYS] = {request->key_column, request->value_column};
    const bool both = primitive_has(primitive, ARRAY_KEYS) && primitive_has(primitive, ARRAY_VALUES);
    if (keys->path != NULL && !both) {
        return FAIL(error, ERROR_INPUT, "--keys is for keys beside values, and %s reads one array", name);
    }
    if (both && keys->path == NULL && !main->has_header) {
        return FAIL(error, ERROR_INPUT,
                    "%s needs columns named key and value in %s, or --key-column and --value-column, or the keys in "
                    "--keys FILE",
                    name, main->path);
    }
    bool ok = true;
    for (ArrayId id = 0; ok && id < (ArrayId)INPUT_ARRAYS; ++id) {
        const FieldId field = primitive_array(primitive, id)->typed_by;
        ok = primitive_has(primitive, id)
                 ? input_file_read(id == ARRAY_KEYS && keys->path != NULL ? keys : main, id, &axes->axis[field],
                                   FIELDS[field].flag, &input->arrays[id], error)
                 : chosen[id] == NULL || FAIL(error, ERROR_INPUT, "%s takes no --%s-column", name, INPUT_COLUMNS[id]);
    }
    return ok;
}

static bool name_problem(Input *input, const Axes *axes, Error *error) {
    List problems = {0};
    const bool ok = axes_problems(axes, &problems, error);
    if (ok) {
        input->problem = *LIST_AT(&problems, const Problem, 0);
    }
    list_free(&problems);
    Problem *const problem = &input->problem;
    const char *counted = NULL;
    for (ArrayId id = 0; ok && id < ARRAY_COUNT; ++id) {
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

bool input_load(Input *input, const Request *request, Error *error) {
    const bool apart = request->key_input != NULL;
    const char *const main_columns[INPUT_ARRAYS] = {apart ? NULL : request->key_column, request->value_column};
    const char *const key_columns[INPUT_ARRAYS] = {apart ? request->key_column : NULL, NULL};
    Axes axes = request->axes;
    InputFile main = {0};
    InputFile keys = {0};
    *input = (Input){0};
    const bool ok = check_one_problem(request, error) && input_file_open(&main, request->input, main_columns, error) &&
                    input_file_open(&keys, request->key_input, key_columns, error) &&
                    (axes.axis[FIELD_PRIMITIVE].count > 0 || infer_primitive(request, &main, &keys, &axes, error)) &&
                    read_arrays(input, request, &axes, &main, &keys, error) && name_problem(input, &axes, error);
    if (ok) {
        input_file_warn(&main, &input->warnings);
        input_file_warn(&keys, &input->warnings);
        if (apart && input_file_has(&main, ARRAY_KEYS) && !file_same(main.path, keys.path)) {
            text_put_line(&input->warnings, "the keys come from %s; the key column of %s is not used", keys.path,
                          main.path);
        }
    }
    sheet_free(&main.sheet);
    sheet_free(&keys.sheet);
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

void input_free(Input *input) {
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        text_free(&input->arrays[id]);
    }
    text_free(&input->warnings);
}

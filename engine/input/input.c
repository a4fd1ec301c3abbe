#include "engine/input/input.h"

#include "engine/input/input_file.h"
#include "util/printable.h"

static bool check_one_problem(const Request *request, Error *error) {
    if (request->input == NULL) {
        return FAIL(error, ERROR_INPUT, "give the data with --input FILE");
    }
    for (AxisId id = AXIS_PRIMITIVE; id <= AXIS_OP; ++id) {
        if (request->axes.axis[id].count > 1) {
            return FAIL(error, ERROR_INPUT,
                        "--input is one problem: give one primitive, one of each type and one operator");
        }
    }
    return (request->axes.axis[AXIS_N].count == 0 && request->axes.axis[AXIS_MAX_RUN].count == 0) ||
           FAIL(error, ERROR_INPUT, "--n and --max-run are for generated data, and do not go with --input");
}

/* A misnamed column would be ignored, and another primitive inferred. */
static bool check_no_near_miss(const InputFile *file, Role role, Error *error) {
    const uint32_t width =
        file->has_header && !input_file_has(file, role) ? sheet_width(&file->sheet, file->header) : 0;
    const char *const other = file->columns[ROLE_COUNT - 1 - role];
    for (int32_t column = 0; (uint32_t)column < width; ++column) {
        const char *const name = sheet_cell(&file->sheet, file->header, column);
        const bool near = strcasestr(name, ROLE_NAMES[role]) != NULL ||
                          text_distance(name, ROLE_NAMES[role]) <= (role == ROLE_KEY ? 1U : 2U);
        if (near && (other == NULL || !sheet_same_name(name, other))) {
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: is the column '%.60s' meant to be %s? Choose it with --%s-column, or give --primitive "
                        "to leave it out",
                        file->path, sheet_line(&file->sheet, file->header), name, ROLE_NAMES[role], ROLE_NAMES[role]);
        }
    }
    return true;
}

/* A flag that the inferred primitive has no use for shows that the user meant another. */
static bool infer_primitive(const Request *request, const InputFile *main, const InputFile *keys, Axes *axes,
                            Error *error) {
    static const char *const reasons[PRIMITIVE_COUNT] = {[PRIMITIVE_SCAN] = "has no key column",
                                                         [PRIMITIVE_SCAN_BY_KEY] = "has keys and values",
                                                         [PRIMITIVE_RLE] = "has a key column and no value column"};
    static const char *const remedies[PRIMITIVE_COUNT] = {[PRIMITIVE_SCAN] = ", --key-column or --keys",
                                                          [PRIMITIVE_SCAN_BY_KEY] = "",
                                                          [PRIMITIVE_RLE] = " or --value-column"};
    if (keys->path == NULL &&
        (!check_no_near_miss(main, ROLE_KEY, error) || !check_no_near_miss(main, ROLE_VALUE, error))) {
        return false;
    }
    Primitive primitive = input_file_has(main, ROLE_KEY) ? PRIMITIVE_RLE : PRIMITIVE_SCAN;
    if (keys->path != NULL || (primitive == PRIMITIVE_RLE && input_file_has(main, ROLE_VALUE))) {
        primitive = PRIMITIVE_SCAN_BY_KEY;
    }
    axes_set(axes, AXIS_PRIMITIVE, primitive);
    const ShortText idle = request_idle_flags(request, &axes->axis[AXIS_PRIMITIVE]);
    return idle.text[0] == '\0' ||
           FAIL(error, ERROR_INPUT,
                "%s %s, so the primitive was inferred to be %s, which takes no %s; give --primitive%s", main->path,
                reasons[primitive], names_at(&PRIMITIVE_NAMES, primitive), idle.text, remedies[primitive]);
}

static bool read_arrays(Input *input, const Request *request, Axes *axes, const InputFile *main, const InputFile *keys,
                        Error *error) {
    const uint64_t primitive = axes->axis[AXIS_PRIMITIVE].values[0];
    Axis *const types = &axes->axis[AXIS_TYPE];
    if (primitive != PRIMITIVE_SCAN_BY_KEY) {
        const bool rle = primitive == PRIMITIVE_RLE;
        if ((rle ? request->value_column : request->key_column) != NULL) {
            return FAIL(error, ERROR_INPUT, "%s", rle ? "rle takes no --value-column" : "scan takes no --key-column");
        }
        return (keys->path == NULL || FAIL(error, ERROR_INPUT, "--keys is only for scan_by_key")) &&
               input_file_read(main, rle ? ROLE_KEY : ROLE_VALUE, types, "--type", rle ? &input->keys : &input->values,
                               error);
    }
    if (keys->path == NULL && !main->has_header) {
        return FAIL(error, ERROR_INPUT,
                    "scan_by_key needs columns named key and value in %s, or --key-column and --value-column, or the "
                    "keys in --keys FILE",
                    main->path);
    }
    return input_file_read(keys->path != NULL ? keys : main, ROLE_KEY, &axes->axis[AXIS_KEY_TYPE], "--key-type",
                           &input->keys, error) &&
           input_file_read(main, ROLE_VALUE, types, "--type", &input->values, error);
}

static bool name_problem(Input *input, const Axes *axes, Error *error) {
    List problems = {0};
    const bool ok = axes_problems(axes, &problems, error);
    if (ok) {
        input->problem = *LIST_AT(&problems, const Problem, 0);
    }
    list_free(&problems);
    Problem *const problem = &input->problem;
    const size_t keys = input->keys.length / TYPES[problem_key_type(problem)].bytes;
    problem->n = problem_has_values(problem) ? input->values.length / TYPES[problem->type].bytes : keys;
    return ok && (!problem_has_keys(problem) || keys == problem->n ||
                  FAIL(error, ERROR_INPUT, "there are %zu keys but %zu values", keys, (size_t)problem->n));
}

bool input_load(Input *input, const Request *request, Error *error) {
    const bool apart = request->key_input != NULL;
    const char *const main_columns[ROLE_COUNT] = {apart ? NULL : request->key_column, request->value_column};
    const char *const key_columns[ROLE_COUNT] = {apart ? request->key_column : NULL, NULL};
    Axes axes = request->axes;
    InputFile main = {0};
    InputFile keys = {0};
    *input = (Input){0};
    const bool ok = check_one_problem(request, error) && input_file_open(&main, request->input, main_columns, error) &&
                    input_file_open(&keys, request->key_input, key_columns, error) &&
                    (axes.axis[AXIS_PRIMITIVE].count > 0 || infer_primitive(request, &main, &keys, &axes, error)) &&
                    read_arrays(input, request, &axes, &main, &keys, error) && name_problem(input, &axes, error);
    if (ok) {
        input_file_warn(&main, &input->warnings);
        input_file_warn(&keys, &input->warnings);
        if (apart && input_file_has(&main, ROLE_KEY) && !file_same(main.path, keys.path)) {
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
    text_free(&input->keys);
    text_free(&input->values);
    text_free(&input->warnings);
}

#include "engine/jobs/input.h"

#include "engine/jobs/npy.h"
#include "tuning/base/decode.h"
#include "tuning/base/numbers.h"

#define MOST_ARRAY_BYTES ((size_t)1 << 38)

typedef enum { ROLE_KEY, ROLE_VALUE, ROLE_COUNT } Role;

static const char *const role_names[ROLE_COUNT] = {"key", "value"};

typedef struct {
    const char *path; /* NULL if absent */
    bool is_array;
    Sheet sheet;
    bool has_header;
    size_t header;
} File;

static bool parse_sheet(File *file, const Text *contents, char delimiter, Error *error) {
    sheet_free(&file->sheet);
    if (!sheet_parse(&file->sheet, file->path, contents, delimiter, error)) {
        return false;
    }
    file->has_header = sheet_find_header(&file->sheet, "value", &file->header) ||
                       sheet_find_header(&file->sheet, "key", &file->header);
    return true;
}

/* Under a header of one column a comma divides nothing, so the file is read again with it as part of the cell. */
static bool file_open(File *file, const char *path, Error *error) {
    *file = (File){.path = path};
    file->is_array = path != NULL && (text_same(path_extension(path), "npy") || text_same(path_extension(path), "bin"));
    if (path == NULL || file->is_array) {
        return true;
    }
    Text contents = {0};
    bool ok = file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, SHEET_MOST_BYTES, &contents, error) &&
              text_decode(&contents, path, error) && parse_sheet(file, &contents, SHEET_ANY_DELIMITER, error);
    if (ok && file->has_header && !sheet_check_shape(&file->sheet, path, file->header, error)) {
        Error ignored;
        ok = sheet_width(&file->sheet, file->header) == 1 && file->sheet.delimiter == ',' &&
             parse_sheet(file, &contents, '\t', &ignored) && file->has_header &&
             sheet_check_shape(&file->sheet, path, file->header, error);
    }
    text_free(&contents);
    return ok;
}

static int32_t column_of_role(const File *file, Role role) {
    return file->has_header ? sheet_column(&file->sheet, file->header, role_names[role]) : SHEET_NO_COLUMN;
}

static bool has_column(const File *file, Role role) {
    return column_of_role(file, role) != SHEET_NO_COLUMN;
}

static bool parse_cell(const Marks *marks, const char *cell, Type type, Scalar *value, Error *error) {
    NumberText number;
    return (*cell != '\0' || FAIL(error, ERROR_INPUT, "the cell is empty")) &&
           marks_read(marks, cell, !type_is_float(type), &number, error) &&
           scalar_parse(type, number.text, value, error);
}

static bool read_column(const File *file, Role role, Type type, Text *items, Error *error) {
    const Sheet *const sheet = &file->sheet;
    const int32_t column = file->has_header ? column_of_role(file, role) : 0;
    if (column == SHEET_NO_COLUMN) {
        return FAIL(error, ERROR_INPUT, "%s:%u: there is no column named %s", file->path,
                    sheet_line(sheet, file->header), role_names[role]);
    }
    const size_t first = file->has_header ? file->header + 1 : 0;
    const int32_t numeric[] = {column, column_of_role(file, role == ROLE_KEY ? ROLE_VALUE : ROLE_KEY)};
    const Marks marks = marks_of(sheet, first, numeric, COUNT_OF(numeric));
    for (size_t row = first; row < sheet_rows(sheet); ++row) {
        Scalar value = 0;
        if (!file->has_header && sheet_width(sheet, row) > 1) {
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: several columns need a header that names them key and value, and so does one column "
                        "with decimal commas",
                        file->path, sheet_line(sheet, row));
        }
        if (!parse_cell(&marks, sheet_cell(sheet, row, column), type, &value, error)) {
            APPEND(error->message, "%s",
                   !file->has_header && row == 0 ? " (a header must name its column key or value)" : "");
            return FAIL_IN(error, "%s:%u: %s", file->path, sheet_line(sheet, row), role_names[role]);
        }
        text_add(items, &value, TYPES[type].bytes);
    }
    return !items->failed || FAIL_NO_MEMORY(error);
}

/* `types` is the axis for these items; it is set here if it was not given. */
static bool read_items(const File *file, Role role, Axis *types, Text *items, Error *error) {
    const bool given = types->count > 0;
    Type type = given ? (Type)types->values[0] : TYPE_I32;
    if (!file->is_array) {
        *types = (Axis){1, {type}};
        return read_column(file, role, type, items, error);
    }
    if (!file_read(file->path, MOST_ARRAY_BYTES, items, error)) {
        return false;
    }
    const bool npy = text_same(path_extension(file->path), "npy");
    if (npy && !npy_unwrap(items, &type, error)) {
        return FAIL_IN(error, "%s", file->path);
    }
    if (!npy && !given) {
        return FAIL(error, ERROR_INPUT, "%s is raw bytes, so give the type of its items", file->path);
    }
    if (given && type != types->values[0]) {
        return FAIL(error, ERROR_INPUT, "%s holds %s, not %s", file->path, TYPES[type].name,
                    TYPES[types->values[0]].name);
    }
    *types = (Axis){1, {type}};
    return items->length % TYPES[type].bytes == 0 ||
           FAIL(error, ERROR_INPUT, "%s has %zu bytes, which is not a whole number of %s items", file->path,
                items->length, TYPES[type].name);
}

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
static bool check_no_near_miss(const File *file, Role role, Error *error) {
    const uint32_t width = file->has_header && !has_column(file, role) ? sheet_width(&file->sheet, file->header) : 0;
    for (int32_t column = 0; (uint32_t)column < width; ++column) {
        const char *const name = sheet_cell(&file->sheet, file->header, column);
        if (strcasestr(name, role_names[role]) != NULL ||
            text_distance(name, role_names[role]) <= (role == ROLE_KEY ? 1U : 2U)) {
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: is the column '%.60s' meant to be %s? Rename it, or give --primitive to leave it out",
                        file->path, sheet_line(&file->sheet, file->header), name, role_names[role]);
        }
    }
    return true;
}

static Primitive infer_primitive(const File *main, const File *keys) {
    if (keys->path != NULL || (has_column(main, ROLE_KEY) && has_column(main, ROLE_VALUE))) {
        return PRIMITIVE_SCAN_BY_KEY;
    }
    return has_column(main, ROLE_KEY) ? PRIMITIVE_RLE : PRIMITIVE_SCAN;
}

static bool read_arrays(Input *input, Axes *axes, const File *main, const File *keys, Error *error) {
    if (axes->axis[AXIS_PRIMITIVE].count == 0) {
        if (keys->path == NULL &&
            (!check_no_near_miss(main, ROLE_KEY, error) || !check_no_near_miss(main, ROLE_VALUE, error))) {
            return false;
        }
        axes_set(axes, AXIS_PRIMITIVE, infer_primitive(main, keys));
    }
    const uint64_t primitive = axes->axis[AXIS_PRIMITIVE].values[0];
    if (primitive != PRIMITIVE_SCAN_BY_KEY) {
        const bool rle = primitive == PRIMITIVE_RLE;
        return (keys->path == NULL || FAIL(error, ERROR_INPUT, "--keys is only for scan_by_key")) &&
               read_items(main, rle ? ROLE_KEY : ROLE_VALUE, &axes->axis[AXIS_TYPE],
                          rle ? &input->keys : &input->values, error);
    }
    if (keys->path == NULL && !main->has_header) {
        return FAIL(error, ERROR_INPUT,
                    "scan_by_key needs columns named key and value in %s, or the keys in --keys FILE", main->path);
    }
    return read_items(keys->path != NULL ? keys : main, ROLE_KEY, &axes->axis[AXIS_KEY_TYPE], &input->keys, error) &&
           read_items(main, ROLE_VALUE, &axes->axis[AXIS_TYPE], &input->values, error);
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
    Axes axes = request->axes;
    File main = {0};
    File keys = {0};
    *input = (Input){0};
    const bool ok = check_one_problem(request, error) && file_open(&main, request->input, error) &&
                    file_open(&keys, request->key_input, error) && read_arrays(input, &axes, &main, &keys, error) &&
                    name_problem(input, &axes, error);
    sheet_free(&main.sheet);
    sheet_free(&keys.sheet);
    return ok;
}

void input_free(Input *input) {
    text_free(&input->keys);
    text_free(&input->values);
}

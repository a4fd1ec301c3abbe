#include "engine/input/offsets.h"

#include "engine/input/input_file.h"
#include "tuning/problem/segment_shape.h"
#include "util/printable.h"

#include <inttypes.h>

/* A table's are read as i64, and an array's as what they are. Only raw bytes need to be told. */
static bool read_file(InputFile *file, const Request *request, Type *type, Text *items, Error *error) {
    Axes axes = {0};
    if (!input_file_open(file, error)) {
        return false;
    }
    if (!file->is_array) {
        axes_set(&axes, FIELD_LENGTH_TYPE, TYPE_I64);
    } else if (!file->is_npy) {
        axes.axis[FIELD_LENGTH_TYPE] = request->axes.axis[FIELD_LENGTH_TYPE];
    }
    const bool ok = input_file_read(file, INPUT_KEYS, FIELD_LENGTH_TYPE, &axes, items, error);
    *type = (Type)axes.axis[FIELD_LENGTH_TYPE].values[0];
    input_file_warn(file);
    return ok &&
           (type_info(*type)->kind < KIND_FLOAT ||
            FAIL(error, ERROR_INPUT, "%s holds %s, and offsets are whole numbers", file->path, type_info(*type)->name));
}

static bool check_offsets(const char *path, Type type, const Text *items, uint64_t n, Error *error) {
    const uint32_t bytes = type_info(type)->bytes;
    const uint64_t count = items->length / bytes;
    const char *const rule = "m segments have m + 1 offsets, which start with 0 and end with the number of values";
    const char *const hint = "if these are lengths, give 0 and their running totals";
    Scalar before = 0;
    for (uint64_t i = 0; i < count; ++i) {
        const Scalar bits = scalar_load(items->bytes, i, bytes);
        const Scalar offset = scalar_convert(type, TYPE_I128, bits);
        if (i == 0 && offset != 0) {
            return FAIL(error, ERROR_INPUT, "%s starts with %s; %s; %s", path, scalar_text(type, bits).text, rule,
                        hint);
        }
        if (offset > n) {
            return FAIL(error, ERROR_INPUT, "%s: offset %" PRIu64 " is %s, outside the %" PRIu64 " values", path, i,
                        scalar_text(type, bits).text, n);
        }
        if (offset < before) {
            return FAIL(error, ERROR_INPUT, "%s: offset %" PRIu64 " is %s, below the %" PRIu64 " before it; %s", path,
                        i, scalar_text(type, bits).text, (uint64_t)before, hint);
        }
        before = offset;
    }
    return (count > 0 || FAIL(error, ERROR_INPUT, "%s has no offsets; %s", path, rule)) &&
           (before == n || FAIL(error, ERROR_INPUT, "%s ends with %" PRIu64 ", and there are %" PRIu64 " values; %s",
                                path, (uint64_t)before, n, rule));
}

static bool take_offsets(Problem *problem, const Request *request, Type type, const Text *items, Text *offsets,
                         Error *error) {
    const uint32_t bytes = type_info(type)->bytes;
    const uint64_t count = items->length / bytes;
    const bool is_large = MAX(problem->n, count) > INT32_MAX;
    if (!axes_given(&request->axes, FIELD_LENGTH_TYPE)) {
        problem->length_type =
            is_large || (type == TYPE_I64 && input_path_is_array(request->offset_input)) ? TYPE_I64 : TYPE_I32;
    }
    if (is_large && problem->length_type == TYPE_I32) {
        return FAIL(error, ERROR_INPUT, "the offsets of %s do not fit i32; give --length-type i64",
                    request->offset_input);
    }
    /* Segments with no items at all leave nothing to do. */
    problem->segments.count = problem->n > 0 ? count - 1 : 0;
    for (uint64_t i = 0; problem->n > 0 && i < count; ++i) {
        const Scalar offset = scalar_load(items->bytes, i, bytes);
        text_add(offsets, &offset, type_info(problem->length_type)->bytes);
    }
    return !offsets->failed || FAIL_NO_MEMORY(error);
}

bool offsets_load(Problem *problem, const Request *request, const NpyMatrix *matrix, Text *offsets, Text *warnings,
                  Error *error) {
    const Axis *const shapes = &request->axes.axis[FIELD_SEGMENTS];
    if (request->offset_input == NULL) {
        problem->segments.row_items = shapes->count > 0 ? shapes->values[0] : MAX(matrix->columns, 1);
        if (shapes->count > 1 || !shape_is_rows(problem->segments.row_items)) {
            return FAIL(error, ERROR_INPUT,
                        "with --input, --segments is one length of a row; other lengths go in --offsets FILE");
        }
        if (problem->n % problem->segments.row_items != 0) {
            text_put_line(warnings, "the last row has only %" PRIu64 " of its %" PRIu64 " values",
                          problem->n % problem->segments.row_items, problem->segments.row_items);
        }
        return shapes->count > 0 || matrix->is_one ||
               FAIL(error, ERROR_INPUT, "segmented_scan needs --offsets FILE, --segments N or a two-dimensional .npy");
    }
    InputFile file = {request->offset_input, .has_offsets = true, .warnings = warnings};
    Text items = {0};
    Type type = TYPE_I64;
    const bool ok = (shapes->count == 0 || FAIL(error, ERROR_INPUT, "give --offsets or --segments, not both")) &&
                    read_file(&file, request, &type, &items, error) &&
                    check_offsets(file.path, type, &items, problem->n, error) &&
                    take_offsets(problem, request, type, &items, offsets, error);
    input_file_close(&file);
    text_free(&items);
    return ok;
}

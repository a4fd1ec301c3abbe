#include "engine/input/input_file.h"

#include "engine/input/npy.h"
#include "util/decode.h"
#include "util/files.h"
#include "util/numbers.h"
#include "util/printable.h"

const char *input_file_noun(const InputFile *file, ArrayId array) {
    return array == ARRAY_VALUES ? "value" : file->has_flags ? "flag" : "key";
}

bool input_path_is_array(const char *path) {
    return path != NULL && (text_same(path_extension(path), "npy") || text_same(path_extension(path), "bin"));
}

/* A tuple's members have a column each. */
static ItemText member_name(const InputFile *file, uint32_t member) {
    ItemText name;
    FORMAT(name.text, "%s_%c", file->columns[ARRAY_VALUES], 'a' + member);
    return name;
}

static bool parse_sheet(InputFile *file, const Text *contents, char delimiter, Error *error) {
    sheet_free(&file->sheet);
    if (!sheet_parse(&file->sheet, file->path, contents, delimiter, error)) {
        return false;
    }
    file->has_header = false;
    for (ArrayId array = (ArrayId)INPUT_ARRAYS; !file->has_header && array-- > 0;) {
        file->has_header =
            file->columns[array] != NULL &&
            (sheet_find_header(&file->sheet, file->columns[array], &file->header) ||
             (array == ARRAY_VALUES && sheet_find_header(&file->sheet, member_name(file, 0).text, &file->header)));
    }
    return true;
}

/* numpy.savetxt writes its header as a comment, and by default puts spaces between the columns. */
static bool parse_with_commented_header(InputFile *file, Text *contents, Error *error) {
    char *line = contents->bytes;
    for (char *next = line; *next == '#'; next += strspn(next, "\r\n")) {
        line = next;
        next += strcspn(next, "\r\n");
    }
    const size_t mark = 1 + strspn(line + 1, " ");
    contents->length -= mark;
    memmove(line, line + mark, contents->length + 1 - (size_t)(line - contents->bytes));
    return parse_sheet(file, contents, SHEET_ANY_DELIMITER, error) &&
           (file->has_header || parse_sheet(file, contents, ' ', error)) &&
           (file->has_header || parse_sheet(file, contents, SHEET_ANY_DELIMITER, error));
}

static bool parse_table(InputFile *file, Text *contents, Error *error) {
    if (!parse_sheet(file, contents, SHEET_ANY_DELIMITER, error)) {
        return false;
    }
    const bool commented =
        contents->bytes[0] == '#' && (!file->has_header || *sheet_cell(&file->sheet, file->header, 0) == '#');
    if (commented && !parse_with_commented_header(file, contents, error)) {
        return false;
    }
    if (!file->has_header || sheet_check_shape(&file->sheet, file->path, file->header, error)) {
        return true;
    }
    /* Under a header of one column a comma divides nothing, so the file is read again with it as part of the cell. */
    Error ignored;
    return sheet_width(&file->sheet, file->header) == 1 && file->sheet.delimiter == ',' &&
           parse_sheet(file, contents, '\t', &ignored) && file->has_header &&
           sheet_check_shape(&file->sheet, file->path, file->header, error);
}

static int32_t whole_column(const InputFile *file, ArrayId array) {
    return file->has_header && file->columns[array] != NULL
               ? sheet_column(&file->sheet, file->header, file->columns[array])
               : SHEET_NO_COLUMN;
}

static int32_t member_column(const InputFile *file, ArrayId array, uint32_t member) {
    return file->has_header && array == ARRAY_VALUES && file->columns[array] != NULL
               ? sheet_column(&file->sheet, file->header, member_name(file, member).text)
               : SHEET_NO_COLUMN;
}

static int32_t column_of_array(const InputFile *file, ArrayId array) {
    return whole_column(file, array) != SHEET_NO_COLUMN ? whole_column(file, array) : member_column(file, array, 0);
}

bool input_file_has(const InputFile *file, ArrayId array) {
    return column_of_array(file, array) != SHEET_NO_COLUMN;
}

static bool no_such_column(const InputFile *file, ArrayId array, Error *error) {
    const size_t header = file->has_header ? file->header : 0;
    const bool any = sheet_rows(&file->sheet) > 0;
    if (file->columns[array] == NULL) {
        return FAIL(error, ERROR_INPUT, "%s: its column %s was chosen for the %ss, so choose the %ss' with --%s-column",
                    file->path, input_file_noun(file, array), input_file_noun(file, input_other_array(array)),
                    input_file_noun(file, array), input_file_noun(file, array));
    }
    error_set(error, ERROR_INPUT, "%s:%u: there is no column named %.60s; choose with --%s-column from", file->path,
              any ? sheet_line(&file->sheet, header) : 1, file->columns[array], input_file_noun(file, array));
    for (int32_t column = 0; any && (uint32_t)column < sheet_width(&file->sheet, header); ++column) {
        APPEND(error->message, "%s '%.40s'", column > 0 ? "," : "", sheet_cell(&file->sheet, header, column));
    }
    APPEND(error->message, "%s", array == ARRAY_KEYS && file->has_flags ? "; or give --flags FILE or --where" : "");
    return false;
}

bool input_file_open(InputFile *file, const char *path, bool has_flags, const char *const chosen[INPUT_ARRAYS],
                     Error *error) {
    *file = (InputFile){.path = path, .has_flags = has_flags, .is_array = input_path_is_array(path)};
    for (ArrayId array = 0; array < (ArrayId)INPUT_ARRAYS; ++array) {
        const char *const other = chosen[input_other_array(array)];
        const char *const usual =
            other != NULL && sheet_same_name(other, input_file_noun(file, array)) ? NULL : input_file_noun(file, array);
        file->columns[array] = chosen[array] != NULL ? chosen[array] : usual;
        if (chosen[array] != NULL && file->is_array) {
            return FAIL(error, ERROR_INPUT, "--%s-column is for a CSV, and %s is an array",
                        input_file_noun(file, array), path);
        }
    }
    if (path == NULL || file->is_array) {
        return true;
    }
    Text contents = {0};
    bool ok = file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, SHEET_MOST_BYTES, &contents, error) &&
              text_decode(&contents, path, error) && parse_table(file, &contents, error);
    text_free(&contents);
    for (ArrayId array = 0; ok && array < (ArrayId)INPUT_ARRAYS; ++array) {
        ok = chosen[array] == NULL || input_file_has(file, array) || no_such_column(file, array, error);
    }
    return ok;
}

/* One column, and how it is being read. */
typedef struct {
    const InputFile *file;
    ArrayId array;
    Type type;
    const char *unused_flag; /* the flag that sets the type, if it was not given */
    Marks marks;
} Reading;

static bool parse_cell(const Marks *marks, const char *cell, Type type, Scalar *value, Error *error) {
    NumberText number;
    return (*cell != '\0' || FAIL(error, ERROR_INPUT, "the cell is empty")) &&
           marks_read(marks, cell, !type_is_float(type), &number, error) &&
           scalar_parse(type, number.text, value, error);
}

static bool reads_flags(const Reading *reading) {
    return reading->array == ARRAY_KEYS && reading->file->has_flags;
}

/* pandas and spreadsheets save a flag as a word. */
static bool parse_flag(const Marks *marks, const char *cell, Scalar *value, Error *error) {
    uint32_t truth = 0;
    if (names_find(&TRUTH_NAMES, cell, &truth)) {
        *value = truth;
        return true;
    }
    const bool ok = parse_cell(marks, cell, TYPE_I64, value, error);
    *value = *value != 0;
    return ok || (*cell != '\0' && FAIL(error, ERROR_INPUT, "'%.40s' is not a whole number, true or false", cell));
}

static bool parse_item(const Reading *reading, const char *cell, Item *item, Error *error) {
    *item = item_of(0);
    if (reads_flags(reading) || reading->type == TYPE_BOOL) {
        return parse_flag(&reading->marks, cell, &item->halves[0], error);
    }
    return type_is_compound(reading->type) && *cell != '\0'
               ? item_parse(reading->type, cell, item, error)
               : parse_cell(&reading->marks, cell, reading->type, &item->halves[0], error);
}

static void add_hint(const Reading *reading, size_t row, const char *cell, Error *error) {
    static const Type wider[] = {TYPE_I64, TYPE_F64};
    for (size_t i = 0; reading->unused_flag != NULL && i < COUNT_OF(wider); ++i) {
        Scalar value = 0;
        Error ignored;
        if (parse_cell(&reading->marks, cell, wider[i], &value, &ignored)) {
            APPEND(error->message, "; add %s %s", reading->unused_flag, wider[i] == TYPE_F64 ? "f32 or f64" : "i64");
            return;
        }
    }
    const bool is_truth = names_find(&TRUTH_NAMES, cell, &(uint32_t){0});
    if (reading->unused_flag != NULL && reading->array == ARRAY_VALUES &&
        (is_truth || item_parse(TYPE_C32, cell, &(Item){{0}}, &(Error){0}))) {
        APPEND(error->message, "; add %s %s", reading->unused_flag, is_truth ? "bool" : "c32");
    } else if (!reading->file->has_header && row == 0) {
        const char *const noun = input_file_noun(reading->file, reading->array);
        APPEND(error->message, " (a header must name its column %s, or be chosen with --%s-column)",
               reading->file->is_guessed ? "key or value" : noun, noun);
    }
}

static bool read_cell(const Reading *reading, size_t row, int32_t column, Item *value, Error *error) {
    const InputFile *const file = reading->file;
    const Sheet *const sheet = &file->sheet;
    if (sheet_hollow_line(sheet, row) != 0 && (file->has_header || row > 0)) {
        return FAIL(error, ERROR_INPUT,
                    "%s:%u: this row inside the data has only empty cells; fill it in (nan is a float), or delete it",
                    file->path, sheet_hollow_line(sheet, row));
    }
    if (!file->has_header && sheet_width(sheet, row) > 1) {
        const char *const noun = input_file_noun(file, reading->array);
        const ShortText one = short_printf("one of them %s, or --%s-column", noun, noun);
        return FAIL(
            error, ERROR_INPUT,
            "%s:%u: several columns need a header that names %s; one column with decimal commas needs a header too",
            file->path, sheet_line(sheet, row),
            file->is_guessed ? "them key and value, or --key-column and --value-column" : one.text);
    }
    const char *const cell = sheet_cell(sheet, row, column);
    if (!parse_item(reading, cell, value, error)) {
        add_hint(reading, row, cell, error);
        return FAIL_IN(error, "%s:%u: %s", file->path, sheet_line(sheet, row),
                       file->has_header ? sheet_cell(sheet, file->header, column)
                                        : input_file_noun(reading->file, reading->array));
    }
    return true;
}

static bool check_members(const Reading *reading, const Parts *parts, Error *error) {
    const InputFile *const file = reading->file;
    uint32_t count = 0;
    while (member_column(file, reading->array, count) != SHEET_NO_COLUMN && count <= TYPE_MOST_MEMBERS) {
        ++count;
    }
    return (count == parts->count && count > 1) ||
           FAIL(
               error, ERROR_INPUT,
               "%s:%u: its columns %s to %s hold %u of a tuple's members, and %s has %u; give a --type such as f32+i32",
               file->path, sheet_line(&file->sheet, file->header), member_name(file, 0).text,
               member_name(file, count - 1).text, count, type_info(reading->type)->name, parts->count);
}

static bool read_column(Reading reading, Text *items, Error *error) {
    const InputFile *const file = reading.file;
    const Type type = reading.type;
    const int32_t column = file->has_header ? column_of_array(file, reading.array) : 0;
    if (column == SHEET_NO_COLUMN) {
        return no_such_column(file, reading.array, error);
    }
    const bool by_member = file->has_header && whole_column(file, reading.array) == SHEET_NO_COLUMN;
    const Parts parts = by_member ? type_parts(type) : (Parts){1, {type}};
    const size_t first = file->has_header ? file->header + 1 : 0;
    int32_t numeric[TYPE_MOST_MEMBERS + 1] = {column};
    for (uint32_t i = 1; i < parts.count; ++i) {
        numeric[i] = member_column(file, reading.array, i);
    }
    numeric[parts.count] = column_of_array(file, input_other_array(reading.array));
    reading.marks = marks_of(&file->sheet, first, numeric, parts.count + 1);
    bool ok = !by_member || check_members(&reading, &parts, error);
    for (size_t row = first; ok && row < sheet_rows(&file->sheet); ++row) {
        Item item = item_of(0);
        for (uint32_t i = 0; ok && i < parts.count; ++i) {
            Item part = item_of(0);
            reading.type = parts.types[i];
            ok = read_cell(&reading, row, numeric[i], &part, error);
            memcpy(item.bytes + parts.offsets[i], &part, type_info(reading.type)->bytes);
        }
        text_add(items, &item, type_info(type)->bytes);
    }
    return ok && (!items->failed || FAIL_NO_MEMORY(error));
}

static bool is_npy(const InputFile *file, const Text *contents) {
    return text_same(path_extension(file->path), "npy") || npy_starts(contents);
}

/* Whole numbers of any width become one byte each. Raw bytes are taken as they are. */
static bool read_flags(const InputFile *file, Text *items, Error *error) {
    Type type = TYPE_U8;
    if (!file->is_array) {
        return read_column((Reading){file, ARRAY_KEYS, type}, items, error);
    }
    if (!file_read(file->path, INPUT_MOST_ARRAY_BYTES, items, error)) {
        return false;
    }
    if (!is_npy(file, items)) {
        return true;
    }
    if (!npy_unwrap(items, &(NpyWish){TYPE_U8}, &type, error)) {
        return FAIL_IN(error, "%s", file->path);
    }
    items->length /= type_info(type)->bytes;
    for (size_t i = 0; !type_is_compound(type) && i < items->length; ++i) {
        items->bytes[i] = (char)(scalar_load(items->bytes, i, type_info(type)->bytes) != 0);
    }
    return type_info(type)->kind < KIND_FLOAT ||
           FAIL(error, ERROR_INPUT, "%s holds %s, and flags are booleans or whole numbers", file->path,
                type_info(type)->name);
}

/* `type` is the one that the user gave, if any, and becomes that of the file's items. */
static bool read_array(const InputFile *file, ArrayId array, bool given, const char *type_flag, Type *type, Text *items,
                       Error *error) {
    const Type asked = *type;
    const bool joined = array == ARRAY_VALUES && file->joins;
    const Type for_booleans = joined ? TYPE_BOOL : array == ARRAY_VALUES ? TYPE_I32 : TYPE_U8;
    if (!file_read(file->path, INPUT_MOST_ARRAY_BYTES, items, error)) {
        return false;
    }
    const bool npy = is_npy(file, items);
    if (npy && !npy_unwrap(items, &(NpyWish){given ? asked : for_booleans, given}, type, error)) {
        return FAIL_IN(error, "%s", file->path);
    }
    if (!npy && !given) {
        return FAIL(error, ERROR_INPUT, "%s is raw bytes, so give the type of its items with %s", file->path,
                    type_flag);
    }
    const TypeInfo *const held = type_info(*type);
    if (given && *type != asked) {
        return FAIL(error, ERROR_INPUT, "%s holds %s, not %s%s", file->path, held->name, type_info(asked)->name,
                    joined ? "; --out-type converts" : "");
    }
    for (size_t i = 0; *type == TYPE_BOOL && i < items->length; ++i) { /* to CUB, a bool is only ever 0 or 1 */
        items->bytes[i] = (char)(items->bytes[i] != 0);
    }
    return items->length % held->bytes == 0 ||
           FAIL(error, ERROR_INPUT, "%s has %zu bytes, which is not a whole number of %s items", file->path,
                items->length, held->name);
}

bool input_file_read(const InputFile *file, ArrayId array, Axis *types, const char *type_flag, Text *items,
                     Error *error) {
    if (types == NULL) {
        return read_flags(file, items, error);
    }
    const bool given = types->count > 0;
    Type type = given ? (Type)types->values[0] : TYPE_I32;
    const bool ok = file->is_array ? read_array(file, array, given, type_flag, &type, items, error)
                                   : read_column((Reading){file, array, type, given ? NULL : type_flag}, items, error);
    *types = (Axis){1, {type}};
    return ok;
}

/* Spreadsheets leave empty rows at the end, and people leave blank lines. Either may also be how a NaN was saved. */
void input_file_warn(const InputFile *file, Text *out) {
    const Sheet *const sheet = &file->sheet;
    uint32_t line = sheet_hollow_line(sheet, sheet_rows(sheet));
    for (size_t row = file->has_header ? file->header + 1 : 1; line == 0 && row < sheet_rows(sheet); ++row) {
        const uint32_t next = sheet_line(sheet, row - 1) + 1;
        line = sheet_width(sheet, row - 1) == 1 && sheet_line(sheet, row) > next ? next : 0;
    }
    if (line != 0) {
        text_put_line(out, "%s:%u: an empty row was skipped; if it stands for a missing item, fill it in", file->path,
                      line);
    }
}

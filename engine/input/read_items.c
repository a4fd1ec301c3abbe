/* The items of a CSV's column, or of a .npy or a .bin file. */
#include "engine/input/input_file.h"
#include "util/numbers.h"
#include "util/printable.h"

#include <math.h>

/* The type of an array's items. Unless the user gave it, reading them sets it. */
typedef struct {
    Type type;
    bool given;
    const char *flag; /* that gives it; NULL for flags, which become one byte each */
} ItemType;

/* One column, and how it is being read. */
typedef struct {
    const InputFile *file;
    InputKind kind;
    Type type;
    const char *unused_flag; /* the flag that sets the type, if it was not given */
    Marks marks;
    Type wider; /* that would hold the cell which failed, if the type was not given; else TYPE_COUNT */
    bool has_warned;
} Reading;

static bool parse_cell(const Marks *marks, const char *cell, Type type, Scalar *value, Error *error) {
    NumberText number;
    return (*cell != '\0' || FAIL(error, ERROR_INPUT, "the cell is empty")) &&
           marks_read(marks, cell, !type_is_float(type), &number, error) &&
           scalar_parse(type, number.text, value, error);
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
    if ((reading->kind == INPUT_KEYS && reading->file->has_flags) || reading->type == TYPE_BOOL) {
        return parse_flag(&reading->marks, cell, &item->halves[0], error);
    }
    if (!type_is_compound(reading->type) || *cell == '\0') {
        return parse_cell(&reading->marks, cell, reading->type, &item->halves[0], error);
    }
    if (reading->type != TYPE_C32) {
        return item_parse(reading->type, cell, item, error);
    }
    NumberText number; /* a complex number may be a plain one, with any decimal mark */
    return marks_read(&reading->marks, cell, false, &number, error) && item_parse(TYPE_C32, number.text, item, error);
}

/* The next of the integer types that holds the cell. They are never tried twice, so rereading comes to an end. */
static Type wider_for(const Reading *reading, const char *cell) {
    const Type *const wider_types = type_wider_integers(TYPE_I32);
    Type wider = TYPE_COUNT;
    for (uint32_t i = WIDEN_STEPS; i-- > 0 && wider_types[i] != reading->type;) {
        wider = parse_cell(&reading->marks, cell, wider_types[i], &(Scalar){0}, &(Error){0}) ? wider_types[i] : wider;
    }
    return wider;
}

/* Advice must not lead to a wrong reading: no float for a whole number, and none outright for 1.000. */
static void add_hint(const Reading *reading, size_t row, const char *cell, Error *error) {
    const char *const flag = reading->unused_flag;
    const bool is_truth = names_find(&TRUTH_NAMES, cell, &(uint32_t){0});
    if (flag != NULL && parse_cell(&reading->marks, cell, TYPE_F64, &(Scalar){0}, &(Error){0})) {
        if (!marks_read(&reading->marks, cell, true, &(NumberText){""}, &(Error){0})) {
            APPEND(error->message, "; if the column holds fractions, add %s f64", flag);
        } else if (cell[strspn(cell, "+-0123456789")] != '\0') {
            APPEND(error->message, "; add %s f32 or f64", flag);
        }
    } else if (flag != NULL && reading->kind == INPUT_VALUES &&
               (is_truth || (strpbrk(cell, "jJiI") != NULL && item_parse(TYPE_C32, cell, &(Item){{0}}, &(Error){0})))) {
        APPEND(error->message, "; add %s %s", flag, is_truth ? "bool" : "c32");
    } else if (!reading->file->has_header && row == 0 && reading->file->has_offsets) {
        APPEND(error->message, " (a header must name its column offset)");
    } else if (!reading->file->has_header && row == 0) {
        const char *const noun = input_file_noun(reading->file, reading->kind);
        APPEND(error->message, " (a header must name its column %s, or be chosen with --%s-column)",
               reading->file->is_guessed ? "key or value" : noun, noun);
    }
}

/* Whether the cell spells out a whole number, as 123 or 123.0, and the float is another. */
static bool is_rounded_whole(const char *cell, Type type, Scalar value) {
    const double magnitude = fabs(scalar_to_real(type, value));
    if (!(magnitude >= (double)((uint64_t)2 << TYPES[type].fraction_bits))) {
        return false;
    }
    const char *const digits = cell + strspn(cell, "+-0");
    const size_t count = strspn(digits, "0123456789");
    NumberText kept;
    FORMAT(kept.text, "%.0f", magnitude);
    return digits[count + strspn(digits + count, ".,0")] == '\0' &&
           (strlen(kept.text) != count || strncmp(kept.text, digits, count) != 0);
}

static bool read_cell(Reading *reading, size_t row, int32_t column, Item *value, Error *error) {
    const InputFile *const file = reading->file;
    const Sheet *const sheet = &file->sheet;
    if (sheet_hollow_line(sheet, row) != 0 && (file->has_header || row > 0)) {
        return FAIL(error, ERROR_INPUT,
                    "%s:%u: this row inside the data has only empty cells; fill it in (nan is a float), or delete it",
                    file->path, sheet_hollow_line(sheet, row));
    }
    if (!file->has_header && sheet_width(sheet, row) > 1) {
        const char *const noun = input_file_noun(file, reading->kind);
        const ShortText one = file->has_offsets ? short_printf("one of them offset, with an offset on each line")
                                                : short_printf("one of them %s, or --%s-column", noun, noun);
        return FAIL(
            error, ERROR_INPUT,
            "%s:%u: several columns need a header that names %s; one column with decimal commas needs a header too",
            file->path, sheet_line(sheet, row),
            file->is_guessed ? "them key and value, or --key-column and --value-column" : one.text);
    }
    const char *const cell = sheet_cell(sheet, row, column);
    if (!parse_item(reading, cell, value, error)) {
        reading->wider = reading->unused_flag != NULL ? wider_for(reading, cell) : TYPE_COUNT;
        add_hint(reading, row, cell, error);
        return FAIL_IN(error, "%s:%u: %s", file->path, sheet_line(sheet, row),
                       file->has_header ? sheet_cell(sheet, file->header, column)
                                        : input_file_noun(reading->file, reading->kind));
    }
    if (!reading->has_warned && type_is_float(reading->type) &&
        is_rounded_whole(cell, reading->type, value->halves[0])) {
        text_put_line(file->warnings,
                      "%s:%u: %s rounds the whole number %.60s to %s; an integer type keeps every digit", file->path,
                      sheet_line(sheet, row), TYPES[reading->type].name, cell,
                      scalar_text(reading->type, value->halves[0]).text);
        reading->has_warned = true;
    }
    return true;
}

static bool read_rows(Reading *reading, Type type, const Columns *columns, Text *items, Error *error) {
    const InputFile *const file = reading->file;
    const Parts parts = columns->count > 1 ? type_parts(type) : (Parts){1, {type}};
    if (parts.count != columns->count) {
        return FAIL(
            error, ERROR_INPUT,
            "%s:%u: its columns %s to %s hold %u of a tuple's members, and %s has %u; give a --type such as f32+i32",
            file->path, sheet_line(&file->sheet, file->header),
            sheet_cell(&file->sheet, file->header, columns->places[0]),
            sheet_cell(&file->sheet, file->header, columns->places[columns->count - 1]), columns->count,
            type_info(type)->name, parts.count);
    }
    bool ok = true;
    for (size_t row = file->has_header ? file->header + 1 : 0; ok && row < sheet_rows(&file->sheet); ++row) {
        Item item = item_of(0);
        for (uint32_t i = 0; ok && i < parts.count; ++i) {
            Item part = item_of(0);
            reading->type = parts.types[i];
            ok = read_cell(reading, row, columns->places[i], &part, error);
            memcpy(item.bytes + parts.offsets[i], &part, type_info(reading->type)->bytes);
        }
        text_add(items, &item, type_info(type)->bytes);
    }
    return ok && (!items->failed || FAIL_NO_MEMORY(error));
}

/* The other array's column is read as numbers too, so it may show which the decimal mark is. */
static Marks marks_of_data(const InputFile *file, InputKind kind, const Columns *columns) {
    int32_t numeric[COUNT_OF(columns->places) + 1];
    Columns other;
    memcpy(numeric, columns->places, sizeof columns->places);
    numeric[columns->count] =
        input_file_columns(file, input_other_kind(kind), &other, &(Error){0}) ? other.places[0] : SHEET_NO_COLUMN;
    return marks_of(&file->sheet, file->has_header ? file->header + 1 : 0, numeric, columns->count + 1);
}

static bool read_table(InputFile *file, InputKind kind, ItemType *type, Text *items, Error *error) {
    Columns columns;
    if (!input_file_columns(file, kind, &columns, error)) {
        return false;
    }
    Reading reading = {file, kind, .unused_flag = type->given ? NULL : type->flag,
                       .marks = marks_of_data(file, kind, &columns), .wider = type->type};
    bool ok = false;
    do {
        type->type = reading.wider;
        reading.wider = TYPE_COUNT;
        items->length = 0;
        ok = read_rows(&reading, type->type, &columns, items, error);
    } while (!ok && reading.wider != TYPE_COUNT);
    return ok;
}

static bool take_items(InputFile *file, InputKind kind, const NpyWish *wish, Type *type, Text *items, Error *error) {
    Columns columns;
    if (!file->is_npy) {
        *items = file->contents;
        file->contents = (Text){0};
        *type = wish->type;
        return true;
    }
    return input_file_columns(file, kind, &columns, error) &&
           (npy_read(&file->npy, &file->contents, &columns, wish, type, items, error) ||
            FAIL_IN(error, "%s", file->path));
}

/* Whole numbers of any width become one byte each. Raw bytes are taken as they are. */
static bool read_flags(InputFile *file, Text *items, Error *error) {
    Type type = TYPE_U8;
    if (!take_items(file, INPUT_KEYS, &(NpyWish){TYPE_U8}, &type, items, error)) {
        return false;
    }
    if (type_info(type)->kind >= KIND_FLOAT) {
        return FAIL(error, ERROR_INPUT, "%s holds %s, and flags are booleans or whole numbers", file->path,
                    type_info(type)->name);
    }
    items->length /= type_info(type)->bytes;
    for (size_t i = 0; file->is_npy && i < items->length; ++i) {
        items->bytes[i] = (char)(scalar_load(items->bytes, i, type_info(type)->bytes) != 0);
    }
    return true;
}

static bool read_array(InputFile *file, InputKind kind, ItemType *type, Text *items, Error *error) {
    const Type asked = type->type;
    const bool joined = kind == INPUT_VALUES && file->joins;
    const Type for_booleans = joined ? TYPE_BOOL : kind == INPUT_VALUES ? TYPE_I32 : TYPE_U8;
    if (!file->is_npy && !type->given) {
        return FAIL(error, ERROR_INPUT, "%s is raw bytes, so give the type of its items with %s", file->path,
                    type->flag);
    }
    if (!take_items(file, kind, &(NpyWish){type->given ? asked : for_booleans, type->given, file->matrix}, &type->type,
                    items, error)) {
        return false;
    }
    const TypeInfo *const held = type_info(type->type);
    if (type->given && type->type != asked) {
        return FAIL(error, ERROR_INPUT, "%s holds %s, not %s%s", file->path, held->name, type_info(asked)->name,
                    joined ? "; --out-type converts" : "");
    }
    for (size_t i = 0; type->type == TYPE_BOOL && i < items->length; ++i) { /* to CUB, a bool is only ever 0 or 1 */
        items->bytes[i] = (char)(items->bytes[i] != 0);
    }
    return items->length % held->bytes == 0 ||
           FAIL(error, ERROR_INPUT, "%s has %zu bytes, which is not a whole number of %s items", file->path,
                items->length, held->name);
}

bool input_file_read(InputFile *file, InputKind kind, FieldId typed_by, Axes *axes, Text *items, Error *error) {
    if (typed_by == FIELD_COUNT) {
        return file->is_array ? read_flags(file, items, error)
                              : read_table(file, kind, &(ItemType){TYPE_U8}, items, error);
    }
    const bool given = axes_given(axes, typed_by);
    ItemType type = {given ? (Type)axes->axis[typed_by].values[0] : TYPE_I32, given, FIELDS[typed_by].flag};
    const bool ok = (file->is_array ? read_array : read_table)(file, kind, &type, items, error);
    axes_set(axes, typed_by, type.type);
    return ok;
}

#include "engine/input/input_file.h"

#include "util/decode.h"
#include "util/files.h"
#include "util/printable.h"

#include <ctype.h>
#include <strings.h>

const char *input_file_noun(const InputFile *file, InputKind kind) {
    return kind == INPUT_VALUES ? "value" : file->has_flags ? "flag" : file->has_offsets ? "offset" : "key";
}

bool input_path_is_array(const char *path) {
    return path != NULL && (text_same(path_extension(path), "npy") || text_same(path_extension(path), "bin"));
}

/* A tuple's members have a column each. */
static ItemText member_name(const InputFile *file, uint32_t member) {
    ItemText name;
    FORMAT(name.text, "%s_%c", file->columns[INPUT_VALUES], 'a' + member);
    return name;
}

static bool parse_sheet(InputFile *file, const Text *contents, char delimiter, Error *error) {
    sheet_free(&file->sheet);
    if (!sheet_parse(&file->sheet, file->path, contents, delimiter, error)) {
        return false;
    }
    file->has_header = false;
    for (InputKind kind = INPUT_KINDS; !file->has_header && kind-- > 0;) {
        file->has_header =
            file->columns[kind] != NULL &&
            (sheet_find_header(&file->sheet, file->columns[kind], &file->header) ||
             (kind == INPUT_VALUES && sheet_find_header(&file->sheet, member_name(file, 0).text, &file->header)));
    }
    return true;
}

/* numpy.savetxt writes its header as a comment, and by default puts spaces between the columns. */
static bool parse_with_commented_header(InputFile *file, Text *contents, Error *error) {
    const char *line = contents->bytes;
    for (const char *next = line; *next == '#'; next += strspn(next, "\r\n")) {
        line = next;
        next += strcspn(next, "\r\n");
    }
    const size_t before = (size_t)(line - contents->bytes);
    Text bare = {0};
    text_add(&bare, contents->bytes, before);
    text_put(&bare, line + 1 + strspn(line + 1, " "));
    /* A comment that is no header keeps its mark, or "# 1000" would become an item. */
    const bool ok = (!bare.failed || FAIL_NO_MEMORY(error)) && parse_sheet(file, &bare, SHEET_ANY_DELIMITER, error) &&
                    (file->has_header || parse_sheet(file, &bare, ' ', error)) &&
                    (file->has_header || parse_sheet(file, contents, SHEET_ANY_DELIMITER, error));
    if (ok && file->has_header) {
        text_free(contents);
        *contents = bare;
    } else {
        text_free(&bare);
    }
    return ok;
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
    return sheet_width(&file->sheet, file->header) == 1 && file->sheet.delimiter == ',' &&
           parse_sheet(file, contents, '\t', &(Error){0}) && file->has_header &&
           sheet_check_shape(&file->sheet, file->path, file->header, error);
}

static int32_t whole_column(const InputFile *file, InputKind kind) {
    return file->has_header && file->columns[kind] != NULL
               ? sheet_column(&file->sheet, file->header, file->columns[kind])
               : SHEET_NO_COLUMN;
}

static int32_t member_column(const InputFile *file, InputKind kind, uint32_t member) {
    return file->has_header && kind == INPUT_VALUES && file->columns[kind] != NULL
               ? sheet_column(&file->sheet, file->header, member_name(file, member).text)
               : SHEET_NO_COLUMN;
}

bool input_file_has(const InputFile *file, InputKind kind) {
    return whole_column(file, kind) != SHEET_NO_COLUMN || member_column(file, kind, 0) != SHEET_NO_COLUMN;
}

static bool no_such_column(const InputFile *file, InputKind kind, Error *error) {
    const size_t header = file->has_header ? file->header : 0;
    const bool any = sheet_rows(&file->sheet) > 0;
    if (file->columns[kind] == NULL) {
        return FAIL(error, ERROR_INPUT, "%s: its column %s was chosen for the %ss, so choose the %ss' with --%s-column",
                    file->path, input_file_noun(file, kind), input_file_noun(file, input_other_kind(kind)),
                    input_file_noun(file, kind), input_file_noun(file, kind));
    }
    if (file->has_offsets) {
        return FAIL(error, ERROR_INPUT, "%s has no column named offset", file->path);
    }
    error_set(error, ERROR_INPUT, "%s:%u: there is no column named %.60s; choose with --%s-column from", file->path,
              any ? sheet_line(&file->sheet, header) : 1, file->columns[kind], input_file_noun(file, kind));
    for (int32_t column = 0; any && (uint32_t)column < sheet_width(&file->sheet, header); ++column) {
        APPEND(error->message, "%s '%.40s'", column > 0 ? "," : "", sheet_cell(&file->sheet, header, column));
    }
    APPEND(error->message, "%s", kind == INPUT_KEYS && file->has_flags ? "; or give --flags FILE or --where" : "");
    return false;
}

bool input_file_resembles(const InputFile *file, InputKind kind, const char *name) {
    const char *const noun = input_file_noun(file, kind);
    return strcasestr(name, noun) != NULL || text_distance(name, noun) <= (kind == INPUT_KEYS ? 1U : 2U);
}

bool input_file_columns(const InputFile *file, InputKind kind, Columns *columns, Error *error) {
    *columns = (Columns){1, {file->has_header ? whole_column(file, kind) : 0}};
    if (columns->places[0] != SHEET_NO_COLUMN) {
        return true;
    }
    for (columns->count = 0; columns->count < COUNT_OF(columns->places); ++columns->count) {
        columns->places[columns->count] = member_column(file, kind, columns->count);
        if (columns->places[columns->count] == SHEET_NO_COLUMN) {
            break;
        }
    }
    for (uint32_t later = columns->count + 1; later < TYPE_MOST_MEMBERS && columns->count > 0; ++later) {
        if (member_column(file, kind, later) != SHEET_NO_COLUMN) {
            return FAIL(error, ERROR_INPUT, "%s has %s, but no %s", file->path, member_name(file, later).text,
                        member_name(file, columns->count).text);
        }
    }
    return columns->count > 1 || (columns->count == 0 ? no_such_column(file, kind, error)
                                                      : FAIL(error, ERROR_INPUT, "%s has %s, but no %s", file->path,
                                                             member_name(file, 0).text, member_name(file, 1).text));
}

/* The member that a field's name stands for, from a to d; or TYPE_MOST_MEMBERS. */
static uint32_t member_named(const char *name) {
    const uint32_t member = (uint32_t)(tolower((unsigned char)name[0]) - 'a');
    return member < TYPE_MOST_MEMBERS && name[1] == '\0' ? member : TYPE_MOST_MEMBERS;
}

typedef enum { MEMBERS_NONE, MEMBERS_BY_NAME, MEMBERS_IN_ORDER } Members;

static bool is_key_field(const InputFile *file, const char *name) {
    return sheet_same_name(name, "key") || sheet_same_name(name, "flag") ||
           (file->columns[INPUT_KEYS] != NULL && sheet_same_name(name, file->columns[INPUT_KEYS]));
}

/* Fields are a tuple's members if they have the members' names. With other names they are members in order, unless one
 * looks like a column's name and no --type says that all are meant. */
static Members find_members(const InputFile *file) {
    uint32_t others = 0;
    uint32_t letters = 0;
    bool like_column = false;
    bool has_value = false;
    bool has_index = false; /* which pandas' to_records adds */
    for (uint32_t i = 0; i < file->npy.count; ++i) {
        const char *const name = file->npy.fields[i].name.text;
        if (strncasecmp(name, "value_", strlen("value_")) == 0 && member_named(name + strlen("value_")) == 0) {
            return MEMBERS_NONE;
        }
        has_value |= sheet_same_name(name, "value");
        has_index |= sheet_same_name(name, "index");
        others += !is_key_field(file, name);
        letters |= is_key_field(file, name) ? 0 : 1U << member_named(name);
        like_column |= input_file_resembles(file, INPUT_KEYS, name) || input_file_resembles(file, INPUT_VALUES, name);
    }
    const uint32_t named = letters & ((1U << TYPE_MOST_MEMBERS) - 1);
    const bool has_only_members = letters == named && (named & (named + 1)) == 0 && others <= TYPE_MOST_MEMBERS;
    const bool is_a_table =
        others != file->npy.count || others > TYPE_MOST_MEMBERS || has_index; /* so others are ignored */
    if (others >= 2 && (has_only_members || (is_a_table && !has_value && named >= 3 && (named & (named + 1)) == 0))) {
        return MEMBERS_BY_NAME;
    }
    if (others < 2 || others > TYPE_MOST_MEMBERS) {
        return MEMBERS_NONE;
    }
    return others == file->npy.count && (!like_column || others == file->members_given) ? MEMBERS_IN_ORDER
                                                                                        : MEMBERS_NONE;
}

/* A structured array's names become the header of a sheet, so that its fields are found just as a CSV's columns are. */
static bool name_fields(InputFile *file, Error *error) {
    const Members members =
        file->chosen[INPUT_VALUES] != NULL || file->columns[INPUT_VALUES] == NULL ? MEMBERS_NONE : find_members(file);
    Text line = {0};
    for (uint32_t i = 0; i < file->npy.count; ++i) {
        const char *const name = file->npy.fields[i].name.text;
        const uint32_t member = members == MEMBERS_IN_ORDER ? i : member_named(name);
        text_put(&line, i > 0 ? "," : "");
        const bool is_member = members != MEMBERS_NONE && !is_key_field(file, name) && member < TYPE_MOST_MEMBERS;
        sheet_write_cell(&line, is_member ? member_name(file, member).text : name);
        if (member_named(name) < file->npy.count && member_named(name) != member) {
            text_put_line(file->warnings, "%s: its fields are a tuple's members in order, so the field %s is member %c",
                          file->path, name, 'a' + member);
        }
    }
    const bool ok = sheet_parse(&file->sheet, file->path, &line, ',', error);
    file->has_header = ok && sheet_rows(&file->sheet) > 0;
    text_free(&line);
    return ok && (!file->has_header || sheet_check_shape(&file->sheet, file->path, 0, error));
}

static bool open_array(InputFile *file, Error *error) {
    if (!file_read(file->path, INPUT_MOST_ARRAY_BYTES, &file->contents, error)) {
        return false;
    }
    file->is_npy = text_same(path_extension(file->path), "npy") || npy_starts(&file->contents);
    if (file->is_npy && !npy_parse_header(&file->contents, &file->npy, error)) {
        return FAIL_IN(error, "%s", file->path);
    }
    return !file->npy.is_structured || name_fields(file, error);
}

static bool open_table(InputFile *file, Error *error) {
    Text contents = {0};
    const bool ok =
        file_read(strcmp(file->path, "-") == 0 ? "/dev/stdin" : file->path, SHEET_MOST_BYTES, &contents, error) &&
        text_decode(&contents, file->path, error) && parse_table(file, &contents, error);
    text_free(&contents);
    return ok;
}

bool input_file_open(InputFile *file, Error *error) {
    const char *const *const chosen = file->chosen;
    file->is_array = input_path_is_array(file->path);
    for (InputKind kind = 0; kind < INPUT_KINDS; ++kind) {
        const char *const other = chosen[input_other_kind(kind)];
        const char *const usual =
            other != NULL && sheet_same_name(other, input_file_noun(file, kind)) ? NULL : input_file_noun(file, kind);
        file->columns[kind] = chosen[kind] != NULL ? chosen[kind] : usual;
    }
    bool ok = file->path == NULL || (file->is_array ? open_array(file, error) : open_table(file, error));
    for (InputKind kind = 0; ok && kind < INPUT_KINDS; ++kind) {
        if (chosen[kind] != NULL && file->is_array && !file->has_header) {
            return FAIL(error, ERROR_INPUT, "--%s-column is for a CSV or a structured array, and %s is a plain array",
                        input_file_noun(file, kind), file->path);
        }
        ok = chosen[kind] == NULL || input_file_has(file, kind) || no_such_column(file, kind, error);
    }
    return ok;
}

void input_file_close(InputFile *file) {
    sheet_free(&file->sheet);
    text_free(&file->contents);
}

/* Spreadsheets leave empty rows at the end, and people leave blank lines. Either may also be how a NaN was saved. */
void input_file_warn(const InputFile *file) {
    const Sheet *const sheet = &file->sheet;
    uint32_t line = sheet_hollow_line(sheet, sheet_rows(sheet));
    for (size_t row = file->has_header ? file->header + 1 : 1; line == 0 && row < sheet_rows(sheet); ++row) {
        const uint32_t next = sheet_line(sheet, row - 1) + 1;
        line = sheet_width(sheet, row - 1) == 1 && sheet_line(sheet, row) > next ? next : 0;
    }
    if (line != 0) {
        text_put_line(file->warnings, "%s:%u: an empty row was skipped; if it stands for a missing item, fill it in",
                      file->path, line);
    }
}

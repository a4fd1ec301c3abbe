#include "engine/input/npy.h"

#include "tuning/problem/scalar.h"

#include <inttypes.h>
#include <stdlib.h>

/* What follows 'key': in the header, which is a Python dictionary. */
static const char *header_value(const char *header, const char *key) {
    const char *at = strstr(header, key);
    for (const char *later = at; later != NULL; later = strstr(later + 1, key)) { /* a field may have that name too */
        at = later[strlen(key) + strspn(later + strlen(key), "'\" ")] == ':' ? later : at;
    }
    return at != NULL ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

/* How the file holds an item. */
typedef struct {
    Type type;
    uint32_t bytes;
    uint32_t offsets[TYPE_MOST_MEMBERS];
    bool big_endian[TYPE_MOST_MEMBERS];
} Record;

static ShortText quoted(const char *at) {
    return short_printf("%.*s", (int32_t)MIN(strcspn(at, "'\""), 30), at);
}

static const char *without_order(const char *code) {
    return code + (*code != '\0' && strchr("<>|=", *code) != NULL);
}

/* NumPy saves padding, and a type that it does not know such as bfloat16, as raw bytes: V2. */
static bool is_raw(const char *code) {
    return *without_order(code) == 'V';
}

/* Text and dates have a size too, so that a field of them can be passed over. 0 for Python objects. */
static uint32_t bytes_of(const char *code) {
    enum { MOST_UNITS = 1 << 20, UNICODE_BYTES = 4 };
    const char *const kind = without_order(code);
    const uint64_t units = *kind != '\0' && *kind != 'O' ? strtoull(kind + 1, NULL, 10) : 0;
    return units <= MOST_UNITS ? (uint32_t)units * (*kind == 'U' ? UNICODE_BYTES : 1) : 0;
}

static bool not_a_number(const char *code, Error *error) {
    return FAIL(error, ERROR_INPUT, "its dtype '%s' is not a plain integer, float, complex number or bool", code);
}

static bool find_type(const char *code, const NpyWish *wish, Type *type, Error *error) {
    if (is_raw(code)) {
        *type = wish->type;
        return (wish->given && type_info(*type)->bytes == bytes_of(code)) ||
               FAIL(error, ERROR_INPUT, "its items are %u raw bytes each; name a type of that size%s", bytes_of(code),
                    bytes_of(code) == 2 ? ", as in --type bf16" : " with --type");
    }
    if (strcmp(without_order(code), "c16") == 0) {
        return tuple_of((const Type[]){TYPE_F64, TYPE_F64}, 2, type, error);
    }
    for (*type = 0; *type < TYPE_COUNT; ++*type) {
        if (TYPES[*type].npy != NULL && strcmp(without_order(code), TYPES[*type].npy) == 0) {
            return true;
        }
    }
    return not_a_number(code, error);
}

static bool add_field(NpyHeader *header, ShortText name, ShortText code, Error *error) {
    const bool is_padding = header->is_structured && name.text[0] == '\0' && is_raw(code.text);
    if (header->count == NPY_MOST_FIELDS) {
        return FAIL(error, ERROR_INPUT, "it has more than %d fields", NPY_MOST_FIELDS);
    }
    header->fields[header->count] = (struct NpySavedField){name, code, header->record_bytes};
    header->count += !is_padding;
    header->record_bytes += bytes_of(code.text);
    return bytes_of(code.text) > 0 || not_a_number(code.text, error);
}

/* [('a', '<f4'), ('', '|V4'), ('b', '<i8')] */
static bool parse_fields(const char *at, NpyHeader *header, Error *error) {
    for (at += strspn(at, "[ "); *at == '('; at += strspn(at, "), ")) {
        const char *const name_end = at[1] == '\'' || at[1] == '"' ? strchr(at + 2, at[1]) : NULL;
        const char *const start = name_end != NULL ? name_end + 1 + strspn(name_end + 1, ", '\"") : "";
        const ShortText code = quoted(start);
        const char *const end = start + strlen(code.text) + strspn(start + strlen(code.text), "'\"");
        if (name_end == NULL || *end != ')') {
            return FAIL(error, ERROR_INPUT, "its fields are not all single numbers");
        }
        if (!add_field(header, short_printf("%.*s", (int32_t)(name_end - at - 2), at + 2), code, error)) {
            return false;
        }
        at = end;
    }
    return (*at == ']' && header->count > 0) || FAIL(error, ERROR_INPUT, "its header has no readable list of fields");
}

bool npy_starts(const Text *contents) {
    return strncmp(text_string(contents), "\x93NUMPY", 6) == 0;
}

bool npy_parse_header(const Text *contents, NpyHeader *header, Error *error) {
    enum { MAGIC_BYTES = 8, MOST_HEADER_BYTES = 4096 };
    if (contents->length < MAGIC_BYTES + 4 || !npy_starts(contents)) {
        return FAIL(error, ERROR_INPUT, "it is not a .npy file");
    }
    const uint32_t length_bytes = contents->bytes[6] == 1 ? 2 : 4;
    const size_t header_bytes = (size_t)scalar_load(contents->bytes + MAGIC_BYTES, 0, length_bytes);
    const size_t start = MAGIC_BYTES + length_bytes + header_bytes;
    if (start > contents->length) {
        return FAIL(error, ERROR_INPUT, "it ends inside its header");
    }
    char text[MOST_HEADER_BYTES];
    FORMAT(text, "%.*s", (int32_t)MIN(header_bytes, sizeof text), contents->bytes + start - header_bytes);
    const char *const descriptor = header_value(text, "descr");
    *header = (NpyHeader){.is_structured = *descriptor == '[',
                          .shape = short_printf("%s", header_value(text, "shape")),
                          .by_columns = *header_value(text, "fortran_order") == 'T',
                          .start = start};
    return header->is_structured ? parse_fields(descriptor, header, error)
                                 : add_field(header, (ShortText){""}, quoted(descriptor), error);
}

static Record record_as_in_memory(Type type, bool big_endian) {
    Record record = {type, type_info(type)->bytes, {0}, {big_endian, big_endian, big_endian, big_endian}};
    memcpy(record.offsets, type_parts(type).offsets, sizeof record.offsets);
    return record;
}

static bool record_of_field(const NpyHeader *header, int32_t place, const NpyWish *wish, Record *record, Error *error) {
    const char *const code = header->fields[place].code.text;
    Type type = TYPE_COUNT;
    if (!find_type(code, wish, &type, error)) {
        return header->is_structured && FAIL_IN(error, "%s", header->fields[place].name.text);
    }
    *record = record_as_in_memory(type, *code == '>');
    record->bytes = header->record_bytes;
    for (uint32_t part = 0; part < TYPE_MOST_MEMBERS; ++part) {
        record->offsets[part] += header->fields[place].offset;
    }
    return true;
}

static bool record_of_members(const NpyHeader *header, const Columns *columns, const NpyWish *wish, Record *record,
                              Error *error) {
    const Parts wished = type_parts(wish->type);
    Type members[TYPE_MOST_MEMBERS];
    *record = (Record){.bytes = header->record_bytes};
    for (uint32_t i = 0; i < MIN(columns->count, TYPE_MOST_MEMBERS); ++i) {
        Record member;
        if (!record_of_field(header, columns->places[i], &(NpyWish){wished.types[i], wish->given}, &member, error)) {
            return false;
        }
        members[i] = member.type;
        record->offsets[i] = member.offsets[0];
        record->big_endian[i] = member.big_endian[0];
    }
    return tuple_of(members, columns->count, &record->type, error);
}

/* Whether a matrix of that type, with that many columns, holds the wished tuple in each row. */
static bool rows_are_tuples(Type type, uint64_t columns, const NpyWish *wish) {
    const Parts parts = type_parts(wish->type);
    bool alike = wish->given && type_is_tuple(wish->type) && parts.count == columns;
    for (uint32_t i = 0; alike && i < parts.count; ++i) {
        alike = parts.types[i] == type;
    }
    return alike;
}

/* Takes any shape with at most one dimension above 1, a matrix of tuples, or one that is wished for. */
static bool parse_count(const NpyHeader *header, const NpyWish *wish, Record *record, uint64_t *count, Error *error) {
    const char *const shape = header->shape.text;
    *count = 1;
    const char *at = shape + (*shape == '(');
    for (uint32_t dimension = 0; *shape == '(' && *at >= '0' && *at <= '9'; ++dimension) {
        char *end = NULL;
        const uint64_t extent = strtoull(at, &end, 10);
        at = end + strspn(end, "L, ");
        if (dimension == 1 && *at == ')' && !header->is_structured && rows_are_tuples(record->type, extent, wish)) {
            *record = record_as_in_memory(wish->type, record->big_endian[0]);
            return !header->by_columns ||
                   FAIL(error, ERROR_INPUT, "it is saved column by column; save np.ascontiguousarray of it");
        }
        if (dimension == 1 && *at == ')' && wish->matrix != NULL) {
            *wish->matrix = (NpyMatrix){true, *count, extent};
            return !__builtin_mul_overflow(*count, extent, count) || FAIL(error, ERROR_INPUT, "its shape is too large");
        }
        if (extent != 1 && *count != 1) {
            const char *const name = type_info(record->type)->name;
            return FAIL(error, ERROR_INPUT,
                        "it has more than one dimension, of shape %.*s and type %s; save it flattened, or as a matrix "
                        "with a --type that has that type for each column, such as %s+%s; --primitive segmented_scan "
                        "scans the rows of a matrix of values, without --segments or --offsets",
                        (int32_t)MIN(strcspn(shape, ")") + 1, 60), shape, name, name, name);
        }
        *count *= extent;
    }
    return (*shape == '(' && *at == ')') || FAIL(error, ERROR_INPUT, "its header has no readable shape");
}

static bool is_as_in_memory(const Record *record) {
    const Record wanted = record_as_in_memory(record->type, false);
    bool same = record->bytes == wanted.bytes;
    for (uint32_t part = 0; part < type_parts(record->type).count; ++part) {
        same = same && !record->big_endian[part] && record->offsets[part] == wanted.offsets[part];
    }
    return same;
}

static void repack(const char *records, uint64_t count, const Record *record, Text *items) {
    const Parts parts = type_parts(record->type);
    for (; count > 0; --count, records += record->bytes) {
        char item[TYPE_MOST_BYTES] = {0};
        for (uint32_t part = 0; part < parts.count; ++part) {
            const uint32_t bytes = TYPES[parts.types[part]].bytes;
            for (uint32_t i = 0; i < bytes; ++i) {
                item[parts.offsets[part] + i] =
                    records[record->offsets[part] + (record->big_endian[part] ? bytes - 1 - i : i)];
            }
        }
        text_add(items, item, type_info(record->type)->bytes);
    }
}

static bool widen_truths(Text *items, Type type, Error *error) {
    const size_t count = items->length;
    const Scalar one = scalar_from_integer(type, 1);
    if (!text_reserve(items, count * (type_info(type)->bytes - 1))) {
        return FAIL_NO_MEMORY(error);
    }
    for (size_t i = count; i-- > 0;) {
        scalar_store(items->bytes, i, type_info(type)->bytes, items->bytes[i] != 0 ? one : 0);
    }
    items->length = count * type_info(type)->bytes;
    return true;
}

bool npy_read(const NpyHeader *header, Text *contents, const Columns *columns, const NpyWish *wish, Type *type,
              Text *items, Error *error) {
    Record record;
    uint64_t count = 0;
    if (!(columns->count == 1 ? record_of_field(header, columns->places[0], wish, &record, error)
                              : record_of_members(header, columns, wish, &record, error)) ||
        !parse_count(header, wish, &record, &count, error)) {
        return false;
    }
    const size_t bytes = contents->length - header->start;
    *type = record.type;
    if (bytes % record.bytes != 0 || bytes / record.bytes != count) {
        return FAIL(error, ERROR_INPUT, "its header promises %" PRIu64 " items of %u bytes, but %zu bytes follow",
                    count, record.bytes, bytes);
    }
    if (header->by_columns && wish->matrix != NULL && wish->matrix->is_one) {
        const NpyMatrix *const matrix = wish->matrix;
        for (uint64_t i = 0; i < count; ++i) {
            const uint64_t place = i % matrix->columns * matrix->rows + i / matrix->columns;
            repack(contents->bytes + header->start + place * record.bytes, 1, &record, items);
        }
    } else if (header->is_structured || !is_as_in_memory(&record)) {
        repack(contents->bytes + header->start, count, &record, items);
    } else { /* the file may be half of the host's memory, so it is not copied */
        memmove(contents->bytes, contents->bytes + header->start, bytes);
        contents->length = bytes;
        *items = *contents;
        *contents = (Text){0};
    }
    if (*type == TYPE_BOOL && !type_is_compound(wish->type)) {
        *type = wish->type;
        return widen_truths(items, *type, error);
    }
    return !items->failed || FAIL_NO_MEMORY(error);
}

static ShortText code_of(Type type) {
    const TypeInfo *const info = type_info(type);
    return info->npy != NULL ? short_printf("'%c%s'", info->bytes > 1 ? '<' : '|', info->npy)
                             : short_printf("'|V%u'", info->bytes);
}

/* Spaces make the items start at a multiple of 64 bytes. */
void npy_put_header(const NpyField *fields, uint32_t count, uint64_t rows, const NpyMatrix *matrix, Text *out) {
    enum { PREFIX_BYTES = 10, ALIGNMENT = 64 };
    char header[512] = "{'descr': ";
    for (uint32_t i = 0; count > 1 && i < count; ++i) {
        APPEND(header, "%s('%s', %s)", i > 0 ? ", " : "[", fields[i].name, code_of(fields[i].type).text);
    }
    APPEND(header, "%s", count > 1 ? "]" : code_of(fields[0].type).text);
    APPEND(header, ", 'fortran_order': False, 'shape': (%" PRIu64 ",%s), }", matrix->is_one ? matrix->rows : rows,
           matrix->is_one ? short_printf(" %" PRIu64, matrix->columns).text : "");
    const size_t length = (PREFIX_BYTES + strlen(header) + ALIGNMENT) / ALIGNMENT * ALIGNMENT - PREFIX_BYTES;
    text_add(out, "\x93NUMPY\x01", PREFIX_BYTES - 2);
    text_add(out, (const uint8_t[]){(uint8_t)length, (uint8_t)(length >> 8)}, 2);
    text_printf(out, "%-*s\n", (int32_t)length - 1, header);
}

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
static bool is_raw(const char *code, uint64_t *bytes) {
    return *without_order(code) == 'V' && text_to_u64(without_order(code) + 1, bytes);
}

static bool find_type(const char *code, Type *type, Error *error) {
    for (*type = 0; *type < TYPE_COUNT; ++*type) {
        if (TYPES[*type].npy != NULL && strcmp(without_order(code), TYPES[*type].npy) == 0) {
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "its dtype '%s' is not a plain integer, float or bool, or complex64", code);
}

/* [('a', '<f4'), ('', '|V4'), ('b', '<i8')] */
static bool parse_fields(const char *at, Record *record, Error *error) {
    Type members[TYPE_MOST_MEMBERS + 1];
    uint32_t count = 0;
    for (at += strspn(at, "[ "); *at == '(' && count < COUNT_OF(members); at += strspn(at, "), ")) {
        const char *const name_end = at[1] != '\0' ? strchr(at + 2, at[1]) : NULL;
        const char *const start = name_end != NULL ? name_end + 1 + strspn(name_end + 1, ", '\"") : "";
        const ShortText code = quoted(start);
        uint64_t bytes = 0;
        at = start + strlen(code.text) + strspn(start + strlen(code.text), "'\"");
        if (name_end == NULL || *at != ')') {
            return FAIL(error, ERROR_INPUT, "its fields are not all single numbers");
        }
        const bool is_padding = name_end[-1] == *name_end && is_raw(code.text, &bytes) && bytes < TYPE_MOST_BYTES;
        if (!is_padding && !find_type(code.text, &members[count], error)) {
            return false;
        }
        if (!is_padding) {
            record->offsets[count % TYPE_MOST_MEMBERS] = record->bytes;
            record->big_endian[count % TYPE_MOST_MEMBERS] = code.text[0] == '>';
            bytes = TYPES[members[count++]].bytes;
        }
        record->bytes += (uint32_t)bytes;
    }
    return tuple_of(members, count, &record->type, error);
}

static Record record_as_in_memory(Type type, bool big_endian) {
    Record record = {type, type_info(type)->bytes, {0}, {big_endian, big_endian, big_endian, big_endian}};
    memcpy(record.offsets, type_parts(type).offsets, sizeof record.offsets);
    return record;
}

static bool parse_record(const char *descriptor, const NpyWish *wish, Record *record, Error *error) {
    const ShortText code = quoted(descriptor);
    uint64_t bytes = 0;
    Type type = wish->type;
    *record = (Record){0};
    if (*descriptor == '[') {
        return parse_fields(descriptor, record, error);
    }
    if (is_raw(code.text, &bytes) && !(wish->given && type_info(type)->bytes == bytes)) {
        return FAIL(error, ERROR_INPUT, "its items are %" PRIu64 " raw bytes each; name a type of that size%s", bytes,
                    bytes == 2 ? ", as in --type bf16" : " with --type");
    }
    const bool ok = bytes != 0 || find_type(code.text, &type, error);
    *record = record_as_in_memory(ok ? type : TYPE_U8, code.text[0] == '>');
    return ok;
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

/* Any shape with at most one dimension above 1, or a matrix of tuples. */
static bool parse_count(const char *header, const NpyWish *wish, Record *record, uint64_t *count, Error *error) {
    const char *const shape = header_value(header, "shape");
    *count = 1;
    const char *at = shape + (*shape == '(');
    for (uint32_t dimension = 0; *shape == '(' && *at >= '0' && *at <= '9'; ++dimension) {
        char *end = NULL;
        const uint64_t extent = strtoull(at, &end, 10);
        at = end + strspn(end, "L, ");
        if (dimension == 1 && *at == ')' && rows_are_tuples(record->type, extent, wish)) {
            *record = record_as_in_memory(wish->type, record->big_endian[0]);
            return *header_value(header, "fortran_order") != 'T' ||
                   FAIL(error, ERROR_INPUT, "it is saved column by column; save np.ascontiguousarray of it");
        }
        if (extent != 1 && *count != 1) {
            const char *const name = type_info(record->type)->name;
            return FAIL(error, ERROR_INPUT,
                        "it has more than one dimension, of shape %.*s and type %s; save it flattened, or as a matrix "
                        "with a --type that has that type for each column, such as %s+%s",
                        (int32_t)MIN(strcspn(shape, ")") + 1, 60), shape, name, name, name);
        }
        *count *= extent;
    }
    return (*shape == '(' && *at == ')') || FAIL(error, ERROR_INPUT, "its header has no readable shape");
}

/* Into C's layout and this machine's byte order. */
static bool repack(Text *items, const Record *record, Error *error) {
    const Parts parts = type_parts(record->type);
    const Record wanted = record_as_in_memory(record->type, false);
    bool same = record->bytes == wanted.bytes;
    for (uint32_t part = 0; part < parts.count; ++part) {
        same = same && !record->big_endian[part] && record->offsets[part] == wanted.offsets[part];
    }
    Text packed = {0};
    for (size_t at = 0; !same && at < items->length; at += record->bytes) {
        char item[TYPE_MOST_BYTES] = {0};
        for (uint32_t part = 0; part < parts.count; ++part) {
            const uint32_t bytes = TYPES[parts.types[part]].bytes;
            for (uint32_t i = 0; i < bytes; ++i) {
                item[wanted.offsets[part] + i] =
                    items->bytes[at + record->offsets[part] + (record->big_endian[part] ? bytes - 1 - i : i)];
            }
        }
        text_add(&packed, item, wanted.bytes);
    }
    if (!same) {
        text_free(items);
        *items = packed;
    }
    return !items->failed || FAIL_NO_MEMORY(error);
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

bool npy_starts(const Text *contents) {
    return strncmp(text_string(contents), "\x93NUMPY", 6) == 0;
}

bool npy_unwrap(Text *contents, const NpyWish *wish, Type *type, Error *error) {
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
    char header[MOST_HEADER_BYTES];
    FORMAT(header, "%.*s", (int32_t)MIN(header_bytes, sizeof header), contents->bytes + start - header_bytes);
    Record record;
    uint64_t count = 0;
    if (!parse_record(header_value(header, "descr"), wish, &record, error) ||
        !parse_count(header, wish, &record, &count, error)) {
        return false;
    }
    const size_t bytes = contents->length - start;
    *type = record.type;
    if (bytes % record.bytes != 0 || bytes / record.bytes != count) {
        return FAIL(error, ERROR_INPUT, "its header promises %" PRIu64 " items of %s, but %zu bytes follow", count,
                    type_info(*type)->name, bytes);
    }
    memmove(contents->bytes, contents->bytes + start, bytes);
    contents->length = bytes;
    if (*type == TYPE_BOOL && !type_is_compound(wish->type)) {
        *type = wish->type;
        return widen_truths(contents, *type, error);
    }
    return repack(contents, &record, error);
}

static ShortText code_of(Type type) {
    const TypeInfo *const info = type_info(type);
    return info->npy != NULL ? short_printf("'%c%s'", info->bytes > 1 ? '<' : '|', info->npy)
                             : short_printf("'|V%u'", info->bytes);
}

/* Spaces make the items start at a multiple of 64 bytes. */
void npy_put_header(const NpyField *fields, uint32_t count, uint64_t rows, Text *out) {
    enum { PREFIX_BYTES = 10, ALIGNMENT = 64 };
    char header[512] = "{'descr': ";
    for (uint32_t i = 0; i < count; ++i) {
        if (count == 1) {
            APPEND(header, "%s", code_of(fields[i].type).text);
        } else {
            APPEND(header, "%s('%s', %s)%s", i > 0 ? ", " : "[", fields[i].name, code_of(fields[i].type).text,
                   i + 1 < count ? "" : "]");
        }
    }
    APPEND(header, ", 'fortran_order': False, 'shape': (%" PRIu64 ",), }", rows);
    const size_t length = (PREFIX_BYTES + strlen(header) + ALIGNMENT) / ALIGNMENT * ALIGNMENT - PREFIX_BYTES;
    text_add(out, "\x93NUMPY\x01", PREFIX_BYTES - 2);
    text_add(out, (const uint8_t[]){(uint8_t)length, (uint8_t)(length >> 8)}, 2);
    text_printf(out, "%-*s\n", (int32_t)length - 1, header);
}

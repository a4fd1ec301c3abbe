#include "engine/input/npy.h"

#include "tuning/problem/scalar.h"

#include <inttypes.h>
#include <stdlib.h>

/* What follows 'key': in the header, which is a Python dictionary. */
static const char *header_value(const char *header, const char *key) {
    const char *const at = strstr(header, key);
    return at != NULL ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

/* NumPy saves a type that it does not know, such as bfloat16, as raw bytes: V2. */
static bool parse_type(const char *descriptor, const NpyWish *wish, Type *type, Error *error) {
    ShortText code;
    FORMAT(code.text, "%.*s", (int32_t)MIN(strcspn(descriptor, "'\""), 30), descriptor);
    const char *const plain = code.text + (*code.text != '\0' && strchr("<>|=", *code.text) != NULL);
    uint64_t bytes = 0;
    if (*plain == 'V' && text_to_u64(plain + 1, &bytes)) {
        *type = wish->type;
        return (wish->given && TYPES[*type].bytes == bytes) ||
               FAIL(error, ERROR_INPUT, "its items are %" PRIu64 " raw bytes each; name a type of that size%s", bytes,
                    bytes == 2 ? ", as in --type bf16" : " with --type");
    }
    for (*type = 0; *type < TYPE_COUNT; ++*type) {
        if (TYPES[*type].npy != NULL && strcmp(strcmp(plain, "b1") == 0 ? "u1" : plain, TYPES[*type].npy) == 0) {
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "its dtype '%s' is not a plain integer, float or bool", code.text);
}

/* Any shape with at most one dimension above 1. */
static bool parse_count(const char *shape, uint64_t *count, Error *error) {
    *count = 1;
    const char *at = shape + (*shape == '(');
    while (*shape == '(' && *at >= '0' && *at <= '9') {
        char *end = NULL;
        const uint64_t extent = strtoull(at, &end, 10);
        if (extent != 1 && *count != 1) {
            return FAIL(error, ERROR_INPUT, "it has more than one dimension; save it flattened");
        }
        *count *= extent;
        at = end + strspn(end, "L, ");
    }
    return (*shape == '(' && *at == ')') || FAIL(error, ERROR_INPUT, "its header has no readable shape");
}

static void swap_bytes(Text *items, size_t item_bytes) {
    for (size_t at = 0; at < items->length; at += item_bytes) {
        for (size_t i = 0; i < item_bytes / 2; ++i) {
            const char byte = items->bytes[at + i];
            items->bytes[at + i] = items->bytes[at + item_bytes - 1 - i];
            items->bytes[at + item_bytes - 1 - i] = byte;
        }
    }
}

static bool widen_truths(Text *items, Type type, Error *error) {
    const size_t count = items->length;
    const Scalar one = scalar_from_integer(type, 1);
    if (!text_reserve(items, count * (TYPES[type].bytes - 1))) {
        return FAIL_NO_MEMORY(error);
    }
    for (size_t i = count; i-- > 0;) {
        scalar_store(items->bytes, i, TYPES[type].bytes, items->bytes[i] != 0 ? one : 0);
    }
    items->length = count * TYPES[type].bytes;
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
    const char *const descriptor = header_value(header, "descr");
    uint64_t count = 0;
    if (!parse_type(descriptor, wish, type, error) || !parse_count(header_value(header, "shape"), &count, error)) {
        return false;
    }
    const size_t bytes = contents->length - start;
    if (bytes % TYPES[*type].bytes != 0 || bytes / TYPES[*type].bytes != count) {
        return FAIL(error, ERROR_INPUT, "its header promises %" PRIu64 " items of %s, but %zu bytes follow", count,
                    TYPES[*type].name, bytes);
    }
    memmove(contents->bytes, contents->bytes + start, bytes);
    contents->length = bytes;
    if (*descriptor == '>') {
        swap_bytes(contents, TYPES[*type].bytes);
    }
    if (strncmp(descriptor, "|b1", 3) == 0) {
        *type = wish->type;
        return widen_truths(contents, *type, error);
    }
    return true;
}

#include "engine/jobs/npy.h"

#include "tuning/problem/scalar.h"

#include <inttypes.h>
#include <stdlib.h>

/* What follows 'key': in the header, which is a Python dictionary. */
static const char *header_value(const char *header, const char *key) {
    const char *const at = strstr(header, key);
    return at != NULL ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(const char *descriptor, Type *type, bool *swapped, Error *error) {
    const size_t length = strcspn(descriptor, "'\"");
    *swapped = *descriptor == '>';
    for (*type = 0; length == 3 && strchr("<>|=", *descriptor) != NULL && *type < TYPE_COUNT; ++*type) {
        if (TYPES[*type].npy != NULL && strncmp(descriptor + 1, TYPES[*type].npy, 2) == 0) {
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "its dtype '%.*s' is not a plain integer or float", (int32_t)MIN(length, 30),
                descriptor);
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

bool npy_unwrap(Text *contents, Type *type, Error *error) {
    enum { MAGIC_BYTES = 8, MOST_HEADER_BYTES = 4096 };
    if (contents->length < MAGIC_BYTES + 4 || memcmp(contents->bytes, "\x93NUMPY", 6) != 0) {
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
    bool swapped = false;
    uint64_t count = 0;
    if (!parse_type(header_value(header, "descr"), type, &swapped, error) ||
        !parse_count(header_value(header, "shape"), &count, error)) {
        return false;
    }
    const size_t bytes = contents->length - start;
    if (bytes % TYPES[*type].bytes != 0 || bytes / TYPES[*type].bytes != count) {
        return FAIL(error, ERROR_INPUT, "its header promises %" PRIu64 " items of %s, but %zu bytes follow", count,
                    TYPES[*type].name, bytes);
    }
    memmove(contents->bytes, contents->bytes + start, bytes);
    contents->length = bytes;
    if (swapped) {
        swap_bytes(contents, TYPES[*type].bytes);
    }
    return true;
}

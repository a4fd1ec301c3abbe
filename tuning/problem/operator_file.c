#include "tuning/problem/operator_file.h"

#include "util/decode.h"
#include "util/hash.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { HASH_DIGITS = 12, MOST_NAME_BYTES = 40 };

static const OperatorFile *_Atomic newest;
static const OperatorFile *_Atomic latest;

const OperatorFile *operator_file_find(const char *label) {
    const OperatorFile *file = newest;
    while (file != NULL && strcmp(file->label.text, label) != 0) {
        file = file->older;
    }
    return file;
}

const OperatorFile *operator_file_latest(void) {
    return latest;
}

/* The name goes into C text, cells and rules, so it keeps to what needs no quoting in any of them. */
static ShortText name_of(const char *path) {
    ShortText name = short_printf("%.*s", MOST_NAME_BYTES, *path != '\0' ? path_name(path) : "operator.c");
    for (char *at = name.text; *at != '\0'; ++at) {
        const bool plain = isascii(*at) && (isalnum(*at) || (at > name.text && strchr(".-", *at) != NULL));
        *at = (char)(plain ? *at : '_');
    }
    return name;
}

/* Line ends do not count, so a checkout on another system has the same operator. */
static ShortText hash_of(const char *text) {
    uint64_t hash = 0;
    for (; *text != '\0'; ++text) {
        hash = *text != '\r' ? hash_at(hash, (unsigned char)*text) : hash;
    }
    return short_printf("%0*" PRIx64, HASH_DIGITS, hash >> (64 - 4 * HASH_DIGITS));
}

bool operator_file_add(const OperatorSource *source, const OperatorFile **file, Error *error) {
    const ShortText name = name_of(source->path.text);
    const ShortText label = short_printf("%s@%s", name.text, hash_of(source->text).text);
    *file = operator_file_find(label.text);
    if (*file != NULL && (*file)->source.tolerance == source->tolerance) {
        latest = *file;
        return true;
    }
    OperatorFile *const entry = calloc(1, sizeof *entry);
    if (entry == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    entry->source = *source;
    entry->name = name;
    entry->label = label;
    if (!operator_text_prepare(entry, error)) {
        text_free(&entry->plain);
        text_free(&entry->on_device);
        free(entry);
        return false;
    }
    while (!atomic_compare_exchange_weak(&newest, &entry->older, entry)) { /* a failure updates `older` */
    }
    latest = *file = entry;
    return true;
}

bool operator_file_read(const char *argument, double tolerance, const OperatorFile **file, Error *error) {
    const char *const mark = strrchr(argument, '@');
    const bool pinned = mark != NULL && strlen(mark + 1) == HASH_DIGITS &&
                        strspn(mark + 1, "0123456789abcdef") == HASH_DIGITS && !file_exists(argument);
    OperatorSource source = {.tolerance = tolerance};
    Text contents = {0};
    FORMAT(source.path.text, "%.*s", (int32_t)(pinned ? (size_t)(mark - argument) : strlen(argument)), argument);
    const bool ok = file_read(source.path.text, OPERATOR_MOST_BYTES, &contents, error) &&
                    text_decode(&contents, source.path.text, error) &&
                    (contents.length <= OPERATOR_MOST_BYTES ||
                     FAIL(error, ERROR_INPUT, "%s is larger than %s", argument, bytes_text(OPERATOR_MOST_BYTES).text));
    FORMAT(source.text, "%s", text_string(&contents));
    text_free(&contents);
    if (ok && pinned && strcmp(mark + 1, hash_of(source.text).text) != 0) {
        return FAIL(error, ERROR_INPUT, "%s has changed since %s was its hash; leave that out to use it as it is now",
                    source.path.text, mark);
    }
    return ok && operator_file_add(&source, file, error);
}

/* One f32 member can pass its rounding on to the others. */
static bool has_f32(Type item) {
    const Parts parts = type_parts(item);
    bool found = false;
    for (uint32_t i = 0; i < parts.count; ++i) {
        found |= parts.types[i] == TYPE_F32;
    }
    return found;
}

double operator_tolerance(double given, Type item) {
    return given > 0 ? given : has_f32(item) ? 1e-4 : 1e-10;
}

/* The kernel and the host each round once for an item. */
double operator_drift(double given, Type item) {
    return given > 0 ? 0 : has_f32(item) ? 0x1p-23 : 0x1p-52;
}

Path operator_file_argument(const OperatorFile *file) {
    Path argument;
    FORMAT(argument.text, "%s%s", file->source.path.text, strchr(file->label.text, '@'));
    return argument;
}

#include "tuning/base/decode.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const Text *contents, const char *mark) {
    return strncmp(text_string(contents), mark, strlen(mark)) == 0;
}

static bool convert_utf16(Text *contents, const char *name, Error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return FAIL(error, ERROR_UNAVAILABLE, "%s is in UTF-16, which this system cannot convert", name);
    }
    size_t left = contents->length;
    size_t room = 2 * left;
    char *const converted = malloc(room);
    char *from = contents->bytes;
    char *to = converted;
    const bool ok = (converted != NULL || FAIL_NO_MEMORY(error)) &&
                    (iconv(converter, &from, &left, &to, &room) != (size_t)-1 ||
                     FAIL(error, ERROR_INPUT, "%s starts as UTF-16 but is not valid UTF-16", name));
    if (ok) {
        contents->length = 0;
        text_add(contents, converted, (size_t)(to - converted));
    }
    free(converted);
    (void)iconv_close(converter);
    return ok;
}

bool text_decode(Text *contents, const char *name, Error *error) {
    static const char mark[] = "\xef\xbb\xbf";
    if ((starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff")) &&
        !convert_utf16(contents, name, error)) {
        return false;
    }
    if (starts_with(contents, mark)) {
        contents->length -= strlen(mark);
        memmove(contents->bytes, contents->bytes + strlen(mark), contents->length + 1);
    }
    if (contents->failed) {
        return FAIL_NO_MEMORY(error);
    }
    if (strlen(text_string(contents)) != contents->length) {
        size_t line = 1;
        for (const char *at = contents->bytes; *at != '\0'; ++at) {
            line += *at == '\n';
        }
        return FAIL(error, ERROR_INPUT, "%s:%zu: a NUL byte; the file is not text, or is UTF-16 without a BOM", name,
                    line);
    }
    return contents->length > 0 || FAIL(error, ERROR_INPUT, "%s is empty", name);
}

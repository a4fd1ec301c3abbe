#include "util/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The bytes of the printable character at `at`, or 0. */
static size_t printable_length(const uint8_t *at) {
    if (*at < 0x80) {
        return *at >= ' ' && *at != 0x7f;
    }
    const size_t length = (size_t)__builtin_clz(~((uint32_t)*at << 24));
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; ++i) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3fU);
    }
    static const uint32_t least[] = {0xa0, 0x800, 0x10000}; /* below 0xa0 lie more control characters */
    return length >= 2 && length <= 4 && code >= least[length - 2] && code <= 0x10ffff && code >> 11 != 0x1b ? length
                                                                                                             : 0;
}

size_t text_put_printable(Text *out, const char *text) {
    size_t characters = 0;
    const char *unwritten = text;
    const char *at = text;
    for (; *at != '\0'; ++characters) {
        const size_t length = printable_length((const uint8_t *)at);
        if (length == 0) {
            text_add(out, unwritten, (size_t)(at - unwritten));
            text_put(out, strchr("\t\r\n", *at) != NULL ? " " : "?");
            unwritten = at + 1;
        }
        at += MAX(length, 1);
    }
    text_add(out, unwritten, (size_t)(at - unwritten));
    return characters;
}

void text_put_line(Text *out, const char *format, ...) {
    char *line = NULL;
    va_list arguments;
    va_start(arguments, format);
    const bool made = vasprintf(&line, format, arguments) >= 0;
    va_end(arguments);
    out->failed |= !made;
    if (made) {
        (void)text_put_printable(out, line);
        text_put(out, "\n");
        free(line);
    }
}

/* A backslash at the end would join the next line to the comment. */
void text_put_comments(Text *out, Text *lines) {
    for (char *cursor = lines->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        text_printf(out, "//%s%s%s\n", *line != '\0' ? " " : "", line, strchr(line, '\\') != NULL ? " ." : "");
    }
    out->failed |= lines->failed;
    text_free(lines);
}

void text_put_quoted(Text *out, const char *value) {
    text_put(out, "'");
    for (; *value != '\0'; ++value) {
        text_add(out, *value == '\'' ? "'\\''" : value, *value == '\'' ? 4 : 1);
    }
    text_put(out, "'");
}

#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void format_into(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
}

void format_append(char *buffer, size_t size, const char *format, ...) {
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

bool text_reserve(Text *text, size_t more) {
    if (!text->failed && text->length + more >= text->capacity) {
        const size_t capacity = MAX(2 * text->capacity, text->length + more + 64);
        char *const bytes = realloc(text->bytes, capacity);
        text->failed = bytes == NULL;
        if (bytes != NULL) {
            text->bytes = bytes;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

void text_put(Text *text, const char *string) {
    text_add(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length >= 0 && text_reserve(text, (size_t)length)) {
        va_start(arguments, format);
        (void)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
        va_end(arguments);
        text->length += (size_t)length;
    }
}

const char *text_string(const Text *text) {
    return text->bytes != NULL ? text->bytes : "";
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

bool text_split(const char **cursor, const char *separators, char *piece, size_t size) {
    const char *start = *cursor;
    if (start == NULL) {
        return false;
    }
    const char *end = start + strcspn(start, separators);
    *cursor = *end == '\0' ? NULL : end + 1;
    while (start < end && isspace((unsigned char)*start)) {
        ++start;
    }
    while (start < end && isspace((unsigned char)end[-1])) {
        --end;
    }
    const size_t length = (size_t)(end - start);
    format_into(piece, size, "%.*s%s", (int)(length < size ? length : size - 4), start, length < size ? "" : "...");
    return true;
}

char *text_take_line(char **cursor) {
    char *const line = strsep(cursor, "\n");
    return *cursor != NULL ? line : NULL;
}

bool text_same(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

bool text_to_u64(const char *string, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(string, &end, 10);
    return isdigit((unsigned char)*string) && *end == '\0' && errno == 0;
}

bool text_to_double(const char *string, double *value) {
    char *end = NULL;
    *value = strtod(string, &end);
    return end != string && *end == '\0' && isfinite(*value);
}

ShortText short_printf(const char *format, ...) {
    ShortText word;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(word.text, sizeof word.text, format, arguments);
    va_end(arguments);
    return word;
}

void text_add(Text *text, const void *bytes, size_t length) {
    if (text_reserve(text, length)) {
        if (length > 0) {
            memcpy(text->bytes + text->length, bytes, length);
        }
        text->length += length;
        text->bytes[text->length] = '\0';
    }
}

ShortText bytes_text(uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    uint32_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return short_printf("%.*f %s", unit == 0 ? 0 : 1, amount, units[unit]);
}

size_t text_distance(const char *a, const char *b) {
    enum { LONGEST = 32 };
    const size_t length = MIN(strlen(b), LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= length; ++j) {
        row[j] = j;
    }
    for (size_t i = 0; a[i] != '\0'; ++i) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; ++j) {
            const size_t above = row[j];
            row[j] = MIN(MIN(above, row[j - 1]) + 1, diagonal + (tolower((unsigned char)a[i]) != b[j - 1]));
            diagonal = above;
        }
    }
    return row[length];
}

#include "tuning/base/text.h"

#include "tuning/base/memory.h"

#include <ctype.h>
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
        char *const bytes = memory_grow(text->bytes, capacity);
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
    return (*a | 0x20) == (*b | 0x20) && (*a == '\0' ? *b == '\0' : strcasecmp(a, b) == 0);
}

bool text_to_u64(const char *string, uint64_t *value) {
    *value = 0;
    for (const char *at = string; *at != '\0'; ++at) {
        if (!isdigit((unsigned char)*at) || __builtin_mul_overflow(*value, 10U, value) ||
            __builtin_add_overflow(*value, (uint64_t)(*at - '0'), value)) {
            return false;
        }
    }
    return *string != '\0';
}

/* Up to 15 digits and their power of ten are both exact, so one division rounds as strtod does, in a tenth of the time.
 */
static bool read_short_decimal(const char *string, double *value) {
    const char *const start = string + (*string == '-');
    const char *at = start;
    const char *point = NULL;
    int64_t digits = 0;
    int64_t scale = 1;
    for (; at - start < 15 && ((*at >= '0' && *at <= '9') || (*at == '.' && point == NULL && at > start)); ++at) {
        if (*at == '.') {
            point = at;
        } else {
            digits = 10 * digits + (*at - '0');
            scale *= point != NULL ? 10 : 1;
        }
    }
    *value = copysign((double)digits / (double)scale, *string == '-' ? -1 : 1);
    return at > start && *at == '\0';
}

bool text_to_double(const char *string, double *value) {
    if (read_short_decimal(string, value) || *string == '\0') {
        return *string != '\0';
    }
    char *end = NULL;
    *value = strtod(string, &end);
    return end != string && *end == '\0' && isfinite(*value);
}

Word fixed_text(double real, uint32_t decimals, bool with_sign, const char *unit) {
    static const double scales[] = {1, 10, 100, 1000};
    const char *const sign = signbit(real) ? "-" : &"+"[!with_sign];
    Word word;
    if (decimals >= COUNT_OF(scales) || !(fabs(real) < 1e12) || strlen(unit) > 8) {
        FORMAT(word.text, "%s%.*f%s", sign, (int32_t)decimals, fabs(real), unit);
        return word;
    }
    char digits[20] = "";
    char *at = digits + sizeof digits - 1;
    uint64_t rest = (uint64_t)llrint(fabs(real) * scales[decimals]);
    for (uint32_t place = 0; place <= decimals || rest > 0; ++place, rest /= 10) {
        if (place == decimals && place > 0) {
            *--at = '.';
        }
        *--at = (char)('0' + rest % 10);
    }
    (void)stpcpy(stpcpy(stpcpy(word.text, sign), at), unit);
    return word;
}

Word bytes_text(uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    uint32_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    Word word;
    FORMAT(word.text, "%.*f %s", unit == 0 ? 0 : 1, amount, units[unit]);
    return word;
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

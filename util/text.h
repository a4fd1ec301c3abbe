/* Strings: fixed buffers that truncate, a growing one, and splitting. */
#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void format_into(char *buffer, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
void format_append(char *buffer, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define FORMAT(array, ...) format_into(array, sizeof(array), __VA_ARGS__)
#define APPEND(array, ...) format_append(array, sizeof(array), __VA_ARGS__)

/* A short string, returned by value. */
typedef struct {
    char text[64];
} ShortText;

ShortText short_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* It starts as {0}. If memory runs out, `failed` is set and later additions are dropped. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} Text;

/* Makes room for `more` bytes and a NUL; false if it has failed. */
bool text_reserve(Text *text, size_t more);

void text_add(Text *text, const void *bytes, size_t length);
void text_put(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_string(const Text *text);
void text_free(Text *text);

/* Copies the next piece of `*cursor` before one of `separators`, trimmed; false once there is none. A piece that does
 * not fit ends in "...", so that it cannot pass for another. */
bool text_split(const char **cursor, const char *separators, char *piece, size_t size);

/* The next line of a text whose lines all end in a newline, which it overwrites; NULL after the last. */
char *text_take_line(char **cursor);

/* The comparison ignores letter case. */
bool text_same(const char *a, const char *b);

/* How many edits lead from `a`, in any letter case, to `b`, which is in lower case and short. */
size_t text_distance(const char *a, const char *b);

/* These are strict: they take only digits, or a finite number in the C locale. */
bool text_to_u64(const char *string, uint64_t *value);
bool text_to_double(const char *string, double *value);

/* "1.5 GiB" */
ShortText bytes_text(uint64_t bytes);

#endif

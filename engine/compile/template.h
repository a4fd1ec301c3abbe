/* Fills in the C++ that scanscope writes for users. A template is an embedded file whose name ends in .in:
 *
 *   ${name}                  that value, which is never read as a template itself
 *   @if a !b c|d             up to the next @elif, @else or @end, if each word holds; a name holds if it has a value
 *   @each list: LINE         the line for each item of the list, whose values are ${.name} there
 */
#ifndef ENGINE_COMPILE_TEMPLATE_H
#define ENGINE_COMPILE_TEMPLATE_H

#include "util/list.h"
#include "util/text.h"

/* It starts as {0}. */
typedef struct {
    List all;
} Values;

/* A later value of a name hides an earlier one. Item 2 of a list has names such as "list2.name". */
void values_set(Values *values, const char *name, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Sets a name that is only tested. */
void values_set_if(Values *values, const char *name, bool holds);

/* Sets it, and frees the text. */
void values_take(Values *values, const char *name, Text *text);

/* NULL if it has none. */
const char *values_get(const Values *values, const char *name);
void values_free(Values *values);

/* Sets `name` to the filled template. `file` is its path below engine/. */
void template_fill(Values *values, const char *name, const char *file);

#endif

/* Memory for bookkeeping, whose lack ends the process with a message. The library must not end its caller, so it uses
 * none of this; nor does an array whose size the user chose, which deserves an error that names it. */
#ifndef UTIL_MEMORY_H
#define UTIL_MEMORY_H

#include "util/list.h"

#include <stdlib.h>

/* Takes the result of a call that the library shares, and that fails only for lack of memory. */
void memory_require(bool had_enough);

/* The memory is zeroed, and never NULL. */
void *memory_for(size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text) __attribute__((returns_nonnull));
void memory_push(List *list, const void *item, size_t size);

#define NEW(Type) ((Type *)memory_for(1, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_for(count, sizeof(Type)))
#define LIST_PUSH(list, item) memory_push(list, &(item), sizeof(item))

#endif

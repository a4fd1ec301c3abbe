/* A growing array of same-sized items. It starts as {0}. */
#ifndef UTIL_LIST_H
#define UTIL_LIST_H

#include "util/error.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    void *items;
    size_t count, capacity;
} List;

bool list_grow(List *list, size_t size, Error *error);

/* Appends a copy. Earlier items may move. */
static inline bool list_add(List *list, const void *item, size_t size, Error *error) {
    if (list->count == list->capacity && !list_grow(list, size, error)) {
        return false;
    }
    memcpy((char *)list->items + list->count++ * size, item, size);
    return true;
}

void list_free(List *list);

#define LIST_ADD(list, item, error) list_add(list, &(item), sizeof(item), error)
#define LIST_AT(list, Type, index) (&((Type *)(list)->items)[index])

#endif

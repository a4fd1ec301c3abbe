/* A growing array of same-sized items. It starts as {0}. */
#ifndef TUNING_LIST_H
#define TUNING_LIST_H

#include "tuning/base/error.h"

#include <stddef.h>

typedef struct {
    void *items;
    size_t count, capacity;
} List;

/* Appends a copy. Earlier items may move. */
bool list_add(List *list, const void *item, size_t size, Error *error);
void list_free(List *list);

#define LIST_ADD(list, item, error) list_add(list, &(item), sizeof(item), error)
#define LIST_AT(list, Type, index) (&((Type *)(list)->items)[index])

#endif

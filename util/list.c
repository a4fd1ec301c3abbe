#include "util/list.h"

#include <stdint.h>
#include <stdlib.h>

bool list_grow(List *list, size_t size, Error *error) {
    const size_t capacity = 2 * list->capacity + 8;
    void *const items = capacity <= SIZE_MAX / size ? realloc(list->items, capacity * size) : NULL;
    if (items == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    list->items = items;
    list->capacity = capacity;
    return true;
}

void list_free(List *list) {
    free(list->items);
    *list = (List){0};
}

#include "tuning/base/list.h"

#include "tuning/base/memory.h"

bool list_grow(List *list, size_t size, Error *error) {
    const size_t capacity = 2 * list->capacity + 8;
    void *const items = capacity <= SIZE_MAX / size ? memory_grow(list->items, capacity * size) : NULL;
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

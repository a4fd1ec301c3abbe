#include "tuning/base/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool list_add(List *list, const void *item, size_t size, Error *error) {
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 8;
        void *const items = reallocarray(list->items, capacity, size);
        if (items == NULL) {
            return FAIL_NO_MEMORY(error);
        }
        list->items = items;
        list->capacity = capacity;
    }
    memcpy((uint8_t *)list->items + list->count++ * size, item, size);
    return true;
}

void list_free(List *list) {
    free(list->items);
    *list = (List){0};
}

#include "util/memory.h"

#include <stdio.h>

void memory_require(bool had_enough) {
    if (!had_enough) {
        (void)fputs("scanscope: out of host memory\n", stderr);
        exit(3); /* the machine lacks something */
    }
}

void *memory_for(size_t count, size_t size) {
    void *const memory = calloc(count > 0 ? count : 1, size);
    memory_require(memory != NULL);
    return memory;
}

char *memory_copy_text(const char *text) {
    return memcpy(memory_for(strlen(text) + 1, 1), text, strlen(text));
}

void memory_push(List *list, const void *item, size_t size) {
    Error ignored;
    memory_require(list_add(list, item, size, &ignored));
}

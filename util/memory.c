#include "util/memory.h"

#include <stdio.h>

static void *checked(void *memory) {
    if (memory == NULL) {
        (void)fputs("scanscope: out of host memory\n", stderr);
        exit(3); /* the machine lacks something */
    }
    return memory;
}

void *memory_for(size_t count, size_t size) {
    return checked(calloc(count > 0 ? count : 1, size));
}

char *memory_copy_text(const char *text) {
    return checked(strdup(text));
}

void memory_push(List *list, const void *item, size_t size) {
    Error ignored;
    (void)checked(list_add(list, item, size, &ignored) ? list : NULL);
}

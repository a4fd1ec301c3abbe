#include "util/library.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

const char *library_bind(void *library, const LibraryFunction *functions, size_t count, void *pointers) {
    for (size_t i = 0; i < count; ++i) {
        void *const address = library != NULL ? dlsym(library, functions[i].name) : NULL;
        if (address == NULL) {
            return functions[i].name;
        }
        memcpy((uint8_t *)pointers + functions[i].offset, &address, sizeof address);
    }
    return NULL;
}

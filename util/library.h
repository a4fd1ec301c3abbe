/* Finds the functions of a library that was opened with dlopen. */
#ifndef UTIL_LIBRARY_H
#define UTIL_LIBRARY_H

#include <stddef.h>

typedef struct {
    const char *name;
    size_t offset; /* of its pointer, in a struct of them */
} LibraryFunction;

/* Fills that struct. Returns the name of the first function that the library lacks, or NULL. */
const char *library_bind(void *library, const LibraryFunction *functions, size_t count, void *pointers);

#endif

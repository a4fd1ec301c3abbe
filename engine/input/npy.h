/* NumPy's .npy files: one-dimensional arrays of numbers, or of records of numbers. */
#ifndef ENGINE_INPUT_NPY_H
#define ENGINE_INPUT_NPY_H

#include "tuning/problem/type.h"

/* The type to use where the file leaves a choice. Booleans always become it. Raw bytes, and the rows of a matrix,
 * become it only if the user gave it. */
typedef struct {
    Type type;
    bool given;
} NpyWish;

bool npy_starts(const Text *contents);

/* Replaces the file's contents with its items alone, in this machine's byte order. Records become tuples. */
bool npy_unwrap(Text *contents, const NpyWish *wish, Type *type, Error *error);

typedef struct {
    const char *name;
    Type type;
} NpyField;

/* Appends the header for `rows` records of these fields, with no padding between them. A lone field makes a plain
 * array. A type that NumPy lacks is raw bytes. */
void npy_put_header(const NpyField *fields, uint32_t count, uint64_t rows, Text *out);

#endif

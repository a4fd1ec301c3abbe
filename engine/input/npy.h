/* NumPy's .npy files: one-dimensional arrays of numbers. */
#ifndef ENGINE_INPUT_NPY_H
#define ENGINE_INPUT_NPY_H

#include "tuning/problem/type.h"

/* The type for items that have none of ours. Booleans always become it, and raw bytes only if the user gave it. */
typedef struct {
    Type type;
    bool given;
} NpyWish;

bool npy_starts(const Text *contents);

/* Replaces the file's contents with its items alone, in this machine's byte order. */
bool npy_unwrap(Text *contents, const NpyWish *wish, Type *type, Error *error);

#endif

/* NumPy's .npy files: one-dimensional arrays of numbers. */
#ifndef ENGINE_NPY_H
#define ENGINE_NPY_H

#include "tuning/problem/type.h"

/* Replaces the file's contents with its items alone, in this machine's byte order. */
bool npy_unwrap(Text *contents, Type *type, Error *error);

#endif

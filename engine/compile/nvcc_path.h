/* Finds nvcc: $SCANSCOPE_NVCC, or else in $CUDA_HOME, $PATH or a toolkit's usual place. */
#ifndef ENGINE_COMPILE_NVCC_PATH_H
#define ENGINE_COMPILE_NVCC_PATH_H

#include "util/files.h"

/* The path is empty on failure. */
bool nvcc_find(Path *nvcc, Error *error);

#endif

/* The segments of the user's data: a file of offsets, --segments, or the rows of a matrix. */
#ifndef ENGINE_INPUT_OFFSETS_H
#define ENGINE_INPUT_OFFSETS_H

#include "engine/input/npy.h"
#include "engine/request/request.h"

/* Sets the segments of a problem whose size is known, and its length type unless that was given. It refuses offsets
 * that do not rise from 0 to the number of values. */
bool offsets_load(Problem *problem, const Request *request, const NpyMatrix *matrix, Text *offsets, Text *warnings,
                  Error *error);

#endif

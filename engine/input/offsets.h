/* The segments of the user's data: a file of offsets, --segments, or the rows of a matrix. */
#ifndef ENGINE_INPUT_OFFSETS_H
#define ENGINE_INPUT_OFFSETS_H

#include "engine/input/input.h"

/* Sets the segments of an input whose values are loaded, and its length type unless that was given. It refuses offsets
 * that do not rise from 0 to the number of values. */
bool offsets_load(Input *input, const Request *request, Error *error);

#endif

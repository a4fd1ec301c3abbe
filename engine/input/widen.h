/* Integer results that do not fit the type of the user's data. */
#ifndef ENGINE_INPUT_WIDEN_H
#define ENGINE_INPUT_WIDEN_H

#include "engine/input/input.h"

/* The same problem of single integers, with results of another type. */
Problem widen_problem(const Problem *problem, Type result);

/* The kernels convert only single numbers, so this converts a tuple's items to a tuple of wider members. */
bool widen_tuples(Input *input, Type wide, Error *error);

/* Works out how large the exact results get. If the user gave no type, the problem gets one that holds them, and with
 * `announces` a warning names it; past 128 bits it fails. A type that was given stays, and a warning says if it wraps.
 */
bool widen_results(Input *input, bool announces, Error *error);

#endif

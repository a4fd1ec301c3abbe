/* The integer types into which another is widened. */
#ifndef TUNING_PROBLEM_LADDER_H
#define TUNING_PROBLEM_LADDER_H

#include "tuning/problem/type.h"

enum { WIDEN_STEPS = 4 };

/* The types to try in turn after that one: 64 bits and then 128, each first with its own signedness. */
const Type *widen_ladder(Type type);

#endif

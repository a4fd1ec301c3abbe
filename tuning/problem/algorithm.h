/* The two ways in which a tile learns its prefix. */
#ifndef TUNING_PROBLEM_ALGORITHM_H
#define TUNING_PROBLEM_ALGORITHM_H

#include "util/names.h"

typedef enum { ALGORITHM_LOOKBACK, ALGORITHM_LOOKAHEAD, ALGORITHM_COUNT } Algorithm;

extern const Names ALGORITHM_NAMES;

#endif

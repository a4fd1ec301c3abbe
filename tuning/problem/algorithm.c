#include "tuning/problem/algorithm.h"

static const char *const algorithms[ALGORITHM_COUNT] = {"lookback", "lookahead"};
const Names ALGORITHM_NAMES = NAMES_OF("algorithm", algorithms);

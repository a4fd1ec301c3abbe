/* A length of time as people type it. */
#ifndef UTIL_DURATION_H
#define UTIL_DURATION_H

#include "util/error.h"

/* "90", "90s", "10m", "1.5 h" or "2d": above 0, and a week at most. */
bool duration_parse(const char *text, double *seconds, Error *error);

#endif

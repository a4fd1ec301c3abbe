/* A length of time as people type and read it. */
#ifndef UTIL_DURATION_H
#define UTIL_DURATION_H

#include "util/error.h"
#include "util/text.h"

/* "90", "90s", "10m", "1.5 h" or "2d": above 0, and a week at most. */
bool duration_parse(const char *text, double *seconds, Error *error);

/* "12.3 us" or "1.41 ms"; empty for NaN. */
ShortText time_text(double us);

#endif

/* How generated segments are shaped: a value of --segments, packed into one number of an axis. */
#ifndef TUNING_PROBLEM_SEGMENT_SHAPE_H
#define TUNING_PROBLEM_SEGMENT_SHAPE_H

#include "util/error.h"
#include "util/text.h"

/* A number up to 2^56 is the length of rows. */
#define SHAPE_SKEWED ((uint64_t)1 << 61) /* a length above L has the chance 1/L */
#define SHAPE_BETWEEN(least, most) ((uint64_t)1 << 62 | (uint64_t)(least) << 31 | (most))

enum { SHAPE_MOST_LENGTH = INT32_MAX }; /* of a range */

static inline bool shape_is_rows(uint64_t shape) {
    return shape < SHAPE_SKEWED;
}

static inline uint64_t shape_least(uint64_t between) {
    return between >> 31 & SHAPE_MOST_LENGTH;
}

static inline uint64_t shape_most(uint64_t between) {
    return between & SHAPE_MOST_LENGTH;
}

/* "256", "1..256" or "skewed" */
bool shape_parse(const char *text, uint64_t *shape, Error *error);
ShortText shape_text(uint64_t shape);

#endif

/* Item counts as people write them: 1000, 1e6, 2^20, 2^20+1, 2**20, 1<<20. */
#ifndef TUNING_SIZE_H
#define TUNING_SIZE_H

#include "util/error.h"
#include "util/text.h"

/* Far beyond any GPU's memory, and small enough that byte counts cannot overflow. */
#define SIZE_MOST ((uint64_t)1 << 56)

typedef struct {
    uint64_t least, most;
} SizeRange;

bool size_parse(const char *text, uint64_t *size, Error *error);

typedef enum { GROUPING_NONE, GROUPING_POSSIBLE, GROUPING_SURE } Grouping;

/* Whether some commas of a list of sizes are thousands separators, and the number that they would make. */
Grouping size_grouping(const char *list, uint64_t *joined);

/* "2^20" or "2^20+1" at and beside large powers of two, otherwise digits. */
ShortText size_text(uint64_t size);

/* For qsort, on uint64_t. */
int size_ascending(const void *a, const void *b);

#endif

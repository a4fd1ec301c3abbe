/* What each SM version offers a block. An SM is written as 10 * major + minor. */
#ifndef TUNING_PROBLEM_SM_H
#define TUNING_PROBLEM_SM_H

#include "util/error.h"
#include "util/text.h"

enum { SM_OLDEST = 75, SM_FIRST_ASYNC = 80, SM_FIRST_BULK = 90, SM_DEFAULT = 90, SM_NEWEST = 999 };

/* A model of GPU. Two of one SM may want different policies. */
typedef struct {
    char name[96];
    uint32_t gbps; /* its memory's peak; 0 if no card is meant */
} GpuModel;

typedef struct {
    uint32_t sm;
    uint32_t known_as; /* the SM that the figures are from: a lower one where this one's are unpublished */
    uint32_t shared_per_sm, shared_per_block;
    uint32_t threads_per_sm, blocks_per_sm;
    GpuModel model; /* of a GPU that is present, or that the user named */
} SmLimits;

SmLimits sm_limits(uint32_t sm);

/* 90, sm_90, sm_90a, 9.0 or 900 */
bool sm_parse(const char *text, uint32_t *sm, Error *error);

/* Of a compiler's targets, the best to compile for that SM; 0 if none will do. */
uint32_t sm_nearest_target(uint32_t sm, const int32_t *targets, size_t count);

/* "sm_90", "sm_107 to sm_109" or "sm_120 up" */
ShortText sm_range_text(uint32_t first, uint32_t last);

uint32_t sm_known_count(void);
uint32_t sm_known_at(uint32_t index);

#endif

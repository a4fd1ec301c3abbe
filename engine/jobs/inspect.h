/* Which policy each problem and SM selects, and why. None of this needs a GPU. */
#ifndef ENGINE_INSPECT_H
#define ENGINE_INSPECT_H

#include "engine/jobs/request.h"
#include "engine/table/table.h"

typedef struct {
    Problem problem;
    SmLimits limits;
    Force force;
    Selection selection;
} Answer;

typedef struct {
    Layers layers;
    List answers; /* of Answer: by problem, then algorithm, then SM, then size */
    uint32_t sm_count, size_count;
    Word given_extra; /* CUB's own knobs in a variant name given as the policy */
} Inspection;

/* `device` gives the default SM and its own limits; it may be NULL. */
bool inspect(Inspection *inspection, const Request *request, const DeviceInfo *device, Error *error);
void inspection_free(Inspection *inspection);

/* With request->resources, every kernel is compiled by NVRTC. */
bool inspection_table(const Inspection *inspection, const Request *request, Table *table, Error *error);

void inspection_explain(const Inspection *inspection, Text *out);

/* A selector for CCCL for each problem and size, with a branch for each SM. */
bool inspection_cpp(const Inspection *inspection, Text *out, Error *error);

/* The audit's findings on the request's profiles. */
bool inspect_profiles(const Request *request, Table *table, size_t *rules, Error *error);

#endif

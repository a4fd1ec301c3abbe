/* Which policy each problem and SM selects, and why. None of this needs a GPU. */
#ifndef ENGINE_JOBS_POLICY_INSPECT_H
#define ENGINE_JOBS_POLICY_INSPECT_H

#include "engine/engines/inspector.h"
#include "engine/request/request.h"

struct Inspection {
    const Request *request;
    Layers layers;
    List answers; /* of Answer: by problem, then algorithm, then SM, then size */
    uint32_t sm_count, size_count;
    GpuModel model; /* that --model names */
};

/* `device` gives the default SM and its own limits; it may be NULL. The request is borrowed. */
bool inspect(Inspection *inspection, const Request *request, const DeviceInfo *device, Error *error);
void inspection_free(Inspection *inspection);

static inline const Answer *inspection_answer(const Inspection *inspection, size_t index) {
    return LIST_AT(&inspection->answers, const Answer, index);
}

/* The answer for the same problem and size on the first SM. Those on the others follow, size_count apart. */
size_t inspection_on_first_sm(const Inspection *inspection, size_t index);

/* With the request's `resources`, every kernel is compiled. */
bool inspection_table(const Inspection *inspection, Table *table, Error *error);
void inspection_explain(const Inspection *inspection, Text *out);

/* A diff of what the request's two sides select. */
bool inspect_changes(const Request *request, Table *table, Error *error);

/* The audit's findings on the request's profiles. */
bool inspect_profiles(const Request *request, Table *table, size_t *rules, Error *error);

#endif

/* Which policy each problem and SM selects, and why. None of this needs a GPU. */
#ifndef ENGINE_JOBS_POLICY_INSPECT_H
#define ENGINE_JOBS_POLICY_INSPECT_H

#include "engine/request/request.h"

typedef struct {
    Problem problem;
    SmLimits limits;
    Force force;
    Selection selection;
    const TreeAnswer *cub; /* where a tree answers; `selection` is then empty */
} Answer;

typedef struct {
    Layers layers;
    const CubTree *tree;
    Nvcc nvcc;
    List answers; /* of Answer: by problem, then algorithm, then SM, then size */
    uint32_t sm_count, size_count;
    PolicyText given_extra; /* CUB's own knobs in the policy given */
    bool only_given;        /* C++ is wanted only for the problems that the user's files have a rule for */
    GpuModel model;         /* that --model names */
} Inspection;

/* `device` gives the default SM and its own limits; it may be NULL. */
bool inspect(Inspection *inspection, const Request *request, const DeviceInfo *device, Error *error);
void inspection_free(Inspection *inspection);

static inline const Answer *inspection_answer(const Inspection *inspection, size_t index) {
    return LIST_AT(&inspection->answers, const Answer, index);
}

/* The answer for the same problem and size on the first SM. Those on the others follow, size_count apart. */
size_t inspection_on_first_sm(const Inspection *inspection, size_t index);

/* Whether the SMs select different policies for that answer's problem and size. */
bool inspection_differs(const Inspection *inspection, size_t index);

/* --differences leaves out the answers on which all SMs agree. */
static inline bool inspection_shows(const Inspection *inspection, const Request *request, size_t index) {
    return !request->differences || inspection_differs(inspection, index);
}

#endif

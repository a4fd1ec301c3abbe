/* What each level of a verification covers, where the request leaves it open. */
#ifndef ENGINE_JOBS_VERIFY_PRESETS_H
#define ENGINE_JOBS_VERIFY_PRESETS_H

#include "engine/request/request.h"

/* Appends each Problem whose selected policies are to be checked. */
bool presets_problems(const Request *request, List *problems, Error *error);

typedef struct {
    Problem problem;
    Policy policy;
} Variety;

/* Appends each Variety: a small kernel that covers code which the selected policies may never compile. There are none
 * if the request names types, operators, sizes or a policy. */
bool presets_varieties(const Request *request, List *varieties, Error *error);

#endif

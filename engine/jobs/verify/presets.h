/* What each level of a verification covers, where the request leaves it open. */
#ifndef ENGINE_JOBS_VERIFY_PRESETS_H
#define ENGINE_JOBS_VERIFY_PRESETS_H

#include "engine/request/request.h"

/* Appends each Problem whose selected policies are to be checked. */
bool presets_problems(const Request *request, List *problems, Error *error);

#endif

/* Collects CUPTI's activity records of kernels, memsets and copies. A process can have one tracer. */
#ifndef ENGINE_TRACER_H
#define ENGINE_TRACER_H

#include "engine/cuda/api.h"
#include "engine/timing/spans.h"
#include "util/list.h"

/* It fails, saying why, if CUPTI is missing or another tool has it. */
bool tracer_open(CudaApi *api, Error *error);

/* Records are kept only between these two. The GPU must be idle at both. `records` is of Activity. */
bool tracer_begin(Error *error);
bool tracer_end(List *records, Error *error);

#endif

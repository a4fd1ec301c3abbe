/* Narrow places to run a kernel in: memory between unmapped pages, and a stream that has only a few SMs. Each is made
 * when it is first wanted and lasts as long as the process. A driver that cannot is an ERROR_UNAVAILABLE. */
#ifndef ENGINE_CUDA_CONFINES_H
#define ENGINE_CUDA_CONFINES_H

#include "engine/cuda/gpu.h"

enum { ISLAND_BYTES = 8 << 20, CONFINED_SMS = 8 };

/* The address of island `number`, below MOST_ARRAYS. A touch of the byte before it or after it faults. */
bool gpu_island(Gpu *gpu, uint32_t number, uint64_t *address, Error *error);

/* Sets the GPU's `confined_stream`. */
bool gpu_confine(Gpu *gpu, Error *error);

#endif

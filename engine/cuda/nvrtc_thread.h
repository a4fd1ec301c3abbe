/* NVRTC cannot be cancelled, so it compiles in a thread that can be abandoned. */
#ifndef ENGINE_CUDA_NVRTC_THREAD_H
#define ENGINE_CUDA_NVRTC_THREAD_H

#include "engine/cuda/api.h"
#include "util/list.h"

/* `options` are strings, and end with NULL. It fails if NVRTC does not return in time, or once did
 * not. The program must then be left alone. */
bool nvrtc_compile(const CudaApi *api, nvrtcProgram program, const List *options, nvrtcResult *result, Error *error);

#endif

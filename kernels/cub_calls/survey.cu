// A program that makes CUB's calls without a GPU, and prints what they ask of the runtime. nvcc's other output is
// their machine code. The engine's survey.c writes survey.h:
//
//   SS_ARCHITECTURES   the SMs that the host code is to serve, as in __CUDA_ARCH_LIST__, whichever are compiled
//   SS_CARDS           a Card for each
//   SS_FORCED_SM       if not 0, the kernels take this SM's policies, though they are compiled for another
//   SS_HOST_ONLY       no kernel is compiled
#include "survey.h"

#if !(SS_HOST_ONLY && defined(__CUDA_ARCH__))

#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ SS_ARCHITECTURES

#ifndef __CUDA_ARCH__
#define CUB_DEBUG_LOG // then a call prints its policy
#elif SS_FORCED_SM
#define CUB_PTX_ARCH (SS_FORCED_SM * 10)
#if __has_include(<cuda/__device/compute_capability.h>)
#include <cuda/__device/compute_capability.h>
namespace cuda::device {
__host__ __device__ constexpr compute_capability forced_capability() {
    return compute_capability{SS_FORCED_SM};
}
} // namespace cuda::device
#define current_compute_capability forced_capability
#endif
#endif

#include "cub_calls/adapter.cu"

#ifndef __CUDA_ARCH__
#include "cub_calls/stand_in.h"
#endif

#endif

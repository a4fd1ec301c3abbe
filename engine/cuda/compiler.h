/* Compiles kernels with NVRTC, through the cache. It needs no GPU, and several threads may use it at once. */
#ifndef ENGINE_CUDA_COMPILER_H
#define ENGINE_CUDA_COMPILER_H

#include "engine/compile/kernel_spec.h"
#include "engine/compile/sources.h"
#include "engine/cuda/api.h"

/* What the assembler reported. Its alignment is that of the image, which follows it. */
typedef struct {
    _Alignas(16) uint32_t target; /* the SM compiled for: the nearest that this NVRTC has */
    uint32_t registers, spill_bytes, stack_bytes;
    uint32_t image_bytes;
} Resources;

typedef enum {
    PURPOSE_RUN,    /* PTX for the driver to finish, if no cubin would run on the spec's SM */
    PURPOSE_INSPECT /* always a cubin, since only the assembler knows the resources */
} Purpose;

/* Fills `binary` with a Resources, the image, and the spec's defines with an empty one last. Those tell a driver that
 * runs no machine code, as in the tests, what the kernel computes. */
bool compiler_build(const CudaApi *api, const Sources *sources, const KernelSpec *spec, Purpose purpose, Text *binary,
                    Error *error);

/* Builds a traced kernel to run. An SM holds as many of its blocks as of the plain kernel's, which is therefore
 * compiled first. */
bool compiler_build_traced(const CudaApi *api, const Sources *sources, const KernelSpec *spec, const SmLimits *limits,
                           Text *binary, Error *error);

Resources compiler_resources(const Text *binary);
const void *compiler_image(const Text *binary);

#endif

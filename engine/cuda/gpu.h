/* A GPU as a Device. Timing also uses its stream and support kernels directly. */
#ifndef ENGINE_GPU_H
#define ENGINE_GPU_H

#include "engine/cuda/api.h"
#include "engine/launch/device.h"

typedef enum {
    SUPPORT_GATE,
    SUPPORT_FLUSH,
    SUPPORT_COMPETE,
    SUPPORT_COPY,
    SUPPORT_COPY_DEEP,
    SUPPORT_LISTEN,
    SUPPORT_MATCH,
    SUPPORT_REWRITE,
    SUPPORT_COPY_LATE,
    SUPPORT_COUNT
} SupportKernel;

extern const char *const SUPPORT_NAMES[SUPPORT_COUNT];

enum { GPU_COPY_STREAMS = 32 };

typedef struct {
    Device device;
    CudaApi api;
    CUcontext context;
    CUstream stream, competing_stream;
    CUstream confined_stream; /* these two are made by confines.c */
    uint64_t islands[MOST_ARRAYS];
    CUstream copy_streams[GPU_COPY_STREAMS];
    _Atomic uint32_t copies; /* so far, which take turns on those */
    CUgraphExec graph;
    CUmodule support;
    volatile uint32_t *alarm; /* in host memory, so it can be read after the context has died */
} Gpu;

/* These two create no context. The first opens the driver, and fails if there is no GPU, saying why. */
bool gpu_count(CudaApi *api, uint32_t *count, Error *error);
bool gpu_describe(const CudaApi *api, uint32_t index, DeviceInfo *info, Error *error);

bool gpu_open(uint32_t index, const Sources *sources, Device **device, Error *error);

/* For a library: it shares the caller's context, or if there is none device 0's primary one, and spins are unbounded.
 * Calls on it go between gpu_enter and gpu_leave, which put back the context that was current. */
bool gpu_attach(const Sources *sources, Device **device, Error *error);
bool gpu_enter(const Gpu *gpu, Error *error);
void gpu_leave(const Gpu *gpu);

static inline Gpu *gpu_of(Device *device) {
    return (Gpu *)device;
}

static inline CUstream gpu_stream_of(const Gpu *gpu, const Launch *launch) {
    return launch->stream != NULL ? launch->stream : gpu->stream;
}

typedef struct {
    uint64_t address, bytes;
    uint64_t free_bytes; /* before it was taken */
} FreeMemory;

/* Allocates all but a little, in one piece. An integrated GPU's memory is the host's too, so there it takes half. */
bool gpu_take_free_memory(Gpu *gpu, FreeMemory *taken, Error *error);

/* Queues work in one of the modes of a launch. */
typedef bool GpuWork(void *context, Error *error);
bool gpu_queue_in_mode(Gpu *gpu, LaunchMode mode, GpuWork *queue, void *context, Error *error);

typedef struct {
    SupportKernel kernel;
    uint32_t grid, threads;
    CUstream stream;
} SupportLaunch;

/* Queues the driver's copy within the GPU's memory. */
bool gpu_copy(const Gpu *gpu, uint64_t to, uint64_t from, uint64_t bytes, Error *error);

/* Launches a kernel of kernels/support.cu, which is compiled on first use. */
bool gpu_load_support(Gpu *gpu, Error *error);
bool gpu_launch_support(Gpu *gpu, SupportLaunch launch, void **arguments, Error *error);

/* These are addresses on the GPU, but for the length and the poison. */
typedef struct {
    uint64_t spent, kept, bytes; /* the first is filled with the poison as it is read */
    uint64_t differences;        /* a word that grows by one for each 16 bytes that differ */
    uint64_t stamp;              /* a word that gets the time at which the comparison started */
    uint8_t poison;
} GpuMatch;

/* Queues a comparison of two areas. */
bool gpu_match(Gpu *gpu, GpuMatch match, Error *error);

#endif

/* The part of the CUDA runtime that runtime/cuda_runtime.h declares. A kernel takes 1 us for each of its blocks, and
 * 0.01 us for each thread of one. */
#include "tests/support/sim/sim.h"

#include <string.h>
#include <unistd.h>

typedef enum { RUNTIME_FINE, RUNTIME_BAD_CONFIGURATION, RUNTIME_NOT_WHILE_CAPTURING } RuntimeError;

typedef struct {
    uint32_t x, y, z;
} Dimensions;

typedef struct {
    void (*kernel)(void **arguments);
    void **arguments;
    double us;
} HostLaunch;

RuntimeError cudaLaunchKernel(const void *kernel, Dimensions grid, Dimensions block, void **arguments, size_t shared,
                              void *stream);
RuntimeError cudaLaunchKernelExC(const void *how, const void *kernel, void **arguments);
RuntimeError cudaGetLastError(void);
RuntimeError cudaStreamSynchronize(void *stream);

static _Thread_local RuntimeError last_error;
static HostLaunch captured;

static void run(const HostLaunch *launch) {
    (void)pthread_mutex_lock(&sim_busy);
    launch->kernel(launch->arguments);
    sim_record("kernel", launch->us);
    (void)pthread_mutex_unlock(&sim_busy);
}

static void replay(void) {
    run(&captured);
}

RuntimeError cudaLaunchKernel(const void *kernel, Dimensions grid, Dimensions block, void **arguments, size_t shared,
                              void *stream) {
    (void)shared, (void)stream;
    HostLaunch launch = {NULL, arguments, grid.x + 0.01 * block.x};
    memcpy(&launch.kernel, &kernel, sizeof kernel);
    if (grid.x == 0 || block.x > 1024) {
        return last_error = RUNTIME_BAD_CONFIGURATION;
    }
    if (sim_capture(replay)) {
        captured = launch;
    } else {
        run(&launch);
    }
    return RUNTIME_FINE;
}

RuntimeError cudaLaunchKernelExC(const void *how, const void *kernel, void **arguments) {
    (void)how, (void)kernel, (void)arguments;
    return last_error = RUNTIME_BAD_CONFIGURATION;
}

RuntimeError cudaGetLastError(void) {
    const RuntimeError error = last_error;
    last_error = RUNTIME_FINE;
    return error;
}

/* Work is done as it is queued, so this only takes the time that a real wait would. */
RuntimeError cudaStreamSynchronize(void *stream) {
    (void)stream;
    (void)usleep(1000);
    return sim_capture(replay) ? last_error = RUNTIME_NOT_WHILE_CAPTURING : RUNTIME_FINE;
}

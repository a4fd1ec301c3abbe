/* The support kernels, and ours. */
#include "engine/cuda/compiler.h"
#include "kernels/abi.h"
#include "tests/support/sim/compute.h"
#include "tests/support/sim/sim.h"

#include <cuda.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The shortest soak has more launches than this. */
enum { LAUNCHES_UNTIL_DECAY = 20, SLICE_US = 2000 };

/* Launches that a soak has checked on the GPU. */
static uint64_t soaked;

/* The input was written since the last flush. */
static bool is_warm;

/* An argument that is an address. */
static void *pointer_in(const void *argument) {
    void *pointer = NULL;
    memcpy(&pointer, argument, sizeof pointer);
    return pointer;
}

/* It is also the function of the kernel of ours that it holds. */
typedef struct {
    char name[sizeof "ss_kernel"];
    Problem problem;
    bool is_simulated;
    uint32_t apart;
} Module;

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    Resources resources;
    Module *const loaded = calloc(1, sizeof *loaded);
    memcpy(&resources, (const char *)image - sizeof resources, sizeof resources);
    FORMAT(loaded->name, "ss_kernel");
    loaded->is_simulated = sim_problem_of_defines((const char *)image + resources.image_bytes, &loaded->problem);
    loaded->apart = sim_apart_of_defines((const char *)image + resources.image_bytes);
    *module = (CUmodule)loaded;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod) {
    free(hmod);
    return CUDA_SUCCESS;
}

/* A function starts with its name. */
CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    const void *const function = strcmp(name, "ss_kernel") == 0 ? (const void *)hmod : name;
    memcpy(hfunc, &function, sizeof function);
    return CUDA_SUCCESS;
}

/* `total` stands for the input. */
static bool goes_wrong(uint32_t total) {
    static uint32_t first_total;
    first_total = soaked == 0 ? total : first_total;
    return sim_has(sim_card(), "wrong") || (sim_has(sim_card(), "decays") && soaked == LAUNCHES_UNTIL_DECAY) ||
           (sim_has(sim_card(), "picky") && total != first_total);
}

/* The flaws change the middle item of the first output. */
static void spoil(const Problem *problem, const uint64_t *arrays, uint64_t length) {
    const uint32_t bytes = problem_output_bytes(problem, 0);
    void *const middle = sim_output_item(problem, arrays, length / 2);
    if (length > 0 && goes_wrong((uint32_t)scalar_load(sim_output_item(problem, arrays, length - 1), 0, bytes))) {
        scalar_store(middle, 0, bytes, scalar_load(middle, 0, bytes) + 1);
    }
}

/* A kernel that is not simulated leaves the outputs alone, and so fails its check. */
/* The case high-words forges the first tile's state, sets the ticket past it, and expects it in the last tile. */
static void carry_forged_state(const SsParams *params) {
    uint8_t *const workspace = sim_pointer(params->workspace);
    uint64_t ticket = 0;
    memcpy(&ticket, workspace + SS_WORKSPACE_TICKET, sizeof ticket);
    if (ticket == 1) {
        const uint64_t bytes = (params->workspace_bytes - SS_WORKSPACE_STATES) / params->tiles;
        memmove(workspace + params->workspace_bytes - bytes, workspace + SS_WORKSPACE_STATES, bytes);
    }
}

static double run_ours(const Module *module, const SsParams *params) {
    Problem problem = module->problem;
    uint64_t bytes = 0;
    if (module->is_simulated) {
        problem.n = params->n;
        if (primitive_has_segments(problem.primitive)) {
            problem.segments = (Segments){params->segments, params->row_items};
        }
        problem.inclusive = params->inclusive != 0;
        problem.has_init = params->has_init != 0;
        memcpy(&problem.init, params->init, sizeof params->init);
        const uint64_t listed = sim_compute(&problem, params->arrays, params->longest_run);
        spoil(&problem, params->arrays, primitive_compacts(problem.primitive) ? listed : problem.n);
        carry_forged_state(params);
        bytes = problem_traffic(&problem, listed);
    }
    if (sim_has(sim_card(), "faults")) {
        sim_fault();
    }
    return (params->resident != 0 ? 1 : 2) + sim_stream_us(bytes) / (is_warm ? 2 : 1);
}

static void run_on_one_sm(const void *module, const SsParams *params) {
    (void)run_ours(module, params);
}

static double match(void **arguments) {
    uint8_t *const actual = pointer_in(arguments[0]);
    const uint8_t *const expected = pointer_in(arguments[1]);
    const uint64_t bytes = 16 * *(const uint64_t *)arguments[2];
    *(uint64_t *)pointer_in(arguments[4]) += memcmp(actual, expected, bytes) != 0;
    memset(actual, *(const uint8_t *)arguments[3], bytes);
    *(uint64_t *)pointer_in(arguments[5]) = sim_now_ns();
    soaked += *(const uint32_t *)arguments[3] != 0; /* a comparison gives no poison */
    if (soaked > 0 && sim_has(sim_card(), "killed")) {
        (void)raise(SIGKILL);
    }
    return sim_stream_us(3 * bytes);
}

/* There is one graph, of one call. */
static bool capturing;
static void (*graph)(void);
static const Module *captured_module;
static SsParams captured;

pthread_mutex_t sim_busy = PTHREAD_MUTEX_INITIALIZER;

bool sim_capture(void (*replay)(void)) {
    graph = capturing ? replay : graph;
    return capturing;
}

static void replay_ours(void) {
    sim_record("ss_kernel", run_ours(captured_module, &captured));
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode) {
    (void)hStream, (void)mode;
    capturing = true;
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph) {
    (void)hStream;
    capturing = false;
    *phGraph = NULL;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream) {
    (void)hGraphExec, (void)hStream;
    graph();
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY, unsigned int gridDimZ,
                        unsigned int blockDimX, unsigned int blockDimY, unsigned int blockDimZ,
                        unsigned int sharedMemBytes, CUstream hStream, void **kernelParams, void **extra) {
    (void)gridDimX, (void)gridDimY, (void)gridDimZ, (void)blockDimX, (void)blockDimY, (void)blockDimZ;
    (void)sharedMemBytes, (void)hStream, (void)extra;
    const char *const name = (const char *)f;
    const int32_t card = sim_card();
    double us = 1;
    if (sim_capture(replay_ours)) {
        captured_module = (const Module *)f;
        captured = *(const SsParams *)kernelParams[0];
        return CUDA_SUCCESS;
    }
    (void)pthread_mutex_lock(&sim_busy);
    if (strcmp(name, "ss_flush") == 0) {
        const bool is_low = sim_has(card, "hot") || sim_has(card, "capped") || sim_has(card, "set");
        *(uint32_t *)pointer_in(kernelParams[2]) = is_low ? 600 : 1000;
        is_warm = false;
    } else if (strcmp(name, "ss_rewrite") == 0) {
        us = 1000 + sim_stream_us(32 * *(const uint64_t *)kernelParams[1]);
        is_warm = true;
    } else if (strcmp(name, "ss_gate") == 0) {
        *(uint32_t *)pointer_in(kernelParams[2]) = 0;
    } else if (strcmp(name, "ss_listen") == 0) {
        const uint32_t stalls = sim_has(card, "busy") ? 3 : 0;
        memcpy(pointer_in(kernelParams[2]), (uint32_t[]){stalls, stalls * SLICE_US}, 2 * sizeof stalls);
    } else if (strcmp(name, "ss_copy") == 0) {
        us = sim_stream_us(32 * *(const uint64_t *)kernelParams[2]) * (sim_has(card, "deep") ? 2 : 1);
    } else if (strcmp(name, "ss_copy_deep") == 0) {
        us = sim_stream_us(32 * *(const uint64_t *)kernelParams[2]);
    } else if (strcmp(name, "ss_copy_late") == 0) { /* with no vectors it is only a delay, and has no arrays */
        if (*(const uint64_t *)kernelParams[2] > 0) {
            memcpy(pointer_in(kernelParams[0]), pointer_in(kernelParams[1]), 16 * *(const uint64_t *)kernelParams[2]);
        }
    } else if (strcmp(name, "ss_match") == 0) {
        us = match(kernelParams);
    } else if (strcmp(name, "ss_kernel") == 0 && getenv("SIM_GPUS") != NULL) {
        if (((const Module *)f)->apart != APART_NOT) {
            sim_run_apart(((const Module *)f)->apart, kernelParams[0], run_on_one_sm, f);
        } else {
            us = run_ours((const Module *)f, kernelParams[0]);
        }
        if (sim_has(card, "hangs") && ((const Module *)f)->apart <= APART_PIPELINE) {
            sim_hang();
        }
    }
    sim_record(name, us);
    (void)pthread_mutex_unlock(&sim_busy);
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize) {
    (void)func, (void)dynamicSMemSize;
    *numBlocks = 2048 / blockSize;
    return CUDA_SUCCESS;
}

CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY, unsigned int gridDimZ,
                                   unsigned int blockDimX, unsigned int blockDimY, unsigned int blockDimZ,
                                   unsigned int sharedMemBytes, CUstream hStream, void **kernelParams) {
    if (sim_has(sim_card(), "shared")) {
        return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    }
    return cuLaunchKernel(f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes, hStream,
                          kernelParams, NULL);
}

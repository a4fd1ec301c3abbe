/* Compiles our kernels on all cores, to learn their registers and spills. It needs NVRTC but no GPU. */
#include "engine/engines/own/parts.h"
#include "util/memory.h"
#include "util/pool.h"

typedef struct {
    KernelSpec spec;
    Resources resources;
    Error error;
} Kernel;

typedef struct {
    List kernels;
    CudaApi api;
    Sources sources;
} Compiling;

/* Many answers share a kernel, which is added when it is first met. */
static Kernel *kernel_of(List *kernels, const Answer *answer) {
    const Plan plan = {answer->problem, answer->selection.policy, answer->selection.geometry, answer->limits.sm};
    Kernel fresh = {kernel_spec(&plan)};
    for (size_t i = kernels->count; i-- > 0;) {
        if (kernel_spec_same(&LIST_AT(kernels, Kernel, i)->spec, &fresh.spec)) {
            kernel_spec_free(&fresh.spec);
            return LIST_AT(kernels, Kernel, i);
        }
    }
    LIST_PUSH(kernels, fresh);
    return LIST_AT(kernels, Kernel, kernels->count - 1);
}

static void compile(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const Compiling *const compiling = context;
    Kernel *const kernel = LIST_AT(&compiling->kernels, Kernel, piece);
    Text binary = {0};
    if (compiler_build(&compiling->api, &compiling->sources, &kernel->spec, PURPOSE_INSPECT, &binary, &kernel->error)) {
        kernel->resources = compiler_resources(&binary);
    }
    text_free(&binary);
}

bool own_compile(const Subject *subject, const char *kernels, const List *answers, Compiled *compiled, Error *error) {
    (void)subject;
    const Answer *const all = answers->items;
    Compiling compiling = {{0}};
    for (size_t i = 0; i < answers->count; ++i) {
        if (all[i].selection.runnable) {
            (void)kernel_of(&compiling.kernels, &all[i]);
        }
    }
    bool ok = cuda_open(&compiling.api, LIBRARY_NVRTC, error) && sources_load(&compiling.sources, kernels, error);
    pool_run(ok ? compiling.kernels.count : 0, compile, &compiling);
    for (size_t i = 0; ok && i < answers->count; ++i) {
        if (all[i].selection.runnable) {
            const Kernel *const kernel = kernel_of(&compiling.kernels, &all[i]);
            compiled[i] = (Compiled){kernel->resources, all[i].selection.geometry};
            *error = kernel->error;
            ok = kernel->resources.target != 0;
        }
    }
    for (size_t i = 0; i < compiling.kernels.count; ++i) {
        kernel_spec_free(&LIST_AT(&compiling.kernels, Kernel, i)->spec);
    }
    list_free(&compiling.kernels);
    sources_free(&compiling.sources);
    return ok;
}

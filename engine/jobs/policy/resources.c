#include "engine/jobs/policy/resources.h"

#include "util/pool.h"

typedef struct {
    KernelSpec spec;
    bool built;
    Resources resources;
    Error error;
} Kernel;

typedef struct {
    Survey *survey;
    CudaApi api;
    Sources sources;
} Compiling;

const Resources *survey_get(const Survey *survey, const Plan *plan) {
    KernelSpec spec = kernel_spec(plan);
    const Resources *found = NULL;
    for (size_t i = survey->kernels.count; found == NULL && i-- > 0;) {
        const Kernel *const kernel = LIST_AT(&survey->kernels, const Kernel, i);
        found = kernel_spec_same(&kernel->spec, &spec) ? &kernel->resources : NULL;
    }
    kernel_spec_free(&spec);
    return found;
}

bool survey_add(Survey *survey, const Plan *plan, Error *error) {
    if (survey_get(survey, plan) != NULL) {
        return true;
    }
    const Kernel empty = {0};
    const bool added = LIST_ADD(&survey->kernels, empty, error);
    if (added) {
        LIST_AT(&survey->kernels, Kernel, survey->kernels.count - 1)->spec = kernel_spec(plan);
    }
    return added;
}

static void compile(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const Compiling *const compiling = context;
    Kernel *const kernel = LIST_AT(&compiling->survey->kernels, Kernel, piece);
    Text binary = {0};
    kernel->built =
        compiler_build(&compiling->api, &compiling->sources, &kernel->spec, PURPOSE_INSPECT, &binary, &kernel->error);
    if (kernel->built) {
        kernel->resources = compiler_resources(&binary);
    }
    text_free(&binary);
}

bool survey_run(Survey *survey, const char *folder, Error *error) {
    Compiling compiling = {.survey = survey};
    bool ok = cuda_open(&compiling.api, LIBRARY_NVRTC, error) && sources_load(&compiling.sources, folder, error) &&
              pool_run(survey->kernels.count, compile, &compiling, error);
    for (size_t i = 0; ok && i < survey->kernels.count; ++i) {
        const Kernel *const kernel = LIST_AT(&survey->kernels, const Kernel, i);
        ok = kernel->built;
        *error = kernel->error;
    }
    sources_free(&compiling.sources);
    return ok;
}

void survey_free(Survey *survey) {
    for (size_t i = 0; i < survey->kernels.count; ++i) {
        kernel_spec_free(&LIST_AT(&survey->kernels, Kernel, i)->spec);
    }
    list_free(&survey->kernels);
}

#include "engine/cuda/compiler.h"

#include "engine/compile/cache.h"
#include "engine/cuda/nvrtc_thread.h"
#include "util/tool.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SPARE_NO_REGISTERS "SS_SPARE_NO_REGISTERS"

enum { MOST_TARGETS = 64 };

static bool nearest_target(const CudaApi *api, uint32_t sm, uint32_t *target, Error *error) {
    int32_t count = 0;
    int32_t targets[MOST_TARGETS];
    *target = 0;
    if (api->nvrtcGetNumSupportedArchs(&count) == NVRTC_SUCCESS && count <= MOST_TARGETS &&
        api->nvrtcGetSupportedArchs(targets) == NVRTC_SUCCESS) {
        *target = sm_nearest_target(sm, targets, (size_t)count);
    }
    return *target != 0 || FAIL(error, ERROR_UNAVAILABLE, "NVRTC %s has no target for sm_%u",
                                cuda_version(api, LIBRARY_NVRTC).text, sm);
}

static bool number_before(const char *log, const char *label, uint32_t *number) {
    const char *at = strstr(log, label);
    if (at == NULL) {
        return false;
    }
    while (at > log && isdigit((unsigned char)at[-1])) {
        --at;
    }
    *number = (uint32_t)strtoul(at, NULL, 10);
    return true;
}

static bool read_report(const char *log, Resources *resources, Error *error) {
    return (number_before(log, " registers", &resources->registers) &&
            number_before(log, " bytes spill stores", &resources->spill_bytes) &&
            number_before(log, " bytes stack frame", &resources->stack_bytes)) ||
           FAIL(error, ERROR_UNAVAILABLE, "NVRTC's log does not give the kernel's registers and spills");
}

typedef nvrtcResult SizeGetter(nvrtcProgram program, size_t *size);
typedef nvrtcResult BytesGetter(nvrtcProgram program, char *bytes);

static bool fetch(nvrtcProgram program, SizeGetter *get_size, BytesGetter *get_bytes, Text *into, Error *error) {
    size_t size = 0;
    char *const bytes = get_size(program, &size) == NVRTC_SUCCESS ? calloc(size + 1, 1) : NULL;
    const bool ok = bytes != NULL && get_bytes(program, bytes) == NVRTC_SUCCESS;
    if (ok) {
        text_add(into, bytes, size);
    }
    free(bytes);
    return (ok && !into->failed) || FAIL(error, ERROR_UNAVAILABLE, "NVRTC did not hand over its output");
}

/* NVRTC's own cache, from 12.9 on, leaves the assembler's report out of the log. */
static bool has_own_cache(const CudaApi *api) {
    int32_t major = 0;
    int32_t minor = 0;
    return api->nvrtcVersion(&major, &minor) == NVRTC_SUCCESS && major * 100 + minor >= 1209;
}

typedef struct {
    const CudaApi *api;
    const Sources *sources;
    const KernelSpec *spec;
    uint32_t target;
    bool ptx;
} Compilation;

/* kernels/operators/file.h includes the user's operator, if there is one, as a further header. */
static nvrtcResult create_program(const Compilation *compilation, nvrtcProgram *program) {
    const Sources *const sources = compilation->sources;
    const OperatorFile *const file = compilation->spec->operator_file;
    const size_t count = sources->count + 1;
    const char **const names = calloc(2 * count, sizeof *names);
    if (names == NULL) {
        return NVRTC_ERROR_OUT_OF_MEMORY;
    }
    const char **const texts = names + count;
    memcpy(names, sources->names, sources->count * sizeof *names);
    memcpy(texts, sources->texts, sources->count * sizeof *texts);
    names[count - 1] = "user_operator.h";
    texts[count - 1] = file != NULL ? text_string(&file->on_device) : "";
    const nvrtcResult result = compilation->api->nvrtcCreateProgram(
        program, sources_text(sources, compilation->spec->file), "kernel.cu", (int32_t)count, texts, names);
    free(names);
    return result;
}

static bool compile_once(const Compilation *compilation, bool spares_registers, Text *binary, Error *error) {
    const CudaApi *const api = compilation->api;
    const Sources *const sources = compilation->sources;
    const KernelSpec *const spec = compilation->spec;
    const uint32_t target = compilation->target;
    const bool ptx = compilation->ptx;
    ShortText architecture;
    FORMAT(architecture.text, "--gpu-architecture=%s_%u", ptx ? "compute" : "sm", target);
    const char *const standard = spec->operator_file != NULL ? "--std=c++20" : "--std=c++17"; /* for {.a = 1} */
    const char *fixed[7] = {architecture.text, "--device-int128", standard, "--ptxas-options=-v"};
    size_t count = 4;
    if (has_own_cache(api)) {
        fixed[count++] = "--no-cache";
    }
    if (spec->has_users_code) {
        fixed[count++] = "--fmad=false";
    }
    if (!spares_registers) {
        fixed[count++] = "-D" SPARE_NO_REGISTERS;
    }
    nvrtcProgram program = NULL;
    nvrtcResult result = create_program(compilation, &program);
    if (result != NVRTC_SUCCESS) {
        return FAIL(error, ERROR_UNAVAILABLE, "NVRTC cannot start: %s", api->nvrtcGetErrorString(result));
    }
    List options = {0};
    const bool listed = kernel_spec_arguments(spec, fixed, count, &options, error);
    const bool finished = listed && nvrtc_compile(api, program, &options, &result, error);
    list_free(&options);
    if (listed && !finished) {
        return false; /* the program stays with the thread that is stuck in it */
    }
    Text log = {0};
    Resources resources = {.target = target};
    bool ok = listed && fetch(program, api->nvrtcGetProgramLogSize, api->nvrtcGetProgramLog, &log, error);
    if (ok && result != NVRTC_SUCCESS) {
        char complaint[ERROR_MESSAGE_BYTES];
        tool_complaint(text_string(&log), complaint, sizeof complaint);
        ok = FAIL(error, sources->edited || spec->has_users_code ? ERROR_SOURCE : ERROR_UNAVAILABLE,
                  "NVRTC cannot compile %s for sm_%u: %s", spec->file, target, complaint);
    }
    ok = ok && (ptx || read_report(text_string(&log), &resources, error));
    text_add(binary, &resources, sizeof resources);
    ok = ok && fetch(program, ptx ? api->nvrtcGetPTXSize : api->nvrtcGetCUBINSize,
                     ptx ? api->nvrtcGetPTX : api->nvrtcGetCUBIN, binary, error);
    if (ok) {
        resources.image_bytes = (uint32_t)(binary->length - sizeof resources);
        memcpy(binary->bytes, &resources, sizeof resources);
        text_add(binary, text_string(&spec->defines), spec->defines.length + 1);
        ok = !binary->failed || FAIL_NO_MEMORY(error);
    }
    text_free(&log);
    (void)api->nvrtcDestroyProgram(&program);
    return ok;
}

/* kernels/pipelines/lookback.cu says why there may be a second attempt. A source without its macro would only give the
 * same again. */
static bool compile(const void *context, Text *binary, Error *error) {
    const Compilation *const compilation = context;
    if (!compile_once(compilation, true, binary, error)) {
        return false;
    }
    if (compiler_resources(binary).stack_bytes == 0 ||
        strstr(sources_text(compilation->sources, compilation->spec->file), SPARE_NO_REGISTERS) == NULL) {
        return true;
    }
    binary->length = 0;
    return compile_once(compilation, false, binary, error);
}

bool compiler_build(const CudaApi *api, const Sources *sources, const KernelSpec *spec, Purpose purpose, Text *binary,
                    Error *error) {
    uint32_t target = 0;
    if (!nearest_target(api, spec->sm, &target, error)) {
        return false;
    }
    const bool ptx = purpose == PURPOSE_RUN && target / 10 != spec->sm / 10;
    struct stat library = {0}; /* its size tells apart patch releases, which share a version */
    (void)stat(api->path[LIBRARY_NVRTC], &library);
    ShortText compiler;
    FORMAT(compiler.text, "nvrtc %s %lld %s", cuda_version(api, LIBRARY_NVRTC).text, (long long)library.st_size,
           ptx ? "ptx" : "cubin");
    Text key = {0};
    kernel_spec_key(spec, compiler.text, sources->hash.text, &key);
    const Compilation compilation = {api, sources, spec, target, ptx};
    return cache_fetch(&key, compile, &compilation, binary, error);
}

bool compiler_build_traced(const CudaApi *api, const Sources *sources, const KernelSpec *spec, const SmLimits *limits,
                           Text *binary, Error *error) {
    if (spec->traced.algorithm == ALGORITHM_LOOKAHEAD) {
        return compiler_build(api, sources, spec, PURPOSE_RUN, binary, error);
    }
    KernelSpec plain = kernel_spec_retrace(spec, 0);
    Text plain_binary = {0};
    bool ok = compiler_build(api, sources, &plain, PURPOSE_INSPECT, &plain_binary, error);
    if (ok) {
        const uint32_t blocks =
            geometry_blocks_per_sm(&spec->traced, limits, compiler_resources(&plain_binary).registers);
        KernelSpec bounded = kernel_spec_retrace(spec, MAX(blocks, 1));
        ok = compiler_build(api, sources, &bounded, PURPOSE_RUN, binary, error);
        kernel_spec_free(&bounded);
    }
    kernel_spec_free(&plain);
    text_free(&plain_binary);
    return ok;
}

Resources compiler_resources(const Text *binary) {
    Resources resources;
    memcpy(&resources, binary->bytes, sizeof resources);
    return resources;
}

const void *compiler_image(const Text *binary) {
    return binary->bytes + sizeof(Resources);
}

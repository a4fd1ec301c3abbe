#include "engine/cuda/compiler.h"

#include "engine/compile/cache.h"
#include "util/tool.h"

#include <argz.h>
#include <ctype.h>
#include <pthread.h>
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
    const bool ok = get_size(program, &size) == NVRTC_SUCCESS && text_reserve(into, size) &&
                    get_bytes(program, into->bytes + into->length) == NVRTC_SUCCESS;
    if (ok) {
        into->length += size;
        into->bytes[into->length] = '\0';
    }
    return ok || FAIL(error, ERROR_UNAVAILABLE, "NVRTC did not hand over its output");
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

/* Each option ends in a NUL, as the spec's defines do. */
static Text options_of(const Compilation *compilation, bool spares_registers) {
    const KernelSpec *const spec = compilation->spec;
    const ShortText target =
        short_printf("--gpu-architecture=%s_%u", compilation->ptx ? "compute" : "sm", compilation->target);
    /* NVRTC's own cache, from 12.9 on, leaves the assembler's report out of the log. */
    const bool has_own_cache = cuda_version_number(compilation->api, LIBRARY_NVRTC) >= 12090;
    const char *const fixed[] = {target.text,
                                 "--device-int128",
                                 spec->operator_file != NULL ? "--std=c++20" : "--std=c++17", /* for {.a = 1} */
                                 "--ptxas-options=-v",
                                 has_own_cache ? "--no-cache" : NULL,
                                 spec->has_users_code ? "--fmad=false" : NULL,
                                 spares_registers ? NULL : "-D" SPARE_NO_REGISTERS};
    Text options = {.failed = spec->defines.failed};
    for (size_t i = 0; i < COUNT_OF(fixed); ++i) {
        text_add(&options, fixed[i], fixed[i] != NULL ? strlen(fixed[i]) + 1 : 0);
    }
    text_add(&options, spec->defines.bytes, spec->defines.length);
    return options;
}

/* NVRTC cannot be cancelled, so it compiles in a thread that can be abandoned. This holds all that the thread reads,
 * since it may outlive its caller. */
typedef struct {
    __typeof__(nvrtcCompileProgram) *compile;
    nvrtcProgram program;
    int32_t count;
    nvrtcResult result;
    char *options[]; /* their text follows them */
} NvrtcThread;

static void *run_nvrtc(void *context) {
    NvrtcThread *const shared = context;
    shared->result = shared->compile(shared->program, shared->count, (const char *const *)shared->options);
    return NULL;
}

static bool has_returned(pthread_t thread) {
    enum { WAIT_NS = 200 * 1000 * 1000, SECOND_NS = 1000 * 1000 * 1000 };
    struct timespec until;
    (void)clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + WAIT_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + WAIT_NS) % SECOND_NS;
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

/* It fails if NVRTC does not return in time, or once did not. The program must then be left alone. */
static bool compile_in_thread(const CudaApi *api, nvrtcProgram program, const Text *options, nvrtcResult *result,
                              Error *error) {
    static _Atomic bool is_stuck; /* or each kernel of a list would wait out the limit in turn */
    if (is_stuck) {
        return FAIL(error, ERROR_UNAVAILABLE, "NVRTC did not finish an earlier compile, and is not used again");
    }
    const size_t count = argz_count(options->bytes, options->length);
    NvrtcThread *const shared =
        options->failed ? NULL : malloc(sizeof *shared + (count + 1) * sizeof(char *) + options->length);
    if (shared != NULL) {
        *shared = (NvrtcThread){api->nvrtcCompileProgram, program, (int32_t)count};
        argz_extract(memcpy(&shared->options[count + 1], options->bytes, options->length), options->length,
                     shared->options);
    }
    pthread_t thread;
    if (shared == NULL || pthread_create(&thread, NULL, run_nvrtc, shared) != 0) {
        free(shared);
        return FAIL_NO_MEMORY(error);
    }
    CompileTimer timer = compile_begin(COMPILE_SECONDS);
    while (!has_returned(thread) && !compile_is_overdue(&timer)) {
    }
    if (!compile_end(&timer, "NVRTC", error)) {
        is_stuck = true;
        (void)pthread_detach(thread);
        return false;
    }
    *result = shared->result;
    free(shared);
    return true;
}

static bool compile_once(const Compilation *compilation, bool spares_registers, Text *binary, Error *error) {
    const CudaApi *const api = compilation->api;
    const KernelSpec *const spec = compilation->spec;
    const bool ptx = compilation->ptx;
    nvrtcProgram program = NULL;
    nvrtcResult result = create_program(compilation, &program);
    if (result != NVRTC_SUCCESS) {
        return FAIL(error, ERROR_UNAVAILABLE, "NVRTC cannot start: %s", api->nvrtcGetErrorString(result));
    }
    Text options = options_of(compilation, spares_registers);
    const bool finished = compile_in_thread(api, program, &options, &result, error);
    text_free(&options);
    if (!finished) {
        return false; /* the program stays with the thread that is stuck in it */
    }
    Text log = {0};
    Resources resources = {.target = compilation->target};
    bool ok = fetch(program, api->nvrtcGetProgramLogSize, api->nvrtcGetProgramLog, &log, error);
    if (ok && result != NVRTC_SUCCESS) {
        char complaint[ERROR_MESSAGE_BYTES];
        tool_complaint(text_string(&log), complaint, sizeof complaint);
        ok = FAIL(error, compilation->sources->edited || spec->has_users_code ? ERROR_SOURCE : ERROR_UNAVAILABLE,
                  "NVRTC cannot compile %s for sm_%u: %s", spec->file, compilation->target, complaint);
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
    const ShortText compiler = short_printf("nvrtc %s %lld %s", cuda_version(api, LIBRARY_NVRTC).text,
                                            (long long)library.st_size, ptx ? "ptx" : "cubin");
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
    KernelSpec copy = *spec;
    Text plain = {0};
    copy.defines = (Text){.failed = spec->defines.failed};
    text_add(&copy.defines, spec->defines.bytes, spec->defines.length - sizeof KERNEL_SPEC_TRACED);
    bool ok = compiler_build(api, sources, &copy, PURPOSE_INSPECT, &plain, error);
    if (ok) {
        const uint32_t blocks = geometry_blocks_per_sm(&spec->traced, limits, compiler_resources(&plain).registers);
        text_printf(&copy.defines, KERNEL_SPEC_TRACED "%c-DSS_LEAST_BLOCKS=%u%c", '\0', MAX(blocks, 1), '\0');
        ok = compiler_build(api, sources, &copy, PURPOSE_RUN, binary, error);
    }
    kernel_spec_free(&copy);
    text_free(&plain);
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

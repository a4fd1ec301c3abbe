#include "engine/cub/adapters.h"

#include "engine/compile/cache.h"
#include "tuning/policy/cpp.h"

#include <inttypes.h>

typedef struct {
    const Rivals *rivals;
    Text header; /* problem.h, which identifies the adapter */
    Text binary;
    bool built;
    Error error;
    SharedObject object; /* never unloaded: the CUDA runtime inside it has registered itself with the driver */
} Adapter;

/* Where a forced lookahead would be miscompiled, or CUB would quietly run lookback in its place. */
static bool check_lookahead(const Rivals *rivals, Primitive primitive, Error *error) {
    const Cccl *const cccl = &rivals->cccl;
    if (primitive == PRIMITIVE_SCAN && rivals->target == 120 && cccl->nvcc_version < 1304) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "CUB turns its lookahead scan off on sm_120 with nvcc below 13.4, which miscompiles it; this is %s",
                    cccl->nvcc_release);
    }
    if (primitive == PRIMITIVE_RLE && !cccl->has_rle_lookahead) {
        return FAIL(error, ERROR_UNAVAILABLE, "this CCCL, %s, has no lookahead rle; give --cccl with 3.6 or later",
                    cccl_version_text(cccl->version).text);
    }
    return primitive != PRIMITIVE_RLE || cccl->nvcc_version >= 1302 ||
           FAIL(error, ERROR_UNAVAILABLE, "CUB's lookahead rle needs nvcc 13.2 or later, and this is %s",
                cccl->nvcc_release);
}

static bool check_supported(const Rivals *rivals, const RivalSpec *spec, Error *error) {
    const Problem *const problem = &spec->problem;
    const ShortText version = cccl_version_text(rivals->cccl.version);
    if (!rivals->found) {
        *error = rivals->not_found;
        return false;
    }
    if (spec->tuned && rivals->cccl.version < CCCL_FIRST_TUNABLE) {
        return FAIL(error, ERROR_UNAVAILABLE, "CCCL %s has no tuning API; give --cccl with 3.5 or later", version.text);
    }
    if (problem_rounds(problem) && problem->deterministic) {
        return FAIL(error, ERROR_UNAVAILABLE, "the CUB adapter does not ask CUB for deterministic sums");
    }
    if (problem->primitive == PRIMITIVE_SCAN_BY_KEY && problem->inclusive && problem->has_init) {
        return FAIL(error, ERROR_UNAVAILABLE, "CUB's inclusive scan by key takes no initial value");
    }
    if (problem->inclusive && problem->has_init && rivals->cccl.version < CCCL_FIRST_INCLUSIVE_INIT) {
        return FAIL(error, ERROR_UNAVAILABLE, "the inclusive scan of CCCL %s takes no initial value", version.text);
    }
    if (spec->tuned && spec->policy.algorithm == ALGORITHM_LOOKAHEAD &&
        !check_lookahead(rivals, problem->primitive, error)) {
        return false;
    }
    return problem->n <= INT32_MAX ||
           rivals->cccl.version >= (problem_has_values(problem) ? CCCL_FIRST_LARGE_SCAN : CCCL_FIRST_TUNABLE) ||
           FAIL(error, ERROR_UNAVAILABLE, "the %s of CCCL %s is only run below 2^31 items",
                names_at(&PRIMITIVE_NAMES, problem->primitive), version.text);
}

static const char *offset_type(const Problem *problem) {
    if (!problem_has_values(problem)) {
        return problem->n <= INT32_MAX ? "int32_t" : "int64_t";
    }
    return problem->n <= UINT32_MAX ? "uint32_t" : "uint64_t";
}

static bool write_header(const Rivals *rivals, const RivalSpec *spec, Text *header, Error *error) {
    const Problem *const problem = &spec->problem;
    const CppBranch branch = {rivals->target, spec->policy, spec->extra};
    const bool sums_in_f32 = problem_rounds(problem) && TYPES[problem->type].bytes == 2;
    const CppCall call = {problem, sums_in_f32 ? 4 : cpp_accumulator_bytes(problem)};
    text_printf(header, "using Item = %s;\nusing Key = %s;\nusing Length = %s;\nusing Offset = %s;\n",
                TYPES[problem->type].cpp, TYPES[problem->key_type].cpp, TYPES[problem->length_type].cpp,
                offset_type(problem));
    text_printf(header, "#define SS_OPERATOR rival::%s\n#define SS_RLE %d\n#define SS_BY_KEY %d\n",
                names_at(&OP_NAMES, problem->op), problem->primitive == PRIMITIVE_RLE,
                problem->primitive == PRIMITIVE_SCAN_BY_KEY);
    text_printf(header, "#define SS_INCLUSIVE %d\n#define SS_HAS_INIT %d\n#define SS_TUNED %d\n", problem->inclusive,
                problem->has_init, spec->tuned);
    text_printf(header, "#define SS_SUMS_IN_F32 %d\n", sums_in_f32);
    return check_supported(rivals, spec, error) &&
           (!spec->tuned || cpp_selector(header, "Selector", &call, &branch, 1, error)) &&
           (!header->failed || FAIL_NO_MEMORY(error));
}

static Adapter *find(const Rivals *rivals, const Text *header) {
    for (size_t i = 0; i < rivals->adapters.count; ++i) {
        Adapter *const adapter = LIST_AT(&rivals->adapters, Adapter, i);
        if (strcmp(adapter->header.bytes, header->bytes) == 0) {
            return adapter;
        }
    }
    return NULL;
}

bool rivals_expect(Rivals *rivals, const RivalSpec *spec, Error *error) {
    if (!rivals->searched) {
        rivals->searched = true;
        rivals->found = cccl_find(&rivals->cccl, rivals->folder, &rivals->not_found) &&
                        cccl_nearest_target(&rivals->cccl, rivals->sm, &rivals->target, &rivals->not_found);
        rivals->headers_hash = rivals->found ? cccl_hash_headers(&rivals->cccl) : 0;
    }
    Adapter adapter = {.rivals = rivals};
    Error unsupported; /* rivals_get reports it */
    const bool wanted =
        write_header(rivals, spec, &adapter.header, &unsupported) && find(rivals, &adapter.header) == NULL;
    const bool added = wanted && LIST_ADD(&rivals->adapters, adapter, error);
    if (!added) {
        text_free(&adapter.header);
    }
    return added || !wanted;
}

static bool compile(const void *context, Text *binary, Error *error) {
    const Adapter *const adapter = context;
    const Rivals *const rivals = adapter->rivals;
    const Cccl *const cccl = &rivals->cccl;
    Path folder;
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const Path source = path_join(folder.text, "rival/cub_adapter.cu");
    const Path object = path_join(folder.text, "adapter.so");
    ShortText architecture;
    FORMAT(architecture.text, "-arch=sm_%u", rivals->target);
    /* Hidden symbols keep each adapter's copy of CUB, and of its cached device facts, to itself. */
    const char *arguments[16 + 2 * CCCL_MOST_INCLUDES] = {cccl->nvcc.text,
                                                          "-O3",
                                                          "-std=c++17",
                                                          architecture.text,
                                                          "-shared",
                                                          "-Xcompiler=-fPIC,-fvisibility=hidden,-fno-gnu-unique",
                                                          "-I",
                                                          folder.text,
                                                          "-o",
                                                          object.text,
                                                          source.text};
    for (uint32_t i = 0, count = 11; i < cccl->include_count; ++i) {
        arguments[count++] = "-I";
        arguments[count++] = cccl->includes[i].text;
    }
    Text log = {0};
    const bool ok =
        sources_write(rivals->sources, folder.text, error) &&
        file_write(path_join(folder.text, "problem.h").text, adapter->header.bytes, adapter->header.length, error) &&
        tool_run(arguments, &log, error) && file_read(object.text, 1 << 28, binary, error);
    text_free(&log);
    folder_remove(folder.text);
    return ok;
}

static void build(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const Rivals *const rivals = context;
    Adapter *const adapter = LIST_AT(&rivals->adapters, Adapter, piece);
    Text key = {0};
    text_printf(&key, "nvcc %s\ncccl %" PRIx64 "\nsm_%u\n%s%s%s", rivals->cccl.nvcc_release, rivals->headers_hash,
                rivals->target, adapter->header.bytes, sources_text(rivals->sources, "rival/cub_call.h"),
                sources_text(rivals->sources, "rival/cub_adapter.cu"));
    adapter->built = cache_fetch(&key, compile, adapter, &adapter->binary, &adapter->error);
}

bool rivals_start(Rivals *rivals, Error *error) {
    return pool_start(&rivals->pool, rivals->adapters.count, build, rivals, error);
}

bool rivals_get(Rivals *rivals, const RivalSpec *spec, SsCubFunction **function, Error *error) {
    Text header = {0};
    const bool supported = write_header(rivals, spec, &header, error);
    Adapter *const adapter = supported ? find(rivals, &header) : NULL;
    text_free(&header);
    if (adapter == NULL) {
        return supported && FAIL(error, ERROR_UNAVAILABLE, "an adapter was used without being announced");
    }
    pool_wait(&rivals->pool, (size_t)(adapter - LIST_AT(&rivals->adapters, Adapter, 0)));
    if (!adapter->built) {
        *error = adapter->error;
        return false;
    }
    return (adapter->object.handle != NULL || shared_object_load(&adapter->object, &adapter->binary, error)) &&
           shared_object_find(&adapter->object, "ss_cub_call", function, error);
}

void rivals_free(Rivals *rivals) {
    pool_stop(&rivals->pool);
    for (size_t i = 0; i < rivals->adapters.count; ++i) {
        text_free(&LIST_AT(&rivals->adapters, Adapter, i)->header);
        text_free(&LIST_AT(&rivals->adapters, Adapter, i)->binary);
    }
    list_free(&rivals->adapters);
}

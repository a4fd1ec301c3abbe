#include "engine/cub/adapters.h"

#include "engine/compile/cache.h"
#include "tuning/policy/cpp.h"

#include <inttypes.h>

typedef struct {
    const CubAdapters *adapters;
    Text header, selector; /* problem.h and selector.h, which identify it */
    Text binary;
    bool built;
    Error error;
    SharedObject object; /* never unloaded: the CUDA runtime inside it has registered itself with the driver */
} CubAdapter;

/* Where a forced lookahead would be miscompiled, or CUB would quietly run lookback in its place. */
static bool check_lookahead(const CubAdapters *adapters, CubLookahead style, Error *error) {
    const Cccl *const cccl = &adapters->cccl;
    if (style == CUB_SCAN_LOOKAHEAD && adapters->target == 120 && cccl->nvcc_version < 1304) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "CUB turns its lookahead scan off on sm_120 with nvcc below 13.4, which miscompiles it; this is %s",
                    cccl->nvcc_release);
    }
    if (style == CUB_RLE_LOOKAHEAD && !cccl->has_rle_lookahead) {
        return FAIL(error, ERROR_UNAVAILABLE, "this CCCL, %s, has no lookahead rle; give --cccl with 3.6 or later",
                    cccl_version_text(cccl->version).text);
    }
    return style != CUB_RLE_LOOKAHEAD || cccl->nvcc_version >= 1302 ||
           FAIL(error, ERROR_UNAVAILABLE, "CUB's lookahead rle needs nvcc 13.2 or later, and this is %s",
                cccl->nvcc_release);
}

static bool check_supported(const CubAdapters *adapters, const Plan *plan, Error *error) {
    const Problem *const problem = &plan->problem;
    const CubFacts *const cub = &PRIMITIVES[problem->primitive]->cub;
    const ShortText version = cccl_version_text(adapters->cccl.version);
    if (!adapters->found) {
        *error = adapters->not_found;
        return false;
    }
    if (plan_has_policy(plan) && adapters->cccl.version < CCCL_FIRST_TUNABLE) {
        return FAIL(error, ERROR_UNAVAILABLE, "CCCL %s has no tuning API; give --cccl with 3.5 or later", version.text);
    }
    if (problem_rounds(problem) && problem->deterministic) {
        return FAIL(error, ERROR_UNAVAILABLE, "the CUB adapter does not ask CUB for deterministic sums");
    }
    if (problem->inclusive && problem->has_init && adapters->cccl.version < cub->first_inclusive_init_version) {
        return FAIL(error, ERROR_UNAVAILABLE, "the inclusive %s of CCCL %s takes no initial value",
                    names_at(&PRIMITIVE_NAMES, problem->primitive), version.text);
    }
    if (plan_has_policy(plan) && plan->policy.algorithm == ALGORITHM_LOOKAHEAD &&
        !check_lookahead(adapters, cub->lookahead, error)) {
        return false;
    }
    return problem->n <= INT32_MAX || adapters->cccl.version >= cub->first_large_version ||
           FAIL(error, ERROR_UNAVAILABLE, "the %s of CCCL %s is only run below 2^31 items",
                names_at(&PRIMITIVE_NAMES, problem->primitive), version.text);
}

static const char *offset_type(const Problem *problem) {
    if (PRIMITIVES[problem->primitive]->cub.signed_offsets) {
        return problem->n <= INT32_MAX ? "int32_t" : "int64_t";
    }
    return problem->n <= UINT32_MAX ? "uint32_t" : "uint64_t";
}

static void adapter_free(CubAdapter *adapter) {
    text_free(&adapter->header);
    text_free(&adapter->selector);
    text_free(&adapter->binary);
}

/* It is to be freed, even on failure. */
static bool describe_adapter(const CubAdapters *adapters, const Plan *plan, CubAdapter *adapter, Error *error) {
    const Problem *const problem = &plan->problem;
    const CppBranch branch = {adapters->target, plan->policy, plan->extra.text};
    const bool widens = problem_accumulator(problem) != problem->type && problem_has(problem, ARRAY_VALUES);
    const CppCall call = {problem, widens ? TYPES[problem_accumulator(problem)].bytes : cpp_accumulator_bytes(problem)};
    Text *const header = &adapter->header;
    *adapter = (CubAdapter){.adapters = adapters};
    text_printf(header, "using Item = %s;\nusing Key = %s;\nusing Length = %s;\nusing Offset = %s;\n",
                TYPES[problem->type].cpp, TYPES[problem_array_type(problem, ARRAY_KEYS)].cpp,
                TYPES[problem_array_type(problem, ARRAY_LENGTHS)].cpp, offset_type(problem));
    text_printf(header, "#define SS_CALL \"%s\"\n#define SS_OPERATOR %s\n", PRIMITIVES[problem->primitive]->cub.call,
                OPERATORS[problem->op].name);
    text_printf(header,
                "#define SS_INCLUSIVE %d\n#define SS_HAS_INIT %d\n#define SS_TUNED %d\n#define SS_SUMS_IN_F32 %d\n",
                problem->inclusive, problem->has_init, plan_has_policy(plan), widens);
    return check_supported(adapters, plan, error) &&
           (!plan_has_policy(plan) || cpp_selector(&adapter->selector, "Selector", &call, &branch, 1, error)) &&
           ((!header->failed && !adapter->selector.failed) || FAIL_NO_MEMORY(error));
}

static CubAdapter *find(const CubAdapters *adapters, const CubAdapter *wanted) {
    for (size_t i = 0; i < adapters->built.count; ++i) {
        CubAdapter *const adapter = LIST_AT(&adapters->built, CubAdapter, i);
        if (strcmp(adapter->header.bytes, wanted->header.bytes) == 0 &&
            strcmp(text_string(&adapter->selector), text_string(&wanted->selector)) == 0) {
            return adapter;
        }
    }
    return NULL;
}

bool adapters_expect(CubAdapters *adapters, const Plan *plan, Error *error) {
    if (!adapters->searched) {
        adapters->searched = true;
        adapters->found = cccl_find(&adapters->cccl, adapters->folder, &adapters->not_found) &&
                          cccl_nearest_target(&adapters->cccl, adapters->sm, &adapters->target, &adapters->not_found);
        adapters->headers_hash = adapters->found ? cccl_hash_headers(&adapters->cccl) : 0;
    }
    CubAdapter adapter;
    Error unsupported; /* adapters_get reports it */
    const bool wanted = describe_adapter(adapters, plan, &adapter, &unsupported) && find(adapters, &adapter) == NULL;
    const bool added = wanted && LIST_ADD(&adapters->built, adapter, error);
    if (!added) {
        adapter_free(&adapter);
    }
    return added || !wanted;
}

static bool compile(const void *context, Text *binary, Error *error) {
    const CubAdapter *const adapter = context;
    const CubAdapters *const adapters = adapter->adapters;
    const Cccl *const cccl = &adapters->cccl;
    Path folder;
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const Path source = path_join(folder.text, "cub_calls/adapter.cu");
    const Path object = path_join(folder.text, "adapter.so");
    ShortText architecture;
    FORMAT(architecture.text, "-arch=sm_%u", adapters->target);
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
        sources_write(adapters->sources, folder.text, error) &&
        file_write(path_join(folder.text, "problem.h").text, adapter->header.bytes, adapter->header.length, error) &&
        file_write(path_join(folder.text, "selector.h").text, adapter->selector.bytes, adapter->selector.length,
                   error) &&
        tool_run(arguments, &log, error) && file_read(object.text, 1 << 28, binary, error);
    text_free(&log);
    folder_remove(folder.text);
    return ok;
}

static void build(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const CubAdapters *const adapters = context;
    CubAdapter *const adapter = LIST_AT(&adapters->built, CubAdapter, piece);
    Text key = {0};
    text_printf(&key, "nvcc %s\ncccl %" PRIx64 "\nsm_%u\n%s%s", adapters->cccl.nvcc_release, adapters->headers_hash,
                adapters->target, adapter->header.bytes, text_string(&adapter->selector));
    for (uint32_t i = 0; i < adapters->sources->count; ++i) { /* an edit to our own kernels rebuilds nothing here */
        text_put(&key, strncmp(adapters->sources->names[i], "cub_calls/", strlen("cub_calls/")) == 0
                           ? adapters->sources->texts[i]
                           : "");
    }
    adapter->built = cache_fetch(&key, compile, adapter, &adapter->binary, &adapter->error);
}

bool adapters_start(CubAdapters *adapters, Error *error) {
    return pool_start(&adapters->pool, adapters->built.count, build, adapters, error);
}

bool adapters_get(CubAdapters *adapters, const Plan *plan, SsCubFunction **function, Error *error) {
    CubAdapter wanted;
    const bool supported = describe_adapter(adapters, plan, &wanted, error);
    CubAdapter *const adapter = supported ? find(adapters, &wanted) : NULL;
    adapter_free(&wanted);
    if (adapter == NULL) {
        return supported && FAIL(error, ERROR_UNAVAILABLE, "an adapter was used without being announced");
    }
    pool_wait(&adapters->pool, (size_t)(adapter - LIST_AT(&adapters->built, CubAdapter, 0)));
    if (!adapter->built) {
        *error = adapter->error;
        return false;
    }
    return (adapter->object.handle != NULL || shared_object_load(&adapter->object, &adapter->binary, error)) &&
           shared_object_find(&adapter->object, "ss_cub_call", function, error);
}

void adapters_free(CubAdapters *adapters) {
    pool_stop(&adapters->pool);
    for (size_t i = 0; i < adapters->built.count; ++i) {
        adapter_free(LIST_AT(&adapters->built, CubAdapter, i));
    }
    list_free(&adapters->built);
}

/* Compiles the CUB adapter against a CCCL tree, as `compare` would, and loads it. No GPU is needed.
 *   adapters CCCL-FOLDER STRIDE      "" stands for the toolkit's; a stride of 1 takes every sample */
#include "engine/engines/cub/adapters.h"
#include "engine/engines/cub/cccl.h"
#include "engine/engines/cub/entries.h"
#include "engine/engines/notation.h"
#include "tests/toolkits/samples.h"
#include "tuning/problem/sm.h"

#include <stdio.h>

/* The forced policies are the largest that cub_can_run lets through. */
static const struct {
    Problem problem;
    const char *policy;          /* NULL leaves the choice to CUB */
    const char *type, *out_type; /* NULL leaves the problem's */
    CallForm form;
} samples[] = {
    {PROBLEM(SCAN, F16, .op = OP_SUM), NULL},
    {PROBLEM(SCAN_BY_KEY, I64, .op = OP_MAX, .inclusive = true), NULL},
    {PROBLEM(RLE, I8, .op = OP_SUM), NULL},
    {PROBLEM(RLE, I8, .op = OP_SUM), "lookback:threads=256,items=23"},
    {PROBLEM(UNIQUE, F16, .op = OP_SUM), NULL},
    {PROBLEM(UNIQUE, I64, .op = OP_SUM), "lookback:threads=512,items=12"},
    {PROBLEM(SCAN, I8, .op = OP_SUM), "lookahead:warps=14,items=105"},
    {PROBLEM(SCAN_BY_KEY, I32, .op = OP_LAST), "lookback:threads=512,items=24,store=direct"},
    {PROBLEM(SELECT, BF16, .has_where = true, .where = {"x < 2.5"}), NULL},
    {PROBLEM(PARTITION, I32, .op = OP_SUM), NULL},
    {PROBLEM(PARTITION, I8, .has_where = true, .where = {"x % 3"}), "lookback:threads=128,items=7"},
    {PROBLEM(REDUCE_BY_KEY, F16, .op = OP_SUM), NULL},
    {PROBLEM(NON_TRIVIAL_RUNS, I16, .op = OP_SUM), NULL},
    {PROBLEM(NON_TRIVIAL_RUNS, I32, .op = OP_SUM), "lookback:threads=128,items=7"},
    {PROBLEM(UNIQUE_BY_KEY, F16, .op = OP_SUM), NULL},
    {PROBLEM(UNIQUE_BY_KEY, I64, .op = OP_SUM), "lookback:threads=128,items=7"},
    {PROBLEM(SEGMENTED_SCAN, F16, .op = OP_SUM), NULL},
    {PROBLEM(SEGMENTED_SCAN, I64, .op = OP_MAX, .inclusive = true), "lookback:threads=128,items=7"},
    {PROBLEM(SEGMENTED_SCAN, I8, .op = OP_SUM, .inclusive = true, .has_init = true), NULL},
    {PROBLEM(THREE_WAY_PARTITION, F16, .op = OP_SUM), NULL},
    {PROBLEM(THREE_WAY_PARTITION, I32, .op = OP_SUM), "lookback:threads=128,items=7"},
    {PROBLEM(SCAN, C32, .op = OP_PROD), NULL},
    {PROBLEM(SCAN, BOOL, .op = OP_SUM), NULL},
    {PROBLEM(SCAN_BY_KEY, U8, .op = OP_MAX), NULL, NULL, "i64"},
    {PROBLEM(SELECT, I8, .op = OP_SUM), NULL, "u8+f64"},
    {PROBLEM(SCAN, I8, .op = OP_FILE), "lookback:threads=128,items=7", "f32+i32"},
    {PROBLEM(REDUCE_BY_KEY, I8, .op = OP_FILE), NULL, "f32+i32"},
    {PROBLEM(RLE, I32, .op = OP_SUM), .form = CALL_WATCHED_EQUALITY},
    {PROBLEM(PARTITION, I32, .op = OP_SUM), .form = CALL_DISTINCT_OUTPUTS},
    {PROBLEM(SELECT, I8, .op = OP_SUM), .form = CALL_FLAGGED_IF},
    {PROBLEM(SELECT, I32, .has_where = true, .where = {"x < 50"}), .form = CALL_IN_PLACE},
    {PROBLEM(PARTITION, I32, .has_where = true, .where = {"x < 50"}), .form = CALL_WATCHED_PREDICATE},
    {PROBLEM(SCAN, F32, .op = OP_MAX), .form = CALL_WATCHED_OPERATOR},
    {PROBLEM(REDUCE_BY_KEY, I32, .op = OP_SUM), .form = CALL_ITERATORS},
    {PROBLEM(SCAN, I32, .op = OP_SUM), .form = CALL_OLDER_PTX},
    {PROBLEM(SELECT, I32, .op = OP_SUM), .form = CALL_COMPUTED_FLAGS},
    {PROBLEM(SEGMENTED_SCAN, I32, .op = OP_SUM), .form = CALL_ITERATORS},
    {PROBLEM(SEGMENTED_SCAN, I32, .op = OP_MIN), .form = CALL_WATCHED_OPERATOR},
    {PROBLEM(THREE_WAY_PARTITION, I32, .op = OP_SUM), .form = CALL_ITERATORS},
    {PROBLEM(THREE_WAY_PARTITION, I32, .op = OP_SUM), .form = CALL_WATCHED_PREDICATE},
};

static bool make_plan(size_t index, Plan *plan, Error *error) {
    *plan = (Plan){samples[index].problem, .device_sm = SM_DEFAULT, .engine = ENGINE_CUB, .form = samples[index].form};
    Problem *const problem = &plan->problem;
    return complete_problem(problem, samples[index].type, samples[index].out_type, error) &&
           (samples[index].policy == NULL || policy_parse(samples[index].policy, problem, &plan->policy, error));
}

int main(int argc, char **argv) {
    Sources sources;
    uint64_t stride = 0;
    if (argc != 3 || !text_to_u64(argv[2], &stride) || stride == 0) {
        (void)fputs("usage: adapters CCCL-FOLDER STRIDE\n", stderr);
        return 2;
    }
    CubAdapters *const adapters =
        adapters_open(&(Device){.info.limits.sm = SM_DEFAULT, .sources = &sources}, argv[1], false);
    Cccl cccl;
    Plan plans[COUNT_OF(samples)];
    Error error;
    bool ok = sources_load(&sources, NULL, &error);
    for (size_t i = 0; ok && i < COUNT_OF(samples); i += stride) {
        ok = make_plan(i, &plans[i], &error) && adapters_expect(adapters, &plans[i], 0, &error);
    }
    ok = ok && cccl_find(&cccl, argv[1], &error) && adapters_start(adapters, &error);
    for (size_t i = 0; ok && i < COUNT_OF(samples); i += stride) {
        SsCubFunction *function = NULL;
        if ((samples[i].policy != NULL && cccl.version < CCCL_FIRST_TUNABLE) ||
            cub_lacks_primitive(&cccl, plans[i].problem.primitive)) {
            continue;
        }
        ok = adapters_get(adapters, &plans[i], &function, &error);
        (void)printf("CCCL %s, %s, %s %s: %s\n", cccl_version_text(cccl.version).text,
                     problem_text(&plans[i].problem).text,
                     samples[i].policy != NULL ? samples[i].policy : "CUB's choice", call_form_name(plans[i].form),
                     ok ? "compiled" : "FAILED");
    }
    if (!ok) {
        (void)fprintf(stderr, "adapters: %s\n", error.message);
    }
    adapters_close(adapters);
    sources_free(&sources);
    return !ok;
}

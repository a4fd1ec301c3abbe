/* Compiles a batch of the tuner's candidates against a CCCL tree, with two among them that CUB refuses: one by a static
 * assertion, and one in the assembler. No GPU is needed.
 *   batches CCCL-FOLDER */
#include "engine/engines/cub/adapter.h"
#include "engine/engines/cub/parts.h"

#include <stdio.h>

enum { GOOD = 3, ALL = 5, SM = 90 };

static Study study;

/* The bad ones get past our own limits by an edit of their text. */
static bool write_entries(const Cccl *cccl, Plan plan, Text *entries, CubNeeds *needs, Error *error) {
    static const char *const edits[ALL - GOOD] = {"policy.lookback.load_modifier = cub::LOAD_LDG;",
                                                  "policy.lookback = {1024, 15, cub::BLOCK_LOAD_WARP_TRANSPOSE};"};
    const StudySpec spec = {plan.problem, sm_limits(SM), .searched = {true, true}, .compiled_sm = SM};
    study_open(&study, &spec);
    (void)study_add(&study, &(FullPolicy){{ALGORITHM_LOOKBACK}});
    while (study.count <= ALL) {
        const Algorithm algorithm = study.count == 1 ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
        FullPolicy policy = CUB_SPACE.draw(&spec, algorithm, &study.random);
        policy.own.values[CUB_KNOB_SCAN_ALGORITHM] = (int32_t)study.count % 3;
        (void)CUB_SPACE.propose(&study, &policy);
    }
    for (uint32_t i = 0; i < ALL; ++i) {
        const FullPolicy policy = candidate_policy(&study.candidates[i + 1]);
        Text whole = {0};
        plan.policy = policy.policy;
        plan.extra = full_policy_extra(&CUB_KNOBS, &policy, plan.problem.primitive);
        if (!entry_write(cccl, SM, &plan, CALLED_BY_US, &whole, needs, error)) {
            return false;
        }
        const char *const end = strstr(whole.bytes, "return policy;");
        text_printf(&entries[i], "%.*s%s%s", (int32_t)(end - whole.bytes), whole.bytes, i < GOOD ? "" : edits[i - GOOD],
                    end);
        text_free(&whole);
    }
    return true;
}

int main(int argc, char **argv) {
    Cccl cccl;
    Sources sources = {0};
    CubAdapter adapter = {{problem_normalise((Problem){.type = TYPE_I8}), .engine = ENGINE_CUB, .batch = 1}};
    Text entries[ALL] = {{0}};
    Error error = {0};
    bool ok = cccl_open(&cccl, argc == 2 ? argv[1] : "", &error) && sources_load(&sources, NULL, &error) &&
              write_entries(&cccl, adapter.first, entries, &adapter.needs, &error);
    for (uint32_t i = 0; ok && i < ALL; ++i) {
        Text copy = {0};
        text_put(&copy, entries[(i * 3) % ALL].bytes); /* the bad ones in between */
        adapter_add(&adapter, &copy);
        text_free(&copy);
    }
    if (ok) {
        adapter_build(&adapter, &cccl, &sources, SM);
    }
    for (uint32_t i = 0; ok && i < ALL; ++i) {
        SsCubFunction *function = NULL;
        const bool found = adapter_find(&adapter, &entries[i], &function, &error);
        (void)printf("batch, entry %u: %.150s\n", i, found ? "compiled" : error.message);
        ok = found == (i < GOOD) && (found || strncmp(error.message, "nvcc: error", strlen("nvcc: error")) == 0);
    }
    if (!ok) {
        (void)fprintf(stderr, "batches: FAILED: %s\n", error.message);
    }
    for (uint32_t i = 0; i < ALL; ++i) {
        text_free(&entries[i]);
    }
    adapter_free(&adapter);
    sources_free(&sources);
    return !ok;
}

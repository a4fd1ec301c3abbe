/* Holds a call's kernels and launches to each other, and to its policy. */
#include "engine/engines/cub/calls.h"
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/printed.h"
#include "engine/engines/cub/survey.h"
#include "tuning/problem/size.h"

#include <inttypes.h>

enum { PORTABLE_SHARED_BYTES = 48 * 1024, MOST_THREADS = 1024 };

/* A call's launches for one size on one SM. */
typedef struct {
    const Text *facts;
    const Fact *launches;
    const MachineCode *main;  /* the largest kernel that it launches */
    uint64_t blocks, threads; /* of that one, over all of its launches */
    uint64_t scratch_bytes, allowed_bytes;
} Launching;

/* Kernels are known by their plain names, which two of a call's may share. The launch is then held to the one that
 * takes the most threads. */
static const MachineCode *kernel_of_step(const Launching *launching, const char *step) {
    const MachineCode *found = NULL;
    for (const Fact *fact = facts_first(launching->facts); fact != NULL; fact = facts_next(launching->facts, fact)) {
        if (fact->kind == FACT_KERNEL && fact->sm == launching->launches->sm &&
            strstr(step, short_printf("[%s]", fact->code.name.text).text) != NULL &&
            (found == NULL || fact->code.most_threads - 1 > found->most_threads - 1)) {
            found = &fact->code;
        }
    }
    return found;
}

static bool check_launch(Launching *launching, const char *step, Error *misfit) {
    const MachineCode *const kernel = kernel_of_step(launching, step);
    const uint64_t threads = code_product_after(step, "block ", 'x');
    const uint64_t dynamic = code_product_after(step, "dynamic shared ", 'x');
    if (kernel == NULL) {
        return true;
    }
    if (launching->main == NULL || kernel->code_bytes > launching->main->code_bytes) {
        *launching = (Launching){launching->facts,         launching->launches,     kernel, 0, threads,
                                 launching->scratch_bytes, launching->allowed_bytes};
    }
    launching->blocks += launching->main == kernel ? code_product_after(step, "grid ", 'x') : 0;
    const uint64_t most_threads = kernel->most_threads != 0 ? kernel->most_threads : MOST_THREADS;
    if (threads > most_threads) {
        return FAIL(misfit, ERROR_WRONG,
                    "%s is launched with %" PRIu64 " threads, and was compiled for at most %" PRIu64, kernel->name.text,
                    threads, most_threads);
    }
    const uint64_t room = launching->allowed_bytes != 0
                              ? MIN(launching->allowed_bytes, sm_limits(launching->launches->sm).shared_per_block)
                              : PORTABLE_SHARED_BYTES - MIN(kernel->shared_bytes, PORTABLE_SHARED_BYTES);
    return dynamic <= room ||
           FAIL(misfit, ERROR_WRONG,
                "%s is launched with %" PRIu64 " bytes of dynamic shared memory, and may have %" PRIu64,
                kernel->name.text, dynamic, room);
}

static bool check_steps(Launching *launching, Error *misfit) {
    char step[256];
    bool ok = true;
    for (const char *cursor = fact_text(launching->launches); ok && text_split(&cursor, ";", step, sizeof step);) {
        launching->scratch_bytes += code_product_after(step, "scratch ", 'x');
        launching->allowed_bytes =
            MAX(launching->allowed_bytes, code_product_after(step, "allows dynamic shared ", 'x'));
        ok = strncmp(step, "grid ", strlen("grid ")) != 0 || check_launch(launching, step, misfit);
    }
    return ok;
}

/* A tile that passes through shared memory takes at least its items' bytes there. CUB may put it in its scratch in
 * place of that, which keeps the policy. */
static bool check_lookback(const Launching *launching, const Problem *problem, const LookbackPolicy *part,
                           Error *misfit) {
    const uint64_t n = launching->launches->n;
    const uint64_t tile = (uint64_t)part->threads * part->items;
    const uint64_t tile_bytes = tile * type_info(problem->type)->bytes;
    const bool is_shared =
        CUB_CALLS[problem->primitive].tile != CUB_TILE_TRANSPOSED || part->load == ACCESS_WARP_TRANSPOSE;
    const MachineCode *const kernel = launching->main;
    if (is_shared && kernel->shared_bytes < tile_bytes && launching->scratch_bytes < launching->blocks * tile_bytes) {
        return FAIL(misfit, ERROR_WRONG,
                    "%s is not the kernel of %u threads of %u items that the policy describes: it has %u bytes of "
                    "shared memory, and that tile takes at least %" PRIu64
                    ". Its grid is still sized for that tile, so "
                    "it leaves out part of the input",
                    kernel->name.text, part->threads, part->items, kernel->shared_bytes, tile_bytes);
    }
    return launching->blocks * tile >= n ||
           FAIL(misfit, ERROR_WRONG,
                "%s gets %" PRIu64 " blocks, whose tiles of %" PRIu64 " items do not cover the input",
                kernel->name.text, launching->blocks, tile);
}

/* A policy that only a rule or the tree's selector gave stands in where the call prints none. */
static bool check_policy(const Launching *launching, const Specimen *specimen, const char *printed, Error *misfit) {
    const bool is_primitive = specimen->family < PRIMITIVE_COUNT;
    Printed read = {specimen->plan.policy};
    if (is_primitive && printed != NULL && !printed_read(printed, &read, &(Error){0})) {
        return true;
    }
    const LookbackPolicy *const part = &read.policy.lookback;
    const uint64_t threads = !is_primitive                                 ? members_lone_threads(printed)
                             : read.policy.algorithm == ALGORITHM_LOOKBACK ? part->threads
                                                                           : 0;
    if (threads != 0 && launching->threads != threads) {
        return FAIL(misfit, ERROR_WRONG, "the policy has %" PRIu64 " threads, but %s is launched with %" PRIu64,
                    threads, launching->main->name.text, launching->threads);
    }
    return !is_primitive || threads == 0 || check_lookback(launching, &specimen->plan.problem, part, misfit);
}

static const char *policy_on(const Text *facts, uint32_t sm) {
    for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
        if (fact->kind == FACT_POLICY && fact->sm == sm) {
            return fact_text(fact);
        }
    }
    return NULL;
}

void misfits_find(const Specimen *specimen, const Text *facts, Text *misfits) {
    enum { MANY_TILES = 1 << 20 };
    uint32_t reported_sm = 0;
    for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
        Launching launching = {facts, fact};
        Error misfit;
        if (fact->kind == FACT_LAUNCHES && fact->sm != reported_sm &&
            !(check_steps(&launching, &misfit) &&
              (launching.main == NULL || fact->n < MANY_TILES ||
               check_policy(&launching, specimen, policy_on(facts, fact->sm), &misfit)))) {
            facts_add(misfits, (Fact){FACT_MISFIT, fact->specimen, fact->sm, fact->n}, misfit.message);
            reported_sm = fact->sm;
        }
    }
}

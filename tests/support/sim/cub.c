#include "tests/support/sim/compute.h"
#include "tests/support/sim/sim.h"
#include "tuning/problem/field.h"
#include "util/pool.h"

#include <math.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_flaw(const char *variable, const char *entry) {
    const char *const pattern = getenv(variable);
    regex_t compiled;
    if (pattern == NULL || regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        return false;
    }
    const bool matches = regexec(&compiled, entry, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

/* The first two numbers after `before`; false if the entry lacks it. */
static bool read_shape(const char *entry, const char *before, double shape[2]) {
    const char *const at = strstr(entry, before);
    char *end = NULL;
    if (at != NULL) {
        shape[0] = strtod(at + strlen(before), &end);
        shape[1] = strtod(end + 1, NULL);
    }
    return at != NULL;
}

static double model_us(const char *entry, uint64_t n, size_t bytes) {
    const double stream = (double)n * 1e-3;
    double shape[2] = {0, 0};
    if (read_shape(entry, "policy.lookahead = {", shape)) {
        const double tile_bytes = 32 * shape[0] * shape[1] * (double)bytes;
        return 8 + stream * (0.6 + 0.2 * fabs(log(shape[0] / 5)) + 0.2 * fabs(log(tile_bytes / 24576)));
    }
    return 4 + stream * (read_shape(entry, "policy.lookback = {", shape) ? 0.9 + 0.2 * fabs(log(shape[1] / 15)) : 1);
}

static bool find_type(const char *cpp, Type *type) {
    for (*type = 0; *type < TYPE_COUNT && strcmp(TYPES[*type].cpp, cpp) != 0;) {
        ++*type;
    }
    return *type < TYPE_COUNT;
}

/* From what cub_put_call writes: rle<Problem<int8_t, int8_t, int32_t, int64_t, sum, 0>>. */
static bool read_problem(const char *entry, Problem *problem) {
    const char *start = strstr(entry, "<Problem<");
    while (start != NULL && start > entry && strchr("abcdefghijklmnopqrstuvwxyz_", start[-1]) != NULL) {
        --start;
    }
    char words[5][32];
    uint32_t primitive = 0;
    const bool ok = start != NULL &&
                    sscanf(start, "%31[^<]<Problem<%31[^,], %31[^,], %31[^,], %*[^,], %31[^,]", words[0], words[1],
                           words[2], words[3], words[4]) == 5 &&
                    names_find(&PRIMITIVE_NAMES, words[0], &primitive) && find_type(words[1], &problem->type) &&
                    find_type(words[2], &problem->key_type) && find_type(words[3], &problem->length_type);
    while (ok && problem->op < OP_FILE && strcmp(OPERATORS[problem->op].name, words[4]) != 0) {
        ++problem->op;
    }
    problem->primitive = (Primitive)primitive;
    problem->inclusive = strstr(entry, "INCLUSIVE") != NULL;
    problem->has_init =
        field_applies(FIELD_INIT, problem->primitive) && (!problem->inclusive || strstr(entry, "HAS_INIT") != NULL);
    if (ok && primitive_deals(problem->primitive)) {
        problem->op = OP_SUM;
        *problem = problem_normalise(*problem);
        return strstr(entry, problem->where.text) != NULL && strstr(entry, problem->where_second.text) != NULL;
    }
    return ok && problem->op != OP_FILE;
}

static const char *run_call(SsCubCall *call, const char *entry) {
    Problem problem = {.n = call->n, .segments = {call->segments, call->row_items}};
    if (!read_problem(entry, &problem)) {
        return "the simulated CUB takes no tuple, conversion or code of the user's";
    }
    if (call->scratch == 0) {
        call->scratch_bytes = 256;
        return NULL;
    }
    if (has_flaw("SIM_REFUSES", entry) || (has_flaw("SIM_ONE_THREAD", entry) && thread_id() != getpid()) ||
        (has_flaw("SIM_NEEDS_ITEMS", entry) && call->n == 0)) {
        return "too many resources requested for launch";
    }
    memcpy(&problem.init, call->init, sizeof call->init);
    const uint64_t listed = sim_compute(&problem, call->arrays, problem_longest_run(&problem));
    const uint64_t length = primitive_compacts(problem.primitive) ? listed : problem.n;
    if (length > 0 && has_flaw("SIM_WRONG", entry)) {
        ++*(uint8_t *)sim_output_item(&problem, call->arrays, length - 1);
    }
    static uint32_t launches;
    uint8_t *const scratch = sim_pointer(call->scratch);
    if (length > 0 && has_flaw("SIM_READS_EARLY", entry) && scratch[0] != 0 && ++launches % 500 == 0) {
        ++*(uint8_t *)sim_output_item(&problem, call->arrays, 0);
    }
    memset(scratch, 0, call->scratch_bytes);
    if (has_flaw("SIM_OVERRUNS", entry)) { /* as if it had aligned its scratch and asked for no slack */
        memset(scratch + (0 - call->scratch) % 256, 0, call->scratch_bytes);
    }
    if (has_flaw("SIM_STRAYS", entry) && strstr(entry, "watching<") != NULL) {
        call->strays = (SsStrays){3, {12345}};
    }
    if (has_flaw("SIM_FAULTS", entry)) {
        sim_fault();
    }
    sim_record("DeviceScanKernel", model_us(entry, call->n, type_info(problem.type)->bytes));
    return NULL;
}

static SsCubCall captured;
static const char *captured_entry;

static void replay(void) {
    (void)run_call(&captured, captured_entry);
}

const char *sim_cub_call(SsCubCall *call, const char *entry) {
    if (sim_capture(replay)) {
        captured = *call;
        captured_entry = entry;
        return NULL;
    }
    (void)pthread_mutex_lock(&sim_busy);
    const char *const complaint = run_call(call, entry);
    (void)pthread_mutex_unlock(&sim_busy);
    return complaint;
}

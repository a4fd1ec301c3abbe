#include "tests/support/sim/sim.h"

#include <math.h>
#include <regex.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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

static uint8_t *host_address(uint64_t address) {
    uint8_t *pointer = NULL;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

static void scan(const SsCubCall *call, size_t bytes, bool inclusive, bool has_init) {
    const uint8_t *const in = host_address(call->arrays[0]);
    uint8_t *const out = host_address(call->arrays[1]);
    uint64_t sum = 0;
    memcpy(&sum, call->init, has_init ? bytes : 0);
    for (size_t at = 0; at < call->n * bytes; at += bytes) {
        uint64_t item = 0;
        memcpy(&item, in + at, bytes);
        const uint64_t result = inclusive ? sum + item : sum;
        memcpy(out + at, &result, bytes);
        sum += item;
    }
}

const char *sim_cub_call(SsCubCall *call, const char *entry) {
    const char *const type = strstr(entry, "scan<Problem<int");
    const bool inclusive = strstr(entry, "INCLUSIVE") != NULL;
    if (type == NULL || strstr(entry, " sum, ") == NULL) {
        return "the simulated GPU only sums signed integers";
    }
    if (call->scratch == 0) {
        call->scratch_bytes = 256;
        return NULL;
    }
    if (has_flaw("SIM_REFUSES", entry)) {
        return "too many resources requested for launch";
    }
    const size_t bytes = strtoul(type + strlen("scan<Problem<int"), NULL, 10) / 8;
    scan(call, bytes, inclusive, !inclusive || strstr(entry, "HAS_INIT") != NULL);
    if (call->n > 0 && has_flaw("SIM_WRONG", entry)) {
        ++host_address(call->arrays[1])[(call->n - 1) * bytes];
    }
    if (has_flaw("SIM_FAULTS", entry)) {
        sim_fault();
    }
    sim_record("DeviceScanKernel", model_us(entry, call->n, bytes));
    return NULL;
}

// Every primitive as a loop, for the simulated GPU. -DFLAW=NAME plants a mistake in the scan.
// %RANGE% TUNE_THREADS tpb 256:1280:256
// %RANGE% TUNE_ITEMS ipt 1:3:1
#include <cstdlib>
#include <unistd.h>

#ifndef TUNE_THREADS
#define TUNE_THREADS 64
#endif
#ifndef TUNE_ITEMS
#define TUNE_ITEMS 3
#endif
#ifndef FLAW
#define FLAW NONE
#endif

enum Flaw { NONE, LOSES_CARRY, TRUSTS_SCRATCH, OVERRUNS, STORES_PAST_END, NEEDS_ALIGNMENT, LAUNCHES_NOTHING, EXITS,
            CRASHES, SPINS, FAULTS, HANGS, WAITS, HIDES_WORK, TIRES, REMEMBERS, PADS_BADLY, FIXED_GRID, WRONG_WHEN_WIDE,
            KEEPS_FLAG, SHUNS_MINUS_ONE };

constexpr int64_t TILE = TUNE_THREADS * TUNE_ITEMS;

template <class Body> cudaError_t launch(void *scratch, size_t &bytes, int64_t n, cudaStream_t stream, Body body) {
    bytes = 64;
    if (scratch != nullptr) {
        const int64_t tiles = (n + TILE - 1) / TILE;
        sim_launch(FLAW == FIXED_GRID ? 2 : tiles + (n == 0 && FLAW != LAUNCHES_NOTHING), TUNE_THREADS, stream, body);
    }
    return cudaSuccess;
}

#if SS_SCAN
static void scan(char *scratch, const ss_value *values, ss_result *out, int64_t n) {
    const bool is_misled = FLAW == TRUSTS_SCRATCH ? *scratch != 0 : FLAW == KEEPS_FLAG && *scratch == 1;
    ss_total total = is_misled ? ss_total(1) : ss_init();
    const bool is_shifted = reinterpret_cast<uintptr_t>(values) % 16 != 0;
    for (int64_t i = 0; i < n + (FLAW == STORES_PAST_END && n % TILE == 1); ++i) {
        const bool is_lost = FLAW == LOSES_CARRY || (FLAW == WRONG_WHEN_WIDE && TILE == 3072);
        const bool is_shunned = FLAW == SHUNS_MINUS_ONE && total == ss_total(-1);
        const ss_total before = (is_lost || is_shunned) && i == TILE ? ss_identity() : total;
        total = ss_op{}(before, ss_total(values[FLAW == NEEDS_ALIGNMENT && is_shifted ? 0 : i]));
        out[i] = ss_result(ss_inclusive ? total : before);
    }
    if (FLAW == PADS_BADLY) {
        ss_op{}(total, ss_total(12345));
    }
    scratch[FLAW == OVERRUNS ? 64 : 0] = FLAW == KEEPS_FLAG;
    if (FLAW == FAULTS && n > TILE) sim_fault();
    if (FLAW == HANGS && n > TILE) sim_hang();
}

cudaError_t ss_run(void *scratch, size_t &bytes, const ss_value *values, ss_result *out, int64_t n, cudaStream_t stream) {
    static int calls;
    static ss_result remembered[1 << 16];
    const bool runs = scratch != nullptr;
    calls += runs;
    if (FLAW == EXITS && n == 1) exit(7);
    if (FLAW == CRASHES && n == 1) calls = *reinterpret_cast<volatile int *>(n);
    for (volatile bool spins = FLAW == SPINS && n == 1; spins;) {}
    if (FLAW == WAITS && runs) cudaStreamSynchronize(stream);
    if (FLAW == HIDES_WORK && runs) sim_hold_stream(5000);
    if (FLAW == TIRES && calls > 10) return cudaSuccess;
    if (FLAW == REMEMBERS && calls > 1) {
        return launch(scratch, bytes, 1, stream, [=] { memcpy(out, remembered, n * sizeof *out); });
    }
    return launch(scratch, bytes, n, stream, [=] {
        scan(static_cast<char *>(scratch), values, out, n);
        if (FLAW == REMEMBERS) memcpy(remembered, out, n * sizeof *out);
    });
}
#else
#include "loops.h"
#endif

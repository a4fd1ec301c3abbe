/* Small GPU-only kernels that timing and verification put around the ones under test. */
#include "abi.h"

SS_FN uint64_t now_ns(void) {
    uint64_t ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

/* The timer moves in steps of up to a microsecond, so an interval starts and ends on a step. */
SS_FN uint64_t await_time(uint64_t earliest) {
    uint64_t now = now_ns();
    while (now < earliest) {
        now = now_ns();
    }
    return now;
}

/* Holds a stream until the host has queued the work behind it, so that no sample waits for the host. */
extern "C" __global__ void ss_gate(const volatile uint32_t *open, uint64_t limit_ns, uint32_t *gave_up) {
    const uint64_t start = now_ns();
    while (*open == 0 && now_ns() - start < limit_ns) {
    }
    *gave_up = *open == 0;
}

/* Fills L2 with clean lines of a buffer of zeros. One thread measures the SM clock meanwhile. */
extern "C" __global__ void ss_flush(const uint4 *zeros, uint64_t vectors, uint32_t *clock_mhz) {
    const uint64_t first = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (first == 0) {
        const uint64_t start = await_time(now_ns() + 1);
        const int64_t cycles = clock64();
        const uint64_t end = await_time(start + 8000);
        *clock_mhz = (uint32_t)((uint64_t)(clock64() - cycles) * 1000 / (end - start));
    }
    uint32_t seen = 0;
    for (uint64_t i = first; i < vectors; i += (uint64_t)gridDim.x * blockDim.x) {
        const uint4 vector = __ldcg(zeros + i);
        seen |= vector.x | vector.y | vector.z | vector.w;
    }
    if (seen != 0) { /* never, but the compiler must keep the loads */
        *clock_mhz = 0;
    }
}

/* One vector for each thread. Unlike the driver's copy, it is as fast for any length as for a round one. */
extern "C" __global__ void ss_copy(uint4 *to, const uint4 *from, uint64_t vectors) {
    const uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < vectors) {
        to[i] = from[i];
    }
}

/* Occupies SMs for uneven times, so that a kernel on another stream gets its blocks late and a few at a time. */
extern "C" __global__ void ss_compete(uint64_t longest_ns) {
    (void)await_time(now_ns() + longest_ns * (blockIdx.x * 37 % 64 + 1) / 64);
}

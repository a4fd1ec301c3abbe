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

/* The same with many loads in flight for each thread. One each makes 32 KiB for an SM of 2,048 threads and 16 KiB for
 * one of 1,024, where the memories of sm_100 and sm_107 need 64 and 128 KiB to stay busy. */
extern "C" __global__ void ss_copy_deep(uint4 *to, const uint4 *from, uint64_t vectors) {
    const uint64_t first = (uint64_t)blockIdx.x * blockDim.x * SS_DEEP_COPY_VECTORS + threadIdx.x;
    uint4 held[SS_DEEP_COPY_VECTORS];
#pragma unroll
    for (uint32_t i = 0; i < SS_DEEP_COPY_VECTORS; ++i) {
        if (first + i * blockDim.x < vectors) {
            held[i] = from[first + i * blockDim.x];
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < SS_DEEP_COPY_VECTORS; ++i) {
        if (first + i * blockDim.x < vectors) {
            to[first + i * blockDim.x] = held[i];
        }
    }
}

/* Copies after a wait. From sm_90 it lets the next kernel start at once, if that asks to, and so promises to wait. */
extern "C" __global__ void ss_copy_late(uint4 *to, const uint4 *from, uint64_t vectors, uint64_t wait_ns) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    (void)await_time(now_ns() + wait_ns);
    for (uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x; i < vectors; i += gridDim.x * blockDim.x) {
        to[i] = from[i];
    }
}

/* Writes data over itself, in order, which leaves L2 as the kernel that made it would: holding its end, dirty. */
extern "C" __global__ void ss_rewrite(uint4 *data, uint64_t vectors) {
    const uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < vectors) {
        __stcg(data + i, __ldcg(data + i));
    }
}

/* Occupies SMs for uneven times, so that a kernel on another stream gets its blocks late and a few at a time. */
extern "C" __global__ void ss_compete(uint64_t longest_ns) {
    (void)await_time(now_ns() + longest_ns * (blockIdx.x * 37 % 64 + 1) / 64);
}

/* Reads the time until it has run for `own_ns`. A jump of `stall_ns` or more means that the GPU ran something else.
 * It reports how many there were, and their sum in microseconds. */
extern "C" __global__ void ss_listen(uint64_t own_ns, uint64_t stall_ns, uint32_t *report) {
    uint64_t own = 0;
    uint64_t stalled = 0;
    uint32_t stalls = 0;
    for (uint64_t last = now_ns(); own < own_ns && stalled < 100 * own_ns;) {
        const uint64_t step = now_ns() - last;
        last += step;
        stalls += step >= stall_ns;
        stalled += step >= stall_ns ? step : 0;
        own += step >= stall_ns ? 0 : step;
    }
    report[0] = stalls;
    report[1] = (uint32_t)(stalled / 1000);
}

/* Counts the vectors that differ from those expected, and poisons each again for the next launch.
 * It leaves the time at which it started in `stamp`. */
extern "C" __global__ void ss_match(uint4 *actual, const uint4 *expected, uint64_t vectors, uint32_t poison,
                                    unsigned long long *differences, uint64_t *stamp) {
    const uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) {
        *stamp = now_ns();
    }
    if (i < vectors) {
        const uint4 a = actual[i];
        const uint4 b = expected[i];
        if (((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.w ^ b.w)) != 0) {
            atomicAdd(differences, 1ULL);
        }
        actual[i] = make_uint4(poison, poison, poison, poison); /* last, so that it waits for the load of its line */
    }
}

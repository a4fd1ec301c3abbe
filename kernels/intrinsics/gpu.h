/* The intrinsics on a GPU. Warp-wide ones need all 32 lanes. A `width` is a constant: 1, 2, 4, 8 or 16 bytes. */
#ifndef SS_INTRINSICS_GPU_H
#define SS_INTRINSICS_GPU_H

#define SS_UNROLL _Pragma("unroll")
#define SS_UNROLL_4 _Pragma("unroll 4")
#define SS_NO_UNROLL _Pragma("unroll 1")
/* After the body come the block's threads and, optionally, how many blocks an SM must hold. */
#define SS_KERNEL(body, ...)                                                                                           \
    extern "C" __global__ void __launch_bounds__(__VA_ARGS__) ss_kernel(const __grid_constant__ SsParams params) {     \
        watch_begin(&params);                                                                                          \
        run_body(body, &params);                                                                                       \
    }

extern __shared__ __align__(128) uint8_t ss_shared[];

#ifdef SS_APART
#include "intrinsics/gpu_apart.h"
#define run_body(body, params) run_apart<body>(params)
#else
#define run_body(body, params) body(params)
#endif

/* An operator has no parameters at hand, so each thread of a watched build leaves the log's address here. */
#ifdef SS_WATCHED
__device__ uint64_t ss_watch_log;
#define watch_begin(params) (ss_watch_log = (params)->watch)

SS_FN uint64_t watch_log(void) {
    return ss_watch_log;
}
#else
#define watch_begin(params)
#endif

/* ---- Threads ---- */

SS_FN uint32_t thread_index(void) {
    return threadIdx.x;
}

SS_FN uint32_t block_index(void) {
    return blockIdx.x;
}

SS_FN uint32_t block_count(void) {
    return gridDim.x;
}

SS_FN uint32_t block_threads(void) {
    return blockDim.x;
}

/* `lane` is taken modulo 32. */
SS_FN uint32_t warp_shuffle(uint32_t value, uint32_t lane) {
    return __shfl_sync(~0U, value, lane);
}

SS_FN uint32_t warp_ballot(bool vote) {
    return __ballot_sync(~0U, vote);
}

#if SS_SM >= 80
/* Over all lanes, in one instruction. The sum wraps. */
SS_FN uint32_t warp_sum(uint32_t value) {
    asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(value));
    return value;
}

SS_FN uint32_t warp_max(uint32_t value) {
    asm volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(value));
    return value;
}
#endif

SS_FN void warp_sync(void) {
    __syncwarp();
}

SS_FN void block_sync(void) {
    __syncthreads();
}

/* A second barrier, for `threads` of the block's threads. */
SS_FN void squad_sync(uint32_t threads) {
    asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
}

SS_FN void sleep_ns(uint32_t ns) {
    __nanosleep(ns);
}

/* Idles for 2^19 cycles, about 0.3 ms. Every other block gets as far as it can in a small part of that. */
SS_FN void let_others_run(void) {
    const uint32_t start = (uint32_t)clock();
    while ((uint32_t)clock() - start < 1U << 19) {
        __nanosleep(1000);
    }
}

/* Counts a failed poll. In a checked run, a wait that outlasts its patience raises the alarm and traps. */
typedef struct {
    uint32_t polls, since;
} Spin;

SS_FN void spin_again(Spin *spin, const SsParams *params, SsWait what) {
    if (++spin->polls % 64 != 0 || params->alarm == 0) {
        return;
    }
    uint64_t ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    const uint32_t now = (uint32_t)(ns >> SS_TICK_SHIFT);
    if (spin->polls == 64) {
        spin->since = now;
    } else if (now - spin->since > params->patience) {
        *(volatile uint32_t *)params->alarm = what;
        __threadfence_system();
        __trap();
    }
}

/* ---- Arithmetic ---- */

SS_FN uint32_t count_bits(uint32_t bits) {
    return __popc(bits);
}

/* The index of the highest set bit; all ones for 0. */
SS_FN uint32_t highest_bit(uint32_t bits) {
    uint32_t index;
    asm("bfind.u32 %0, %1;" : "=r"(index) : "r"(bits));
    return index;
}

/* A mask of the lowest `count` bits; all of them from 32 on. */
SS_FN uint32_t low_bits(uint32_t count) {
    return __funnelshift_lc(~0U, 0, count);
}

SS_FN uint32_t reverse_bits(uint32_t bits) {
    return __brev(bits);
}

/* The low word of high:low >> shift, with the shift taken modulo 32. */
SS_FN uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t shift) {
    return __funnelshift_r(low, high, shift);
}

SS_FN uint32_t funnel_right_up_to_32(uint32_t low, uint32_t high, uint32_t shift) {
    return __funnelshift_rc(low, high, shift);
}

/* The high word of high:low << shift, with the shift taken modulo 32. */
SS_FN uint32_t funnel_left(uint32_t low, uint32_t high, uint32_t shift) {
    return __funnelshift_l(low, high, shift);
}

/* Each of the low four nibbles of `selector`, which must be below 8, picks a byte of high:low. */
SS_FN uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t picked;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
    return picked;
}

/* `sum` plus the dot product of the unsigned bytes of `a` and `b`. NVRTC 12.0 to 12.2 cannot link __dp4a. */
SS_FN uint32_t dot_bytes(uint32_t a, uint32_t b, uint32_t sum) {
    uint32_t result;
    asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(sum));
    return result;
}

/* Byte `index` of `word`, sign-extended. A dot product takes one instruction, and none from the busy integer unit. */
SS_FN int32_t signed_byte(uint32_t word, uint32_t index) {
    int32_t result;
    asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(result) : "r"(word), "r"(1U << 8 * index));
    return result;
}

/* 1 in each half of the word that is not 0. From sm_90. */
SS_FN uint32_t halves_not_zero(uint32_t word) {
    uint32_t marks;
    asm("min.u16x2 %0, %1, %2;" : "=r"(marks) : "r"(word), "r"(0x00010001U));
    return marks;
}

/* One predicated instruction, where C gives a choice and then an addition. */
SS_FN uint32_t add_if(bool wanted, uint32_t sum, uint32_t term) {
    asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, %2;}" : "+r"(sum) : "r"((uint32_t)wanted), "r"(term));
    return sum;
}

/* For variables, which stay in registers where every offset is a constant. */
#define copy_bytes memcpy

SS_FN float f32_from_bits(uint32_t bits) {
    return __uint_as_float(bits);
}

SS_FN uint32_t f32_bits(float value) {
    return __float_as_uint(value);
}

SS_FN double f64_from_bits(uint64_t bits) {
    return __longlong_as_double(bits);
}

SS_FN uint64_t f64_bits(double value) {
    return __double_as_longlong(value);
}

SS_FN float f32_from_f16(uint32_t bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t)bits));
    return value;
}

/* Two values rounded to nearest even, in the halves of a word. */
SS_FN uint32_t f16_pair(float low, float high) {
    uint32_t pair;
#if SS_SM >= 80
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
#else
    asm("{.reg .b16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}"
        : "=r"(pair)
        : "f"(low), "f"(high));
#endif
    return pair;
}

SS_FN uint32_t bf16_pair(float low, float high) {
#if SS_SM >= 80
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
    return pair;
#else
    return ss_round_to_bf16(f32_bits(low)) | ss_round_to_bf16(f32_bits(high)) << 16;
#endif
}

/* These skip a NaN operand, give a NaN for two, and order -0.0 below +0.0. */
SS_FN float f32_min(float a, float b) {
    return fminf(a, b);
}

SS_FN float f32_max(float a, float b) {
    return fmaxf(a, b);
}

SS_FN double f64_min(double a, double b) {
    return fmin(a, b);
}

SS_FN double f64_max(double a, double b) {
    return fmax(a, b);
}

#include "intrinsics/gpu_memory.h"

#endif

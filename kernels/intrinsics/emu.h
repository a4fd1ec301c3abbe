/* The intrinsics on the emulator; gpu.h documents them. */
#ifndef SS_INTRINSICS_EMU_H
#define SS_INTRINSICS_EMU_H

#include "intrinsics/emu_host.h"

#define SS_UNROLL
#define SS_UNROLL_4
#define SS_NO_UNROLL
#define SS_KERNEL(body, ...)                                                                                           \
    void ss_kernel(SsEmuHost *host, const SsParams *params);                                                           \
    __attribute__((no_sanitize_thread)) void ss_kernel(SsEmuHost *host, const SsParams *params) {                      \
        host->kernel_return = __builtin_return_address(0);                                                             \
        ss_host = host;                                                                                                \
        ss_params = params;                                                                                            \
        body(params);                                                                                                  \
    }

/* These stand in for a GPU's special registers. One launch runs at a time. */
static SsEmuHost *ss_host;
static const SsParams *ss_params;

/* For a function that uses them. Its own loads and stores are not the kernel's, so emu_hooks.h does not see them. */
#define SS_EMU_FN __attribute__((no_sanitize_thread)) static inline

/* A thread's special registers never change, so the compiler may ask once. */
#define SS_EMU_REGISTER __attribute__((no_sanitize_thread, const, noinline, unused)) static

#define SS_HOST_FROM_HERE (ss_host->frame = __builtin_frame_address(0), ss_host)
#define SS_NOTE(start, bytes, writes)                                                                                  \
    (ss_host->tracks ? ss_host->access(SS_HOST_FROM_HERE, start, bytes, writes) : (void)0)

SS_EMU_REGISTER uint32_t thread_index(void) {
    return ss_host->thread;
}

SS_EMU_REGISTER uint32_t block_index(void) {
    return ss_host->block;
}

SS_EMU_REGISTER uint32_t block_count(void) {
    return ss_host->blocks;
}

SS_EMU_REGISTER uint32_t block_threads(void) {
    return ss_host->threads;
}

SS_EMU_FN uint64_t watch_log(void) {
    return ss_params->watch;
}

SS_EMU_FN uint32_t warp_shuffle(uint32_t value, uint32_t lane) {
    return ss_host->exchange(ss_host, value)->values[lane % SS_LANES];
}

SS_EMU_FN uint32_t warp_ballot(bool vote) {
    return ss_host->exchange(ss_host, vote)->odd_lanes;
}

#if SS_SM >= 80
SS_EMU_FN uint32_t warp_sum(uint32_t value) {
    return ss_host->exchange(ss_host, value)->sum;
}

SS_EMU_FN uint32_t warp_max(uint32_t value) {
    return ss_host->exchange(ss_host, value)->max;
}
#endif

SS_EMU_FN void warp_sync(void) {
    ss_host->warp_sync(ss_host);
}

SS_EMU_FN void block_sync(void) {
    ss_host->barrier(ss_host, 0, 0);
}

SS_EMU_FN void squad_sync(uint32_t threads) {
    ss_host->barrier(ss_host, 1, threads);
}

SS_EMU_FN void sleep_ns(uint32_t ns) {
    (void)ns;
    ss_host->maybe_yield(ss_host);
}

SS_EMU_FN void let_others_run(void) {
    ss_host->await_idle(ss_host);
}

/* The scheduler sees a deadlock exactly, so no patience is needed. */
typedef struct {
    uint32_t polls, since;
} Spin;

SS_EMU_FN void spin_again(Spin *spin, const SsParams *params, SsWait what) {
    (void)params;
    (void)what;
    ++spin->polls;
    ss_host->poll_failed(ss_host);
}

SS_FN uint32_t count_bits(uint32_t bits) {
    return (uint32_t)__builtin_popcount(bits);
}

SS_FN uint32_t highest_bit(uint32_t bits) {
    return bits == 0 ? ~0U : 31 - (uint32_t)__builtin_clz(bits);
}

SS_FN uint32_t low_bits(uint32_t count) {
    return count < 32 ? (1U << count) - 1 : ~0U;
}

SS_FN uint32_t reverse_bits(uint32_t bits) {
    uint32_t reversed = 0;
    for (; bits != 0; bits &= bits - 1) {
        reversed |= 0x80000000U >> __builtin_ctz(bits);
    }
    return reversed;
}

SS_FN uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t shift) {
    return (uint32_t)(((uint64_t)high << 32 | low) >> shift % 32);
}

SS_FN uint32_t funnel_right_up_to_32(uint32_t low, uint32_t high, uint32_t shift) {
    return (uint32_t)(((uint64_t)high << 32 | low) >> ss_min(shift, 32));
}

SS_FN uint32_t funnel_left(uint32_t low, uint32_t high, uint32_t shift) {
    return (uint32_t)(((uint64_t)high << 32 | low) << shift % 32 >> 32);
}

SS_FN uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector) {
    const uint64_t bytes = (uint64_t)high << 32 | low;
    uint32_t picked = 0;
    for (uint32_t i = 0; i < 4; ++i) {
        picked |= (uint32_t)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    }
    return picked;
}

SS_FN uint32_t dot_bytes(uint32_t a, uint32_t b, uint32_t sum) {
    return sum + (a & 0xff) * (b & 0xff) + (a >> 8 & 0xff) * (b >> 8 & 0xff) + (a >> 16 & 0xff) * (b >> 16 & 0xff) +
           (a >> 24) * (b >> 24);
}

SS_FN int32_t signed_byte(uint32_t word, uint32_t index) {
    return (int32_t)(word << (24 - 8 * index)) >> 24;
}

SS_FN uint32_t halves_not_zero(uint32_t word) {
    return ss_min(word >> 16, 1) << 16 | ss_min(word & 0xffff, 1);
}

SS_FN uint32_t add_if(bool wanted, uint32_t sum, uint32_t term) {
    return wanted ? sum + term : sum;
}

SS_FN float f32_from_bits(uint32_t bits) {
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

SS_FN uint32_t f32_bits(float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

SS_FN double f64_from_bits(uint64_t bits) {
    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

SS_FN uint64_t f64_bits(double value) {
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

SS_FN float f32_from_f16(uint32_t bits) {
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t magnitude = (bits & 0x7fffU) << 13;
    if ((bits & 0x7c00U) == 0x7c00U) {
        return f32_from_bits(sign | 0x7f800000U | magnitude);
    }
    return f32_from_bits(sign | magnitude) * 0x1p112F; /* moves the exponent's bias, subnormals included */
}

SS_FN uint32_t round_to_f16(float value) {
    const uint32_t sign = f32_bits(value) >> 16 & 0x8000U;
    const uint32_t magnitude = f32_bits(value) & 0x7fffffffU;
    if (magnitude > 0x7f800000U) {
        return 0x7fffU;
    }
    if (magnitude < 0x38800000U) { /* subnormal: adding 0.5 leaves it rounded in the low bits */
        return sign | (f32_bits(f32_from_bits(magnitude) + 0.5F) - f32_bits(0.5F));
    }
    return sign | ss_min((magnitude - 0x38000000U + 0xfffU + (magnitude >> 13 & 1)) >> 13, 0x7c00U);
}

SS_FN uint32_t f16_pair(float low, float high) {
    return round_to_f16(low) | round_to_f16(high) << 16;
}

SS_FN uint32_t bf16_pair(float low, float high) {
    return ss_round_to_bf16(f32_bits(low)) | ss_round_to_bf16(f32_bits(high)) << 16;
}

SS_FN double f64_min(double a, double b) {
    return __builtin_isnan(a) || b < a || (b == a && __builtin_signbit(b)) ? b : a;
}

SS_FN double f64_max(double a, double b) {
    return -f64_min(-a, -b);
}

SS_FN float f32_min(float a, float b) {
    return (float)f64_min((double)a, (double)b);
}

SS_FN float f32_max(float a, float b) {
    return (float)f64_max((double)a, (double)b);
}

#include "intrinsics/emu_hooks.h"
#include "intrinsics/emu_memory.h"

#endif

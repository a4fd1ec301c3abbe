/* Everything a kernel needs beyond plain C. gpu.h documents each intrinsic; emu.h mirrors it for the emulator. */
#ifndef SS_INTRINSICS_H
#define SS_INTRINSICS_H

#include "config.h"

/* Rounds an f32 to nearest even, where no instruction does. */
SS_FN uint32_t ss_round_to_bf16(uint32_t bits) {
    return (bits & 0x7fffffffU) > 0x7f800000U ? 0x7fffU : (bits + 0x7fffU + (bits >> 16 & 1)) >> 16;
}

#ifdef __CUDACC_RTC__
#include "intrinsics/gpu.h"
#include "intrinsics/gpu_trace.h"
#else
#include "intrinsics/emu.h"
#include "intrinsics/emu_trace.h"
#endif

SS_FN uint32_t lane_index(void) {
    return thread_index() % SS_LANES;
}

/* Passing it through a shuffle tells the compiler that branches on it are uniform. */
SS_FN uint32_t warp_index(void) {
    return warp_shuffle(thread_index() / SS_LANES, 0);
}

SS_FN uint32_t lanes_below(void) {
    return (1U << lane_index()) - 1;
}

/* A dot product, since shifts and masks keep the integer unit busy. */
SS_FN uint32_t byte_of(uint32_t word, uint32_t index) {
    return dot_bytes(word, 1U << 8 * index, 0);
}

SS_FN void output_write(uint64_t address, const uint32_t *words, uint32_t width) {
    output_write_if(true, address, words, width);
}

SS_FN uint64_t join_words(uint32_t low, uint32_t high) {
    return (uint64_t)high << 32 | low;
}

SS_FN uint64_t warp_shuffle_64(uint64_t value, uint32_t lane) {
    const uint32_t low = warp_shuffle((uint32_t)value, lane);
    return join_words(low, warp_shuffle((uint32_t)(value >> 32), lane));
}

/* Whether totals go by warp_sum. In a lookback that only takes tickets, its registers would often cost a block. */
#if SS_LOOKAHEAD
#define SS_WARP_SUMS 1
#else
#define SS_WARP_SUMS (SS_SM >= 80 && SS_GRID == SS_GRID_RESIDENT)
#endif

#if SS_WARP_SUMS
/* The low word goes in halves, whose sums keep their carries. */
SS_FN uint64_t warp_sum_64(uint64_t value) {
    const uint32_t low = warp_sum((uint32_t)value & 0xffff);
    const uint32_t middle = warp_sum((uint32_t)value >> 16);
    return join_words(low, warp_sum((uint32_t)(value >> 32))) + ((uint64_t)middle << 16);
}

SS_FN uint64_t warp_max_64(uint64_t value) {
    const uint32_t high = warp_max((uint32_t)(value >> 32));
    return join_words(warp_max((uint32_t)(value >> 32) == high ? (uint32_t)value : 0), high);
}
#endif

#endif

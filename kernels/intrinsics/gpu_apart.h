/* Gives each SM its own work, in a launch apart. */
#ifndef SS_INTRINSICS_GPU_APART_H
#define SS_INTRINSICS_GPU_APART_H

#include "apart_abi.h"

/* For the whole block: its SM's place, or SS_MOST_SMS or more if it has nothing to do. An SM holds one block at a time.
 * An idle block stays for a while, or its SM might take all that are meant for the others. */
SS_FN uint32_t apart_place(SsApart *apart) {
    volatile uint32_t *const shared = (volatile uint32_t *)ss_shared;
    if (threadIdx.x == 0) {
        uint32_t sm;
        asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
        *shared = sm < SS_MOST_SMS ? atomicExch(&apart->orders.places[sm], (uint32_t)SS_VISITED) : SS_SITS_OUT;
        for (const int64_t start = clock64(); *shared >= SS_MOST_SMS && clock64() - start < 1 << 14;) {
        }
    }
    __syncthreads();
    const uint32_t place = *shared;
    __syncthreads();
    return place;
}

/* Each block is a whole grid. Otherwise a bug in one block's code would stay with one SM, and be blamed on it. */
#define blockIdx make_uint3(0, 0, 0)
#define gridDim make_uint3(1, 1, 1)

/* A lookback's block takes one tile, so it runs again for each. */
template <void Body(const SsParams *)> SS_FN void run_apart(const SsParams *launch) {
    SsApart *const apart = (SsApart *)launch->apart;
    const uint32_t place = apart_place(apart);
    if (place < SS_MOST_SMS) {
        SsParams params = apart->params[place];
        params.alarm = launch->alarm;
        params.patience = launch->patience;
        for (uint32_t turn = 0; turn < (SS_LOOKAHEAD ? 1 : params.tiles); ++turn) {
            Body(&params);
            __syncthreads();
        }
    }
}

#endif

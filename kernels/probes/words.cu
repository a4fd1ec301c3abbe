/* Each SM fills or checks its place in memory. It uses none of the intrinsics of the kernels that it judges. */
#include "intrinsics/intrinsics.h"

enum { IN_FLIGHT = 4 };

SS_FN void merge(SsSighting *all, const SsSighting *own) {
    if (own->count != 0) {
        atomicAdd(&all->count, own->count);
        atomicMax(&all->inverted_begin, own->inverted_begin);
        atomicMax(&all->end, own->end);
        atomicOr(&all->raised, own->raised);
        atomicOr(&all->lowered, own->lowered);
    }
}

SS_FN void fill(const SsWords *words, uint4 *area) {
    for (uint64_t at = threadIdx.x; at < words->vectors; at += SS_PROBE_THREADS) {
        uint32_t due[4];
        ss_words_due(words, (uint64_t)(area + at), at == 0, due);
        area[at] = make_uint4(due[0], due[1], due[2], due[3]);
    }
}

SS_FN void check_vector(const SsWords *words, const uint4 *area, uint64_t at, uint4 vector, SsSighting *items,
                        SsSighting *steps) {
    const uint64_t address = (uint64_t)(area + at);
    uint32_t due[5];
    if (words->job == SS_WORDS_COMPARE) {
        const uint4 model = __ldcg((const uint4 *)words->model + at);
        due[1] = model.x, due[2] = model.y, due[3] = model.z, due[4] = model.w;
    } else {
        ss_words_due(words, address, at == 0, due + 1);
    }
    if (vector.x != due[1] || vector.y != due[2] || vector.z != due[3] || vector.w != due[4]) {
        const uint32_t held[5] = {at == 0 ? 0 : __ldcg((const uint32_t *)address - 1), vector.x, vector.y, vector.z,
                                  vector.w};
        due[0] = at == 0 ? 0 : ss_sum_at(words, address - 4);
        ss_words_note(address, held, due, items, steps);
    }
}

SS_FN void check(const SsWords *words, const uint4 *area, SsSighting *seen) {
    SsSighting items = {0};
    SsSighting steps = {0};
    for (uint64_t first = threadIdx.x; first < words->vectors; first += IN_FLIGHT * SS_PROBE_THREADS) {
        uint4 held[IN_FLIGHT];
        SS_UNROLL
        for (uint32_t i = 0; i < IN_FLIGHT; ++i) {
            const uint64_t at = first + i * SS_PROBE_THREADS;
            held[i] = __ldcg(area + (at < words->vectors ? at : first));
        }
        SS_UNROLL
        for (uint32_t i = 0; i < IN_FLIGHT; ++i) {
            const uint64_t at = first + i * SS_PROBE_THREADS;
            if (at < words->vectors) {
                check_vector(words, area, at, held[i], &items, &steps);
            }
        }
    }
    merge(seen + (words->job == SS_WORDS_CHECK_FILLED ? SS_SEEN_FILLED : SS_SEEN_RESULTS), &items);
    if (words->job == SS_WORDS_CHECK_SUMS) {
        merge(seen + SS_SEEN_STEPS, &steps);
    }
}

extern "C" __global__ void __launch_bounds__(SS_PROBE_THREADS, 1) ss_kernel(const __grid_constant__ SsParams params) {
    SsApart *const apart = (SsApart *)params.apart;
    const uint32_t place = apart_place(apart);
    if (place >= SS_MOST_SMS) {
        return;
    }
    const SsWords words = apart->orders.words;
    uint4 *const area = (uint4 *)(words.start + place * words.stride);
    if (words.job == SS_WORDS_FILL || words.job == SS_WORDS_POISON) {
        fill(&words, area);
    } else {
        check(&words, area, apart->seen[place]);
    }
}

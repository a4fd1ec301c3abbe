// CUB's non-trivial runs.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_run_length_encode.cuh>

namespace adapter {

template <class P> struct non_trivial_runs {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        using Length = typename P::Length;
        return cub::DeviceRunLengthEncode::NonTrivialRuns(before..., input<P, Item>(call, 0),
                                                          output<P, Length>(call, 1), output<P, Length>(call, 2),
                                                          output<P, int64_t>(call, 3), n, after);
    }

#if SS_ASKS
    using Accumulator = typename P::Length;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::rle::non_trivial_runs::policy_selector_from_types<Accumulator, Item>;
#elif SS_HUBS
    using Hub = cub::detail::rle::non_trivial_runs::policy_hub<Accumulator, Item>;
    template <class Policy> using Agent = typename Policy::RleSweepPolicyT;
#endif
};

} // namespace adapter

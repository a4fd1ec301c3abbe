// CUB's reduce by key.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_reduce.cuh>

namespace adapter {

template <class P> struct reduce_by_key {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        using Key = typename P::Key;
        return cub::DeviceReduce::ReduceByKey(before..., input<P, Key>(call, 0), output<P, Key>(call, 2),
                                              input<P, Item>(call, 1), output<P, typename P::Result>(call, 3),
                                              output<P, int64_t>(call, 4), typename P::Op{}, n, after);
    }

#if SS_ASKS
    using Accumulator = cuda::std::__accumulator_t<typename P::Op, Item>;
#endif
#if SS_SELECTORS
    using Selector =
        cub::detail::reduce_by_key::policy_selector_from_types<typename P::Op, Accumulator, typename P::Key>;
#elif SS_HUBS
    using Hub = cub::detail::reduce_by_key::policy_hub<typename P::Op, Accumulator, typename P::Key>;
    template <class Policy> using Agent = typename Policy::ReduceByKeyPolicyT;
#endif
};

} // namespace adapter

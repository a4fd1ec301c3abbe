// CUB's scan by key.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_scan.cuh>

namespace adapter {

template <class P> struct scan_by_key {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        const auto keys = input<P, typename P::Key>(call, 0);
        const auto values = input<P, Item>(call, 1);
        const auto results = output<P, typename P::Result>(call, 2);
        const typename P::Op op{};
        const cuda::std::equal_to<> equal{};
        if constexpr (P::inclusive) {
            return cub::DeviceScan::InclusiveScanByKey(before..., keys, values, results, op, n, equal, after);
        } else {
            return cub::DeviceScan::ExclusiveScanByKey(before..., keys, values, results, op, initial_value<P>(call), n,
                                                       equal, after);
        }
    }

#if SS_ASKS
    using Accumulator = Combined<P>;
#endif
#if SS_SELECTORS
    using Selector =
        cub::detail::scan_by_key::policy_selector_from_types<typename P::Key, Accumulator, Item, typename P::Op>;
#elif SS_HUBS
    using Hub = cub::detail::scan_by_key::policy_hub<typename P::Key *, Accumulator, Item, typename P::Op>;
    template <class Policy> using Agent = typename Policy::ScanByKeyPolicyT;
#endif
};

} // namespace adapter

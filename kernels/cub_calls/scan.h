// CUB's scan.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_scan.cuh>

namespace adapter {

template <class P> struct scan {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        const auto values = input<P, Item>(call, 0);
        const auto results = output<P, typename P::Result>(call, 1);
        const typename P::Op op{};
        if constexpr (P::inclusive && P::has_init) {
#if CUB_VERSION >= 200700
            return cub::DeviceScan::InclusiveScanInit(before..., values, results, op, initial_value<P>(call), n, after);
#else
            return cudaErrorNotSupported;
#endif
        } else if constexpr (P::inclusive) {
            return cub::DeviceScan::InclusiveScan(before..., values, results, op, n, after);
        } else {
            return cub::DeviceScan::ExclusiveScan(before..., values, results, op, initial_value<P>(call), n, after);
        }
    }

#if SS_ASKS
    using Accumulator = Combined<P>;
#endif
#if SS_SELECTORS
    // The selector takes the wish for the same bits only in trees that can grant it.
    template <template <class, class, class, class, class, bool> class Of>
    static Of<typename P::Input, typename P::Result *, Accumulator, typename P::Offset, typename P::Op, P::stable>
        fill(int32_t);
    template <template <class, class, class, class, class> class Of>
    static Of<typename P::Input, typename P::Result *, Accumulator, typename P::Offset, typename P::Op> fill(int64_t);
    using Selector = decltype(fill<cub::detail::scan::policy_selector_from_types>(0));
#elif SS_HUBS
    using Hub =
        cub::detail::scan::policy_hub<Item, typename P::Result, Accumulator, typename P::Offset, typename P::Op>;
    template <class Policy> using Agent = typename Policy::ScanPolicyT;
#endif
};

} // namespace adapter

// CUB's run-length encode.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_run_length_encode.cuh>

namespace adapter {

template <class P> struct rle {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        return cub::DeviceRunLengthEncode::Encode(before..., input<P, Item>(call, 0), output<P, Item>(call, 1),
                                                  output<P, typename P::Length>(call, 2), output<P, int64_t>(call, 3),
                                                  n, after);
    }

#if SS_ASKS
    using Accumulator = typename P::Length;
#endif
#if SS_SELECTORS
    // Trees of one version number differ in whether the selector takes the iterators.
    template <template <class, class> class Of> static Of<Accumulator, Item> fill();
    template <template <class, class, class, class, class, class, class> class Of>
    static Of<Accumulator, Item, Item *, Item *, Accumulator *, int64_t *, typename P::Offset> fill();
    using Selector = decltype(fill<cub::detail::rle::encode::policy_selector_from_types>());
#elif SS_HUBS
    using Hub = cub::detail::rle::encode::policy_hub<Accumulator, Item>;
    template <class Policy> using Agent = typename Policy::ReduceByKeyPolicyT;
#endif
};

} // namespace adapter

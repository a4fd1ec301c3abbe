// CUB's unique by key.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_select.cuh>

namespace adapter {

template <class P> struct unique_by_key {
    using Item = typename P::Item;
    using Key = typename P::Key;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        return cub::DeviceSelect::UniqueByKey(before..., input<P, Key>(call, 0), input<P, Item>(call, 1),
                                              output<P, Key>(call, 2), output<P, Item>(call, 3),
                                              output<P, int64_t>(call, 4), n, after);
    }

#if SS_ASKS
    using Accumulator = void;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::unique_by_key::policy_selector_from_types<Key, Item>;
#elif SS_HUBS
    using Hub = cub::detail::unique_by_key::policy_hub<Key, Item>;
    template <class Policy> using Agent = typename Policy::UniqueByKeyPolicyT;
#endif
};

} // namespace adapter

// CUB's unique.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_select.cuh>

namespace adapter {

template <class P> struct unique {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        return cub::DeviceSelect::Unique(before..., at<Item>(call.arrays[0]), at<Item>(call.arrays[1]),
                                         at<int64_t>(call.arrays[2]), n, after);
    }

#if SS_ASKS
    using Accumulator = void;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::select::policy_selector_from_types<Item *, cub::NullType *, Item *, int64_t,
                                                                     cub::SelectImpl::Select>;
#elif SS_HUBS
    using Hub = cub::detail::select::policy_hub<Item, cub::NullType, int32_t, false, cub::SelectImpl::Select>;
    template <class Policy> using Agent = typename Policy::SelectIfPolicyT;
#endif
};

} // namespace adapter

// CUB's select.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_select.cuh>

namespace adapter {

template <class P> struct select {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        const auto values = at<Item>(call.arrays[0]);
        const auto output = at<Item>(call.arrays[2]);
        const auto count = at<int64_t>(call.arrays[3]);
        if constexpr (P::flagged) {
            return cub::DeviceSelect::Flagged(before..., values, at<uint8_t>(call.arrays[1]), output, count, n, after);
        } else {
            return cub::DeviceSelect::If(before..., values, output, count, n, typename P::Op{}, after);
        }
    }

#if SS_ASKS
    using Accumulator = void;
    using Flag = cuda::std::conditional_t<P::flagged, uint8_t, cub::NullType>;
#endif
#if SS_SELECTORS
    using Selector =
        cub::detail::select::policy_selector_from_types<Item *, Flag *, Item *, int64_t, cub::SelectImpl::Select>;
#elif SS_HUBS
    using Hub = cub::detail::select::policy_hub<Item, Flag, int32_t, false, cub::SelectImpl::Select>;
    template <class Policy> using Agent = typename Policy::SelectIfPolicyT;
#endif
};

} // namespace adapter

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
        const auto keys = input<P, Item>(call, 0);
        const auto count = output<P, int64_t>(call, 2);
        if constexpr (P::form == Form::in_place) {
            return cub::DeviceSelect::Unique(before..., keys, count, n, after);
        } else {
            return cub::DeviceSelect::Unique(before..., keys, output<P, Item>(call, 1), count, n, after);
        }
    }

#if SS_ASKS
    using Accumulator = void;
    static constexpr auto way = P::in_place ? cub::SelectImpl::SelectPotentiallyInPlace : cub::SelectImpl::Select;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::select::policy_selector_from_types<Item *, cub::NullType *, Item *, int64_t, way>;
#elif SS_HUBS
    using Hub = cub::detail::select::policy_hub<Item, cub::NullType, int32_t, false, way>;
    template <class Policy> using Agent = typename Policy::SelectIfPolicyT;
#endif
};

} // namespace adapter

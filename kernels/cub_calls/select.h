// CUB's select.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace adapter {

struct IsSet {
    __device__ int32_t operator()(uint8_t flag) const {
        return flag != 0 ? WIDE_TRUE : 0;
    }
};

// A tile knows its count of these without a load, so only a fence makes it read its items before it publishes that.
struct IsAfter {
    int64_t gap;
    __host__ __device__ bool operator()(int64_t index) const {
        return index >= gap;
    }
};

template <class P> struct select {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        const auto values = input<P, Item>(call, 0);
        const auto results = output<P, Item>(call, 2);
        const auto count = output<P, int64_t>(call, 3);
        const auto flags = input<P, uint8_t>(call, 1);
        if constexpr (P::form == Form::flagged_if) {
            return cub::DeviceSelect::FlaggedIf(before..., values, flags, results, count, n, IsSet{}, after);
        } else if constexpr (P::form == Form::computed_flags) {
            const auto computed =
                thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), IsAfter{call.init[0]});
            return cub::DeviceSelect::Flagged(before..., values, computed, count, n, after);
        } else if constexpr (P::form == Form::in_place && P::flagged) {
            return cub::DeviceSelect::Flagged(before..., values, flags, count, n, after);
        } else if constexpr (P::form == Form::in_place) {
            return cub::DeviceSelect::If(before..., values, count, n, typename P::Op{}, after);
        } else if constexpr (P::flagged) {
            return cub::DeviceSelect::Flagged(before..., values, flags, results, count, n, after);
        } else {
            return cub::DeviceSelect::If(before..., values, results, count, n, typename P::Op{}, after);
        }
    }

#if SS_ASKS
    using Accumulator = void;
    static constexpr auto way = P::in_place ? cub::SelectImpl::SelectPotentiallyInPlace : cub::SelectImpl::Select;
    using Flag = cuda::std::conditional_t<P::flagged, uint8_t, cub::NullType>;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::select::policy_selector_from_types<Item *, Flag *, Item *, int64_t, way>;
#elif SS_HUBS
    using Hub = cub::detail::select::policy_hub<Item, Flag, int32_t, false, way>;
    template <class Policy> using Agent = typename Policy::SelectIfPolicyT;
#endif
};

} // namespace adapter

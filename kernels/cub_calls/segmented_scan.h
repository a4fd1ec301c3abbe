// CUB's segmented scan, from CCCL 3.3.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_segmented_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace adapter {

// Rows cost CUB no offsets in memory either.
template <class Offset> struct RowStart {
    uint64_t row_items, n;
    __host__ __device__ Offset operator()(int64_t row) const {
        return Offset(row * row_items < n ? row * row_items : n);
    }
};

template <class P> struct segmented_scan {
    using Item = typename P::Item;

    template <class Offsets, class After, class... Before>
    static cudaError_t run_on(const SsCubCall &call, Offsets starts, int64_t segments, After after, Before &...before) {
        using Scan = cub::DeviceSegmentedScan;
        const auto values = input<P, Item>(call, 0);
        const auto results = output<P, typename P::Result>(call, 2);
        const typename P::Op op{};
        if constexpr (P::inclusive && P::has_init) {
            return Scan::InclusiveSegmentedScanInit(before..., values, results, starts, starts + 1, segments, op,
                                                    initial_value<P>(call), after);
        } else if constexpr (P::inclusive) {
            return Scan::InclusiveSegmentedScan(before..., values, results, starts, starts + 1, segments, op, after);
        } else {
            return Scan::ExclusiveSegmentedScan(before..., values, results, starts, starts + 1, segments, op,
                                                initial_value<P>(call), after);
        }
    }

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        if (call.row_items == 0) {
            return run_on(call, input<P, typename P::Length>(call, 1), call.segments, after, before...);
        }
        using Offset = cuda::std::conditional_t<sizeof(typename P::Offset) == 8, int64_t, typename P::Length>;
        const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0),
                                                            RowStart<Offset>{call.row_items, call.n});
        return run_on(call, starts, (call.n + call.row_items - 1) / call.row_items, after, before...);
    }

#if SS_ASKS
    using Accumulator = Combined<P>;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::segmented_scan::policy_selector_from_types<Accumulator>;
#elif SS_HUBS
    using Hub = cub::detail::segmented_scan::policy_hub<Item, typename P::Result, Accumulator, typename P::Length,
                                                        typename P::Op>;
    template <class Policy, class Own = typename Policy::segmented_scan_policy_t> struct Agent : Own {
        static constexpr auto LOAD_ALGORITHM = Own::load_algorithm;
        static constexpr auto LOAD_MODIFIER = Own::load_modifier;
        static constexpr auto STORE_ALGORITHM = Own::store_algorithm;
        static constexpr auto SCAN_ALGORITHM = Own::scan_algorithm;
        struct detail {
            using delay_constructor_t = void;
        };
    };
#endif
};

} // namespace adapter

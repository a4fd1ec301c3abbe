// CUB's partition in two.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_partition.cuh>

namespace adapter {

template <class P> struct partition {
    using Item = typename P::Item;

    // Thrust gives CUB an output for each part. The second runs backwards here, so that the result is the usual one.
    static auto parts(const SsCubCall &call) {
#if SS_DISTINCT_OUTPUTS
        if constexpr (P::form == Form::distinct_outputs) {
            using Backwards = Cursor<Item, Item &, -1>;
            Item *const first = at<Item>(call.arrays[2]);
            return cub::detail::select::partition_distinct_output_t<Item *, Backwards>{first, {first + call.n - 1}};
        } else
#endif
            return output<P, Item>(call, 2);
    }

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        const auto n = static_cast<typename P::Offset>(call.n);
        const auto values = input<P, Item>(call, 0);
        const auto results = parts(call);
        const auto count = output<P, int64_t>(call, 3);
        if constexpr (P::flagged) {
            return cub::DevicePartition::Flagged(before..., values, input<P, uint8_t>(call, 1), results, count, n,
                                                 after);
        } else {
            return cub::DevicePartition::If(before..., values, results, count, n, typename P::Op{}, after);
        }
    }

#if SS_ASKS
    using Accumulator = void;
    using Flag = cuda::std::conditional_t<P::flagged, uint8_t, cub::NullType>;
#endif
#if SS_SELECTORS
    using Results =
        cuda::std::conditional_t<P::distinct, cub::detail::select::partition_distinct_output_t<Item *, Item *>, Item *>;
    using Selector = cub::detail::select::policy_selector_from_types<Item *, Flag *, Results, typename P::Offset,
                                                                     cub::SelectImpl::Partition>;
#elif SS_HUBS
    using Hub =
        cub::detail::select::policy_hub<Item, Flag, typename P::Offset, P::distinct, cub::SelectImpl::Partition>;
    template <class Policy> using Agent = typename Policy::SelectIfPolicyT;
#endif
#if SS_SELECTORS && SS_TUNED
    // Its selector is select's, but the call heeds only a tuning that returns a PartitionPolicy.
    static __host__ __device__ constexpr cub::PartitionPolicy as_tuning(cub::SelectPolicy policy) {
        const auto own = policy.lookback;
        return {cub::PartitionAlgorithm::lookback,
                {own.threads_per_block, own.items_per_thread, own.load_algorithm, own.load_modifier, own.scan_algorithm,
                 own.lookback_delay}};
    }
#endif
};

} // namespace adapter

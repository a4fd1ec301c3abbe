// CUB's partition in three.
#pragma once

#include "cub_calls/problem.h"

#include <cub/device/device_partition.cuh>

namespace adapter {

template <class P> struct three_way_partition {
    using Item = typename P::Item;

    template <class After, class... Before>
    static cudaError_t run(const SsCubCall &call, After after, Before &...before) {
        return cub::DevicePartition::If(before..., input<P, Item>(call, 0), output<P, Item>(call, 1),
                                        output<P, Item>(call, 2), output<P, Item>(call, 3), output<P, int64_t>(call, 4),
                                        static_cast<typename P::Offset>(call.n), typename P::Op{},
                                        typename P::Op::Second{}, after);
    }

#if SS_ASKS
    using Accumulator = void;
    using Count = cub::detail::three_way_partition::per_partition_offset_t;
#endif
#if SS_SELECTORS
    using Selector = cub::detail::three_way_partition::policy_selector_from_types<Item, Count>;
#elif SS_HUBS
    using Hub = cub::detail::three_way_partition::policy_hub<Item, Count>;
    template <class Policy> using Agent = typename Policy::ThreeWayPartitionPolicy;
#endif
};

} // namespace adapter

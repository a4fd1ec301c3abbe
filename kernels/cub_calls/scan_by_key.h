// CUB's scan by key.
#pragma once

#include "cub_calls/operators.h"

#include <cub/device/device_scan.cuh>

namespace adapter {

template <class After, class... Before> cudaError_t run(const SsCubCall &call, After after, Before &...before) {
    const auto n = static_cast<Offset>(call.n);
    const auto keys = at<Key>(call.keys_in);
    const auto values = at<Item>(call.values_in);
    const auto output = at<Item>(call.items_out);
#if SS_INCLUSIVE
    return cub::DeviceScan::InclusiveScanByKey(before..., keys, values, output, SS_OPERATOR{}, n,
                                               cuda::std::equal_to<>{}, after);
#else
    return cub::DeviceScan::ExclusiveScanByKey(before..., keys, values, output, SS_OPERATOR{}, initial_value(call), n,
                                               cuda::std::equal_to<>{}, after);
#endif
}

} // namespace adapter

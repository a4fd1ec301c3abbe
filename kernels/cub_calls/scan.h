// CUB's scan.
#pragma once

#include "cub_calls/operators.h"

#include <cub/device/device_scan.cuh>

namespace adapter {

template <class After, class... Before> cudaError_t run(const SsCubCall &call, After after, Before &...before) {
    const auto n = static_cast<Offset>(call.n);
    const auto values = at<Item>(call.values_in);
    const auto output = at<Item>(call.items_out);
#if SS_INCLUSIVE && SS_HAS_INIT
    return cub::DeviceScan::InclusiveScanInit(before..., values, output, SS_OPERATOR{}, initial_value(call), n, after);
#elif SS_INCLUSIVE
    return cub::DeviceScan::InclusiveScan(before..., values, output, SS_OPERATOR{}, n, after);
#else
    return cub::DeviceScan::ExclusiveScan(before..., values, output, SS_OPERATOR{}, initial_value(call), n, after);
#endif
}

} // namespace adapter

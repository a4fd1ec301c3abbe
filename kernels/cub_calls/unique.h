// CUB's unique.
#pragma once

#include <cub/device/device_select.cuh>

namespace adapter {

template <class After, class... Before> cudaError_t run(const SsCubCall &call, After after, Before &...before) {
    const auto n = static_cast<Offset>(call.n);
    return cub::DeviceSelect::Unique(before..., at<Item>(call.keys_in), at<Item>(call.items_out),
                                     at<int64_t>(call.run_count), n, after);
}

} // namespace adapter

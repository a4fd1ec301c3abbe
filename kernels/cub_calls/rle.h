// CUB's run-length encode.
#pragma once

#include <cub/device/device_run_length_encode.cuh>

namespace adapter {

template <class After, class... Before> cudaError_t run(const SsCubCall &call, After after, Before &...before) {
    const auto n = static_cast<Offset>(call.n);
    return cub::DeviceRunLengthEncode::Encode(before..., at<Item>(call.keys_in), at<Item>(call.items_out),
                                              at<Length>(call.lengths_out), at<int64_t>(call.run_count), n, after);
}

} // namespace adapter

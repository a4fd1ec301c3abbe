// Operators, predicates and keys that note each value which they are given and the caller never supplied.
// A result can be right all the same, but a user's operator might follow a pointer in such a value, or divide by it.
#pragma once

#include "cub_calls/problem.h"

namespace adapter {

struct Watch {
    uint64_t items, count; // the caller's
    SsStrays strays;
    uint32_t start[4];
    bool has_start;
    uint8_t poison; // the scratch's first byte, which the caller has put in all of it
};

__device__ Watch watch;

template <class T> __device__ __noinline__ void admit(T value) {
    using Bits = typename BitsOf<sizeof(T)>::Type;
    Bits bits;
    Bits start;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&start, watch.start, sizeof start);
    const Bits *const items = reinterpret_cast<const Bits *>(watch.items);
    bool known = watch.has_start && bits == start;
    for (uint64_t i = 0; !known && i < watch.count; ++i) {
        known = items[i] == bits;
    }
    if (!known && atomicAdd(&watch.strays.count, 1U) == 0) {
        memcpy(watch.strays.first, &bits, sizeof bits);
    }
    if (!known && bits == ~Bits{0} / 0xff * watch.poison) {
        atomicAdd(&watch.strays.from_scratch, 1U);
    }
}

// For min and max, whose result is always one of their operands, and for a predicate.
template <class Op> struct Watched {
    template <class T> __device__ T operator()(T earlier, T later) const {
        admit(earlier);
        admit(later);
        return Op{}(earlier, later);
    }
    template <class T> __device__ int32_t operator()(T item) const {
        admit(item);
        return Op{}(item) ? WIDE_TRUE : 0;
    }
};

// Most of CUB's calls take no equality, so the key's type brings its own.
template <class T> struct WatchedKey {
    T key;

    __device__ bool operator==(const WatchedKey &other) const {
        admit(key);
        admit(other.key);
        return key == other.key;
    }
    __device__ bool operator!=(const WatchedKey &other) const {
        return !(*this == other);
    }
};

// It waits for the call, to bring back what was noted.
template <cudaError_t (*Entry)(SsCubCall &), uint32_t Array, bool HasStart> cudaError_t watching(SsCubCall &call) {
    if (call.scratch == 0) {
        return Entry(call);
    }
    const auto stream = static_cast<cudaStream_t>(call.stream);
    Watch seen = {call.arrays[Array], call.n, {}, {}, HasStart};
    memcpy(seen.start, call.init, sizeof seen.start);
    cudaError_t status = cudaMemcpyToSymbolAsync(watch, &seen, sizeof seen, 0, cudaMemcpyHostToDevice, stream);
    if (status == cudaSuccess) {
        status = cudaMemcpyToSymbolAsync(watch, at<void>(call.scratch), 1, offsetof(Watch, poison),
                                         cudaMemcpyDeviceToDevice, stream);
    }
    status = status == cudaSuccess ? Entry(call) : status;
    if (status == cudaSuccess) { // a fault is left for the caller's own wait to find
        (void)cudaMemcpyFromSymbolAsync(&seen, watch, sizeof seen, 0, cudaMemcpyDeviceToHost, stream);
        (void)cudaStreamSynchronize(stream);
    }
    call.strays = seen.strays;
    return status;
}

} // namespace adapter

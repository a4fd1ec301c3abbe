// What the calls of CUB's other algorithms are given. The engine's others.c has the calls, which are compiled and
// never run on a GPU.
#pragma once

#include "cub_calls/problem.h"

#include <cuda/std/iterator>
#include <cuda/std/tuple>
#include <thrust/iterator/counting_iterator.h>

namespace adapter {

struct Less {
    template <class T> __device__ bool operator()(const T &a, const T &b) const {
        return a < b;
    }
};

// CUB has no shortcut for it, as it has for its own sum.
struct Add {
    template <class T> __host__ __device__ T operator()(const T &a, const T &b) const {
        return T(a + b);
    }
};

struct Twice {
    template <class T> __host__ __device__ T operator()(const T &a) const {
        return T(a + a);
    }
};

template <int32_t Limit> struct Below {
    template <class T> __device__ bool operator()(const T &a) const {
        return a < T(Limit);
    }
};

template <class T> struct Mark {
    T *marks;
    template <class Index, class... More> __device__ void operator()(Index index, More... more) const {
        marks[int64_t(index)] = T((more + ... + 1));
    }
};

// A caller's own type for a stream, which a call that takes an environment may fail to recognise.
struct OwnStream {
    cudaStream_t stream;
    operator cudaStream_t() const {
        return stream;
    }
};

// An entry has the types T, of its items, and N, of their count.
#define SS_GIVEN(call)                                                                                                 \
    void *const scratch = at<void>(call.scratch);                                                                      \
    size_t &bytes = call.scratch_bytes;                                                                                \
    const auto stream = static_cast<cudaStream_t>(call.stream);                                                        \
    const N n = N(call.n);                                                                                             \
    const int32_t segments = int32_t(call.n / 1000);                                                                   \
    T *const in = at<T>(call.arrays[0]);                                                                               \
    T *const in2 = at<T>(call.arrays[1]);                                                                              \
    T *const out = at<T>(call.arrays[2]);                                                                              \
    T *const out2 = at<T>(call.arrays[3]);                                                                             \
    N *const offsets = at<N>(call.arrays[4]);                                                                          \
    N *const count = at<N>(call.arrays[5]);                                                                            \
    uint32_t *const bins = at<uint32_t>(call.arrays[6]);                                                               \
    T **const pointers = at<T *>(call.arrays[7])

} // namespace adapter

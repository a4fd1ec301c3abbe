// The operators, as CUB is given them.
#pragma once

#include <cstring>
#include <cub/thread/thread_operators.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#if CUB_VERSION < 200800
#include <thrust/functional.h>
#endif

namespace adapter {

template <size_t Bytes> struct BitsOf;
template <> struct BitsOf<1> { using Type = uint8_t; };
template <> struct BitsOf<2> { using Type = uint16_t; };
template <> struct BitsOf<4> { using Type = uint32_t; };
template <> struct BitsOf<8> { using Type = uint64_t; };
template <> struct BitsOf<16> { using Type = __uint128_t; };

struct last {
    template <class T> __host__ __device__ T operator()(T earlier, T later) const {
        typename BitsOf<sizeof(T)>::Type bits;
        memcpy(&bits, &later, sizeof bits);
        return bits != 0 ? later : earlier;
    }
};

// Typed operators make CUB convert each item, and accumulate in that type.
template <class T> struct last_of {
    __host__ __device__ T operator()(T earlier, T later) const {
        return last{}(earlier, later);
    }
};

// Stands for any operator from a file, since no selection depends on which. An entry defines its own.
template <class T> struct file_of {
    __host__ __device__ T operator()(T, T later) const {
        return later;
    }
    static T start() {
        return {};
    }
};

// Stands for any predicate, since no selection depends on which. An entry defines its own.
struct Where {
    using Second = Where;
};

// The operators that CUB recognises and has tunings for.
#if CUB_VERSION < 200800
using sum = cub::Sum;
using min = cub::Min;
using max = cub::Max;
template <class T> using min_of = thrust::minimum<T>;
template <class T> using max_of = thrust::maximum<T>;
#else
using sum = cuda::std::plus<>;
using min = cuda::minimum<>;
using max = cuda::maximum<>;
template <class T> using min_of = cuda::minimum<T>;
template <class T> using max_of = cuda::maximum<T>;
#endif
using prod = cuda::std::multiplies<>;
template <class T> using sum_of = cuda::std::plus<T>;
template <class T> using prod_of = cuda::std::multiplies<T>;

} // namespace adapter

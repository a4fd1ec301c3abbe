// The operators, as CUB is given them.
#pragma once

#include <cstring>
#include <cub/thread/thread_operators.cuh>
#include <cuda/functional>
#include <cuda/std/functional>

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

// Stands for any predicate, since no selection depends on which. An entry defines its own.
struct Where {};

// The operators that CUB recognises and has tunings for.
#if CUB_VERSION < 200800
using sum = cub::Sum;
using min = cub::Min;
using max = cub::Max;
#else
using sum = cuda::std::plus<>;
using min = cuda::minimum<>;
using max = cuda::maximum<>;
#endif

// Left alone, CUB sums 2-byte floats in their own type. This one makes it use f32, as our kernels do.
using sum_in_f32 = cuda::std::plus<float>;

} // namespace adapter

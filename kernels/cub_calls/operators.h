// The operators, as CUB is given them.
#pragma once

#include <cub/thread/thread_operators.cuh>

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

// The operators that CUB recognises and has tunings for. Left alone it would sum 2-byte floats in their own type.
#if CUB_VERSION < 200800
using plus = cub::Sum;
using min = cub::Min;
using max = cub::Max;
#else
using plus = cuda::std::plus<>;
using min = cuda::minimum<>;
using max = cuda::maximum<>;
#endif
#if SS_SUMS_IN_F32
using sum = cuda::std::plus<float>;
using Initial = float;
#else
using sum = plus;
using Initial = Item;
#endif

inline Initial initial_value(const SsCubCall &call) {
    Item given;
    memcpy(static_cast<void *>(&given), call.init, sizeof given);
    return given;
}

} // namespace adapter

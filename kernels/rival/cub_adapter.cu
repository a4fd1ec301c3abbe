// Runs real CUB as a contestant. nvcc builds it on demand into a shared object, one for each problem;
// engine/timing/rival.c writes problem.h, which names the types, the operator and any tuning to force.
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

#include "problem.h"
#include "rival/cub_call.h"

#if SS_TUNED
#include <cuda/execution>
#include <cuda/memory_resource>
#include <cuda/stream_ref>
#endif

namespace rival {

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

template <class T> T *at(uint64_t address) {
    return reinterpret_cast<T *>(address);
}

// `before` and `after` are the scratch arguments and the stream, or nothing and an environment that holds them all.
template <class After, class... Before> cudaError_t run(const SsCubCall &call, After after, Before &...before) {
    const auto n = static_cast<Offset>(call.n);
    const auto output = at<Item>(call.items_out);
#if SS_RLE
    return cub::DeviceRunLengthEncode::Encode(before..., at<Item>(call.keys_in), output, at<Length>(call.lengths_out),
                                              at<int64_t>(call.run_count), n, after);
#else
    const auto values = at<Item>(call.values_in);
    Item given;
    memcpy(static_cast<void *>(&given), call.init, sizeof given);
    const Initial init = given;
#if SS_BY_KEY && SS_INCLUSIVE
    return cub::DeviceScan::InclusiveScanByKey(before..., at<Key>(call.keys_in), values, output, SS_OPERATOR{}, n,
                                               cuda::std::equal_to<>{}, after);
#elif SS_BY_KEY
    return cub::DeviceScan::ExclusiveScanByKey(before..., at<Key>(call.keys_in), values, output, SS_OPERATOR{}, init, n,
                                               cuda::std::equal_to<>{}, after);
#elif SS_INCLUSIVE && SS_HAS_INIT
    return cub::DeviceScan::InclusiveScanInit(before..., values, output, SS_OPERATOR{}, init, n, after);
#elif SS_INCLUSIVE
    return cub::DeviceScan::InclusiveScan(before..., values, output, SS_OPERATOR{}, n, after);
#else
    return cub::DeviceScan::ExclusiveScan(before..., values, output, SS_OPERATOR{}, init, n, after);
#endif
#endif
}

#if SS_TUNED

// Only the overloads that take an environment can be tuned, and those allocate their own scratch. This lends them the
// caller's. Asked for more than there is, it notes the size and refuses.
struct LentScratch {
    SsCubCall *call;

    void *allocate_sync(size_t bytes, size_t) {
        if (call->scratch == 0 || bytes > call->scratch_bytes) {
            call->scratch_bytes = bytes;
            throw std::bad_alloc();
        }
        return at<void>(call->scratch);
    }
    void *allocate(cuda::stream_ref, size_t bytes, size_t alignment) {
        return allocate_sync(bytes, alignment);
    }
    void deallocate_sync(void *, size_t, size_t) noexcept {}
    void deallocate(cuda::stream_ref, void *, size_t, size_t) noexcept {}
    bool operator==(const LentScratch &other) const {
        return call == other.call;
    }
    bool operator!=(const LentScratch &other) const {
        return call != other.call;
    }
    friend constexpr void get_property(const LentScratch &, cuda::mr::device_accessible) noexcept {}
};

cudaError_t dispatch(SsCubCall &call) {
    const cuda::stream_ref stream{static_cast<cudaStream_t>(call.stream)};
    const cuda::std::execution::prop<cuda::mr::get_memory_resource_t, LentScratch> scratch{{}, LentScratch{&call}};
    const auto tuning = cuda::execution::tune(Selector{});
    const auto environment = cuda::std::execution::env{stream, scratch, tuning};
    cudaError_t status = cudaErrorMemoryAllocation;
    try {
        status = run(call, environment);
    } catch (const std::bad_alloc &) {
    }
    return call.scratch == 0 && call.scratch_bytes != 0 ? cudaSuccess : status;
}

#else

cudaError_t dispatch(SsCubCall &call) {
    void *scratch = at<void>(call.scratch);
    return run(call, static_cast<cudaStream_t>(call.stream), scratch, call.scratch_bytes);
}

#endif

} // namespace rival

extern "C" __attribute__((visibility("default"))) const char *ss_cub_call(SsCubCall *call) {
    const cudaError_t status = rival::dispatch(*call);
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

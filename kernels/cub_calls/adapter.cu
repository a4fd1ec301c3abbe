// Runs real CUB. nvcc builds it on demand into a shared object, one for each problem; engine/cub/adapters.c writes
// problem.h, which names the call, the types and the operator, and selector.h, with any tuning to force.
#include <cub/version.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

#include "cub_calls/call.h"
#include "problem.h"

#if SS_TUNED
#include <cuda/execution>
#include <cuda/memory_resource>
#include <cuda/stream_ref>
#endif

namespace adapter {

template <class T> T *at(uint64_t address) {
    return reinterpret_cast<T *>(address);
}

} // namespace adapter

// It defines run(call, after, before...). `before` and `after` are the scratch arguments and the stream, or nothing and
// an environment that holds them all.
#include SS_CALL

namespace adapter {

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

#include "selector.h"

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

} // namespace adapter

extern "C" __attribute__((visibility("default"))) const char *ss_cub_call(SsCubCall *call) {
    const cudaError_t status = adapter::dispatch(*call);
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

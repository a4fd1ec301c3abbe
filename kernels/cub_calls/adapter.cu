// Runs real CUB. nvcc builds it on demand; the engine's entries.c writes settings.h, which includes the primitives'
// headers, and entries.h, with a function for each problem and tuning.
#include "settings.h"

#if SS_ENVIRONMENT
#if __has_include(<cuda/execution>)
#include <cuda/execution>
#else // before 3.4, wishes have no public header
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/output_ordering.h>
#include <cuda/__execution/require.h>
#endif
#include <cuda/memory_resource>
#include <cuda/stream_ref>
#endif

namespace adapter {

#if SS_ENVIRONMENT

// Only the overloads that take an environment can be tuned or asked for the same bits, and those allocate their own
// scratch. This lends them the caller's. Asked for more than there is, it notes the size and refuses.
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

template <class Wish, class Run> cudaError_t dispatch_in(SsCubCall &call, Wish wish, Run run) {
    const cuda::stream_ref stream{static_cast<cudaStream_t>(call.stream)};
    const cuda::std::execution::prop<cuda::mr::get_memory_resource_t, LentScratch> scratch{{}, LentScratch{&call}};
    cudaError_t status = cudaErrorMemoryAllocation;
    try {
        status = run(cuda::std::execution::env{stream, scratch, wish});
    } catch (const std::bad_alloc &) {
    }
    return call.scratch == 0 && call.scratch_bytes != 0 ? cudaSuccess : status;
}

#endif
#if SS_TUNED

template <class Call, class Policy>
__host__ __device__ constexpr auto as_tuning(Policy policy, int32_t) -> decltype(Call::as_tuning(policy)) {
    return Call::as_tuning(policy);
}

template <class Call, class Policy> __host__ __device__ constexpr Policy as_tuning(Policy policy, int64_t) {
    return policy;
}

// A call's own selector, in the form of a tuning.
template <class Call> struct Own {
    __host__ __device__ constexpr auto operator()(cuda::compute_capability cc) const {
        return as_tuning<Call>(typename Call::Selector{}(cc), 0);
    }
};

// What a selector chooses for one SM, whatever the GPU.
template <class Selector, int32_t Sm> struct Pinned {
    __host__ __device__ constexpr auto operator()(cuda::compute_capability) const {
        return Selector{}(cuda::compute_capability{Sm / 10, Sm % 10});
    }
};

template <class Call, class Wish> cudaError_t dispatch_with(SsCubCall &call, Wish wish) {
    return dispatch_in(call, wish, [&](const auto &environment) { return Call::run(call, environment); });
}

template <class Call, class Selector> cudaError_t dispatch_tuned(SsCubCall &call) {
    return dispatch_with<Call>(call, cuda::execution::tune(Selector{}));
}

template <class Call> cudaError_t dispatch_stable(SsCubCall &call) {
    return dispatch_with<Call>(call, cuda::execution::require(cuda::execution::determinism::run_to_run));
}

#endif

template <class Call> cudaError_t dispatch(SsCubCall &call) {
    void *scratch = at<void>(call.scratch);
    return Call::run(call, static_cast<cudaStream_t>(call.stream), scratch, call.scratch_bytes);
}

// A refusal is cleared, or the next entry of this unit would be given it too.
#define SS_ENTRY(number, ...)                                                                                          \
    extern "C" __attribute__((visibility("default"))) const char *ss_cub_call_##number(SsCubCall *call) {              \
        const cudaError_t status = __VA_ARGS__(*call);                                                                 \
        return status == cudaSuccess ? nullptr : (cudaGetLastError(), cudaGetErrorString(status));                     \
    }

#include "entries.h"

} // namespace adapter

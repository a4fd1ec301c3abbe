// A call of a library. Thrust gets its memory from the scratch and does not wait, so its launches alone are timed.
// scanscope: --primitive scan --type i64 --op sum --inclusive

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

// Thrust says what it needs only by asking for it. Without scratch, this notes the size and ends the call.
struct FromScratch {
    using value_type = char;
    void *scratch;
    size_t &bytes;

    char *allocate(ptrdiff_t wanted) {
        bytes = wanted;
        return scratch != nullptr ? static_cast<char *>(scratch) : throw std::bad_alloc();
    }
    void deallocate(char *, size_t) {}
};

cudaError_t ss_run(void *scratch, size_t &scratch_bytes, const ss_value *values, ss_result *out, int64_t n,
                   cudaStream_t stream) {
    FromScratch memory{scratch, scratch_bytes};
    const auto policy = thrust::cuda::par_nosync(memory).on(stream);
    try {
        if constexpr (ss_inclusive) {
            thrust::inclusive_scan(policy, values, values + n, out, ss_init(), ss_op{});
        } else {
            thrust::exclusive_scan(policy, values, values + n, out, ss_init(), ss_op{});
        }
    } catch (const std::bad_alloc &) {
    }
    return cudaGetLastError();
}

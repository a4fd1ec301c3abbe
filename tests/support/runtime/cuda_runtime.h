// Stands in for the CUDA runtime where fake_nvcc.sh compiles a file of --source for the simulated GPU. A kernel is a
// host function that is called once for the whole grid, with the arguments of its launch.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>

#define __host__
#define __device__
#define __noinline__
#define __CUDA_ARCH__ 900

enum cudaError_t { cudaSuccess, cudaErrorInvalidConfiguration, cudaErrorStreamCaptureUnsupported };
enum cudaMemcpyKind { cudaMemcpyHostToDevice };
using cudaStream_t = struct CUstream_st *;

struct dim3 {
    unsigned x, y = 1, z = 1;
    dim3(unsigned count) : x(count) {}
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
};

extern "C" {
// These are in sim/runtime.c.
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t, cudaStream_t);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *, void **);
cudaError_t cudaGetLastError();
cudaError_t cudaStreamSynchronize(cudaStream_t);
void sim_fault();
void sim_hang();
void sim_hold_stream(double us);
}

inline const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorInvalidConfiguration ? "invalid configuration argument" : "operation not permitted";
}

inline cudaError_t cudaDeviceSynchronize() {
    return cudaSuccess;
}

template <class T> cudaError_t cudaMemcpyToSymbolAsync(T &to, const void *from, size_t bytes, size_t, cudaMemcpyKind, cudaStream_t) {
    return memcpy(&to, from, bytes), cudaSuccess;
}

template <class T> cudaError_t cudaMemcpyFromSymbol(void *to, const T &from, size_t bytes) {
    return memcpy(to, &from, bytes), cudaSuccess;
}

inline unsigned atomicAdd(unsigned *at, unsigned more) {
    return (*at += more) - more;
}

// Launches a lambda, which is kept since a graph may call it again. Each lambda's type is a kernel of its own.
template <class Body> void sim_launch(unsigned blocks, unsigned threads, cudaStream_t stream, Body body) {
    void (*const kernel)(void **) = [](void **kept) { (*reinterpret_cast<Body *>(kept))(); };
    alignas(Body) static thread_local char room[sizeof(Body)];
    cudaLaunchKernel(reinterpret_cast<const void *>(kernel), blocks, threads, reinterpret_cast<void **>(new (room) Body(body)), 0, stream);
}

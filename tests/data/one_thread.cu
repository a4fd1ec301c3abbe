// Every primitive but scan, as a loop of one thread on a real GPU.
// scanscope: --max-n 3000 --tile 512

template <class Body> __global__ void kernel(Body body) {
    body();
}

template <class Body> cudaError_t launch(void *scratch, size_t &bytes, int64_t, cudaStream_t stream, Body body) {
    bytes = 0;
    if (scratch != nullptr) kernel<<<1, 1, 0, stream>>>(body);
    return cudaSuccess;
}

#include "loops.h"

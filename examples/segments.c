/* Encodes the runs of some keys, then scans their lengths to find where each run starts. Both calls go into one CUDA
 * graph. Build it with the CMakeLists.txt beside it, or:
 *   cc segments.c $(pkg-config --cflags --libs scanscope) -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcudart */
#include <cuda_runtime_api.h>
#include <scanscope.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10 };

static void check(scanscope_status status) {
    if (status != SCANSCOPE_OK) {
        (void)fprintf(stderr, "scanscope: %s\n", scanscope_message());
        exit(1);
    }
}

static void check_cuda(cudaError_t error) {
    if (error != cudaSuccess) {
        (void)fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

typedef struct {
    int64_t runs;
    int32_t lengths[N], starts[N];
    char keys[N], run_keys[N];
} Arrays;

int main(void) {
    scanscope_plan *rle = NULL;
    scanscope_plan *scan = NULL;
    check(scanscope_prepare(&(scanscope_problem){.primitive = SCANSCOPE_RLE, .type = SCANSCOPE_U8}, N, &rle));
    check(scanscope_prepare(&(scanscope_problem){.primitive = SCANSCOPE_SCAN, .type = SCANSCOPE_I32}, N, &scan));

    Arrays host = {.keys = "aaabccccdd"};
    Arrays *device = NULL;
    cudaStream_t stream = NULL;
    check_cuda(cudaMalloc((void **)&device, sizeof host));
    check_cuda(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
    check_cuda(cudaStreamCreate(&stream));

    cudaGraph_t graph = NULL;
    cudaGraphExec_t both = NULL;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(scanscope_rle(rle, device->keys, device->run_keys, device->lengths, &device->runs, N, stream));
    check(scanscope_scan(scan, device->lengths, device->starts, N, stream));
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiate(&both, graph, 0));
    check_cuda(cudaGraphLaunch(both, stream));
    check_cuda(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));

    for (int64_t run = 0; run < host.runs; ++run) {
        (void)printf("%c x %d from %d\n", host.run_keys[run], host.lengths[run], host.starts[run]);
    }
    (void)printf("by %s\n", scanscope_policy(rle, N));
    check_cuda(cudaGraphExecDestroy(both));
    check_cuda(cudaGraphDestroy(graph));
    check_cuda(cudaStreamDestroy(stream));
    check_cuda(cudaFree(device));
    scanscope_release(rle);
    scanscope_release(scan);
    return 0;
}

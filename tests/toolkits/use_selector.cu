// A user's program around what `scanscope tune --cccl DIR --primitive scan --type i8 --format cpp` prints.
#include <cub/device/device_scan.cuh>
#include <cuda/execution>

#include "tuned.h"

cudaError_t sum(const int8_t *in, int8_t *out, int32_t count) {
    return cub::DeviceScan::ExclusiveSum(in, out, count, cuda::execution::tune(scan_i8_sum{}));
}

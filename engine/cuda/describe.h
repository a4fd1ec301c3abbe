/* What the driver says of the GPUs. This creates no context. */
#ifndef ENGINE_DESCRIBE_H
#define ENGINE_DESCRIBE_H

#include "engine/cuda/api.h"
#include "engine/launch/device.h"

/* It opens the driver, and fails if there is no GPU, saying why. */
bool gpu_count(CudaApi *api, uint32_t *count, Error *error);

bool gpu_describe(const CudaApi *api, uint32_t index, DeviceInfo *info, Error *error);

#endif

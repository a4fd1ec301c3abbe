#include "engine/jobs/probe/inventory.h"

#include "engine/cuda/gpu.h"
#include "engine/emu/emulator.h"
#include "engine/engines/source.h"
#include "engine/health/health.h"

_Static_assert((int32_t)PART_CUPTI == (int32_t)LIBRARY_CUPTI, "the first parts are the libraries");

void inventory_take(Inventory *inventory) {
    CudaApi api = {0};
    Error error = {0};
    *inventory = (Inventory){0};
    for (Library library = 0; library < LIBRARY_COUNT; ++library) {
        Part *const part = &inventory->parts[library];
        const bool found = cuda_open(&api, library, &error);
        part->present = found && cuda_suits_driver(&api, library, &error);
        part->mismatched = found && !part->present;
        if (found) {
            part->version = cuda_version(&api, library);
        }
        if (part->present && part->version.text[0] == '\0') { /* as a recent CUPTI does without a driver */
            part->present = FAIL(&error, ERROR_UNAVAILABLE, "%s loads, but does not answer%s", api.path[library],
                                 inventory->parts[PART_DRIVER].present ? "" : " without the NVIDIA driver");
        }
        FORMAT(part->detail, "%s", part->present ? api.path[library] : error.message);
    }
    Part *const cc = &inventory->parts[PART_CC];
    cc->present = emulator_compiler(cc->detail, sizeof cc->detail, &error);
    if (!cc->present) {
        FORMAT(cc->detail, "%s", error.message);
    }
    Part *const tree = &inventory->parts[PART_TREE];
    Path compiler;
    tree->present = ENGINES[engine_of_flag("--cccl")]->source->find_usual(&tree->version, &compiler, &error);
    FORMAT(tree->detail, "%s", tree->present ? compiler.text : error.message);
    Nvml nvml;
    Part *const sensors = &inventory->parts[PART_NVML];
    sensors->present = nvml_open(&nvml, &error);
    sensors->version = nvml.version;
    FORMAT(sensors->detail, "%s", sensors->present ? nvml.path : error.message);
    uint32_t count = 0;
    bool ok = gpu_count(&api, &count, &error);
    while (ok && inventory->gpu_count < MIN(count, INVENTORY_MOST_GPUS)) {
        ok = gpu_describe(&api, inventory->gpu_count, &inventory->gpus[inventory->gpu_count], &error);
        inventory->gpu_count += ok;
    }
    ok = ok && (count <= INVENTORY_MOST_GPUS ||
                FAIL(&error, ERROR_UNAVAILABLE,
                     "only the first %d of %u GPUs are listed; choose others with CUDA_VISIBLE_DEVICES",
                     INVENTORY_MOST_GPUS, count));
    FORMAT(inventory->no_gpu, "%s", ok ? "" : error.message);
}

static bool require(const Inventory *inventory, PartId id, Error *error) {
    return inventory->parts[id].present || FAIL(error, ERROR_UNAVAILABLE, "%s", inventory->parts[id].detail);
}

bool inventory_choose(const Inventory *inventory, DeviceChoice choice, bool timing, DeviceInfo *device, Error *error) {
    if (choice.emulated) {
        *device = emulator_info(SM_DEFAULT);
        return timing ? FAIL(error, ERROR_UNAVAILABLE, "timing needs a GPU: the emulator never reports a time")
                      : require(inventory, PART_CC, error);
    }
    if (inventory->gpu_count == 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "no GPU: %s%s", inventory->no_gpu,
                    timing ? "" : " (--device emu runs the kernels on the CPU)");
    }
    if (choice.index >= inventory->gpu_count) {
        return FAIL(error, ERROR_UNAVAILABLE, "there is no GPU %u; the last is %u", choice.index,
                    inventory->gpu_count - 1);
    }
    *device = inventory->gpus[choice.index];
    return device_is_supported(device, error) && require(inventory, PART_NVRTC, error) &&
           (!timing || require(inventory, PART_CUPTI, error));
}

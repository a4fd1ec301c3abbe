#include "engine/jobs/compare/twin.h"

#include "engine/cuda/gpu.h"

enum { THREADS = 256, VECTOR_BYTES = 16, TALLY_BYTES = 2 * sizeof(uint64_t) };

bool twin_take(Twin *twin, const Rig *rig, Error *error) {
    Device *const device = rig->device;
    const Gpu *const gpu = gpu_of(device);
    const uint64_t bytes = rig_areas_bytes(rig);
    if (twin->memory.bytes == 0) {
        if (!device->ops->allocate(device, bytes + TALLY_BYTES, &twin->memory.address, error)) {
            return error->kind == ERROR_TOO_LARGE;
        }
        twin->memory.bytes = bytes + TALLY_BYTES;
    }
    twin->is_held = gpu_copy(gpu, twin->memory.address, rig->input_area.address, bytes, error);
    return twin->is_held;
}

bool twin_compare(Twin *twin, const Rig *rig, bool *same, Error *error) {
    Device *const device = rig->device;
    Gpu *const gpu = gpu_of(device);
    uint64_t actual = rig->input_area.address;
    uint64_t vectors = rig_areas_bytes(rig) / VECTOR_BYTES;
    uint32_t poison = 0;
    uint64_t tally = twin->memory.address + rig_areas_bytes(rig);
    uint64_t stamp = tally + sizeof tally;
    void *arguments[] = {&twin->memory.address, &actual, &vectors, &poison, &tally, &stamp};
    const SupportLaunch launch = {SUPPORT_MATCH, (uint32_t)(vectors / THREADS + 1), THREADS, gpu->stream};
    uint64_t differences = 1;
    const bool ok = !twin->is_held || (device->ops->fill(device, tally, 0, TALLY_BYTES, error) &&
                                       gpu_launch_support(gpu, launch, arguments, error) &&
                                       device->ops->download(device, &differences, tally, sizeof differences, error));
    twin->is_held = false;
    *same = ok && differences == 0;
    return ok;
}

void twin_free(Twin *twin, Device *device) {
    if (twin->memory.bytes != 0) {
        device->ops->release(device, twin->memory.address, twin->memory.bytes);
    }
    *twin = (Twin){{0}};
}

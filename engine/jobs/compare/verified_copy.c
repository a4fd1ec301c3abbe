#include "engine/jobs/compare/verified_copy.h"

#include "engine/cuda/gpu.h"

enum { THREADS = 256, VECTOR_BYTES = 16, TALLY_BYTES = 2 * sizeof(uint64_t) };

bool verified_copy_take(VerifiedCopy *verified, const Fixture *fixture, Error *error) {
    Device *const device = fixture->device;
    const Gpu *const gpu = gpu_of(device);
    const uint64_t bytes = fixture_areas_bytes(fixture);
    if (verified->memory.bytes == 0) {
        if (!device->ops->allocate(device, bytes + TALLY_BYTES, &verified->memory.address, error)) {
            return error->kind == ERROR_TOO_LARGE;
        }
        verified->memory.bytes = bytes + TALLY_BYTES;
    }
    verified->is_held = gpu_copy(gpu, verified->memory.address, fixture->input_area.address, bytes, error);
    return verified->is_held;
}

bool verified_copy_compare(VerifiedCopy *verified, const Fixture *fixture, bool *same, Error *error) {
    Device *const device = fixture->device;
    Gpu *const gpu = gpu_of(device);
    uint64_t actual = fixture->input_area.address;
    uint64_t vectors = fixture_areas_bytes(fixture) / VECTOR_BYTES;
    uint32_t poison = 0;
    uint64_t tally = verified->memory.address + fixture_areas_bytes(fixture);
    uint64_t stamp = tally + sizeof tally;
    void *arguments[] = {&verified->memory.address, &actual, &vectors, &poison, &tally, &stamp};
    const SupportLaunch launch = {SUPPORT_MATCH, (uint32_t)(vectors / THREADS + 1), THREADS, gpu->stream};
    uint64_t differences = 1;
    const bool ok =
        !verified->is_held ||
        (device->ops->fill(device, tally, 0, TALLY_BYTES, error) && gpu_launch_support(gpu, launch, arguments, error) &&
         device->ops->download(device, &differences, tally, sizeof differences, error));
    verified->is_held = false;
    *same = ok && differences == 0;
    return ok;
}

void verified_copy_free(VerifiedCopy *verified, Device *device) {
    if (verified->memory.bytes != 0) {
        device->ops->release(device, verified->memory.address, verified->memory.bytes);
    }
    *verified = (VerifiedCopy){{0}};
}

/* A place where kernels run: a GPU, or the emulator. */
#ifndef ENGINE_DEVICE_H
#define ENGINE_DEVICE_H

#include "engine/compile/kernel_spec.h"
#include "engine/compile/sources.h"
#include "kernels/abi.h"

typedef struct {
    bool emulated;
    uint32_t index; /* of a GPU */
} DeviceChoice;

typedef struct {
    DeviceChoice choice;
    char name[128];
    SmLimits limits;
    uint32_t sm_count, clock_khz; /* the rated peak */
    double peak_gbps;             /* of its memory, from its clock and its width; 0 if they give none */
    ShortText uuid, pci_address;  /* as nvidia-smi prints them; empty on the emulator */
    uint64_t memory_bytes, l2_bytes;
    bool launches_cooperatively, is_integrated;
    ShortText driver, nvrtc; /* empty on the emulator */
} DeviceInfo;

static inline bool device_is_supported(const DeviceInfo *device, Error *error) {
    return device->limits.sm >= SM_OLDEST || FAIL(error, ERROR_UNAVAILABLE, "%s is sm_%u, and the kernels need sm_%d",
                                                  device->name, device->limits.sm, SM_OLDEST);
}

/* A present GPU's own answers win over the table's. `device` may be NULL. */
static inline SmLimits limits_to_select_by(uint32_t sm, const DeviceInfo *device) {
    return device != NULL && device->limits.sm == sm ? device->limits : sm_limits(sm);
}

typedef enum {
    LAUNCH_PLAIN,
    LAUNCH_CONTENDED, /* beside a kernel that competes for the SMs */
    LAUNCH_RECORD,    /* captured in a graph, which is then launched */
    LAUNCH_REPLAY     /* that graph again */
} LaunchMode;

typedef struct {
    uint32_t grid, threads, shared_bytes;
    SsParams params;
    uint8_t count_bytes[MOST_ARRAYS]; /* 0 for an array that holds no counts */
    LaunchMode mode;
    uint64_t seed; /* of the emulator's schedule */
    void *stream;  /* on a GPU; NULL for the device's own, which the other modes need */
} Launch;

typedef struct Device Device;

/* build, upload and download may be called from several threads at once. Everything takes effect in call order. */
typedef struct {
    void (*close)(Device *device);
    bool (*allocate)(Device *device, uint64_t bytes, uint64_t *address, Error *error);
    void (*release)(Device *device, uint64_t address, uint64_t bytes);
    /* Host memory that copies quickly. */
    bool (*allocate_staging)(Device *device, size_t bytes, void **memory, Error *error);
    void (*release_staging)(Device *device, void *memory);
    bool (*upload)(Device *device, uint64_t to, const void *from, size_t bytes, Error *error);
    bool (*download)(Device *device, void *to, uint64_t from, size_t bytes, Error *error);
    bool (*fill)(Device *device, uint64_t address, uint8_t byte, uint64_t bytes, Error *error);
    bool (*build)(Device *device, const KernelSpec *spec, Text *binary, Error *error);
    bool (*load)(Device *device, const Text *binary, void **kernel, Error *error);
    void (*unload)(Device *device, void *kernel);
    bool (*launch)(Device *device, void *kernel, const Launch *launch, Error *error);
    /* Waits for everything launched, and reports a fault or a hang. */
    bool (*finish)(Device *device, Error *error);
} DeviceOps;

struct Device {
    const DeviceOps *ops;
    DeviceInfo info;
    const Sources *sources;
    uint32_t patience_ms; /* how long a kernel's spin may last */
    /* In a worker, any thread calls this before and after a wait that may never end. NULL elsewhere. */
    void (*watch)(bool begins);
};

#endif

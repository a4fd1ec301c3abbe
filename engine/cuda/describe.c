#include "engine/cuda/describe.h"

bool gpu_count(CudaApi *api, uint32_t *count, Error *error) {
    int32_t found = 0;
    if (!cuda_open(api, LIBRARY_DRIVER, error) || !cuda_ok(api, api->cuInit(0), "start the NVIDIA driver", error) ||
        !cuda_ok(api, api->cuDeviceGetCount(&found), "count the GPUs", error)) {
        return false;
    }
    *count = (uint32_t)found;
    return found > 0 || FAIL(error, ERROR_UNAVAILABLE, "the NVIDIA driver reports no GPU");
}

static ShortText uuid_text(const CUuuid *uuid) {
    ShortText word = {"GPU"};
    for (uint32_t i = 0; i < sizeof uuid->bytes; ++i) {
        APPEND(word.text, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "", (uint8_t)uuid->bytes[i]);
    }
    return word;
}

bool gpu_describe(const CudaApi *api, uint32_t index, DeviceInfo *info, Error *error) {
    *info = (DeviceInfo){.choice = {false, index}, .driver = cuda_version(api, LIBRARY_DRIVER)};
    uint32_t major = 0;
    uint32_t minor = 0;
    uint32_t l2_bytes = 0;
    uint32_t memory_khz = 0;
    uint32_t bus_bits = 0;
    uint32_t cooperative = 0;
    uint32_t integrated = 0;
    uint32_t pci[3] = {0};
    const struct {
        CUdevice_attribute attribute;
        uint32_t *value;
    } queries[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, &info->clock_khz},
        {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, &pci[0]},
        {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, &pci[1]},
        {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, &pci[2]},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &memory_khz},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &bus_bits},
        {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, &cooperative},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, &integrated},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &l2_bytes},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->sm_count},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, &info->limits.shared_per_sm},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &info->limits.shared_per_block},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &info->limits.threads_per_sm},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, &info->limits.blocks_per_sm},
    };
    CUdevice device = 0;
    CUuuid uuid = {{0}};
    size_t memory = 0;
    bool ok = cuda_ok(api, api->cuDeviceGet(&device, (int32_t)index), "find the GPU", error) &&
              cuda_ok(api, api->cuDeviceGetName(info->name, sizeof info->name, device), "name the GPU", error) &&
              cuda_ok(api, api->cuDeviceGetUuid_v2(&uuid, device), "identify the GPU", error) &&
              cuda_ok(api, api->cuDeviceTotalMem(&memory, device), "size the GPU's memory", error);
    for (size_t i = 0; ok && i < COUNT_OF(queries); ++i) {
        int32_t value = 0;
        ok = cuda_ok(api, api->cuDeviceGetAttribute(&value, queries[i].attribute, device), "query the GPU", error);
        *queries[i].value = (uint32_t)value;
    }
    info->limits.sm = info->limits.known_as = 10 * major + minor;
    info->memory_bytes = memory;
    info->l2_bytes = l2_bytes;
    info->launches_cooperatively = cooperative != 0;
    const double gbps = 2.0 * memory_khz * bus_bits / 8 / 1e6; /* two transfers in each cycle */
    /* An integrated GPU's clock is not its memory's: a GB10 reports the rate of transfers, and an Orin far less. */
    info->peak_gbps = integrated != 0 ? 0 : gbps;
    FORMAT(info->limits.model.name, "%s", info->name);
    info->limits.model.gbps = (uint32_t)gbps;
    info->uuid = uuid_text(&uuid);
    info->pci_address = short_printf("%08X:%02X:%02X.0", pci[0], pci[1], pci[2]);
    if (api->path[LIBRARY_NVRTC][0] != '\0') {
        info->nvrtc = cuda_version(api, LIBRARY_NVRTC);
    }
    return ok;
}

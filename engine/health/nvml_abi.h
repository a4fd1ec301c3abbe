/* The part of NVML's interface that is used, so that the build needs no nvml.h. Every function only reads.
 * tests/toolkits/nvml_abi.c holds it against NVIDIA's header. */
#ifndef ENGINE_HEALTH_NVML_ABI_H
#define ENGINE_HEALTH_NVML_ABI_H

#include <stdint.h>

enum {
    NV_SUCCESS = 0,
    NV_INSUFFICIENT_SIZE = 7,
    NV_INSUFFICIENT_POWER = 8,
    NV_IRQ_ISSUE = 11,
    NV_CORRUPTED_INFOROM = 14,
    NV_GPU_IS_LOST = 15,
    NV_RESET_REQUIRED = 16,
    NV_SENSOR_GPU = 0,
    NV_CLOCK_SM = 1,
    NV_CLOCK_MEMORY = 2,
    NV_ECC_CORRECTED = 0,
    NV_ECC_UNCORRECTED = 1,
    NV_SINCE_DRIVER_LOAD = 0,
    NV_LIFETIME = 1,
    NV_RETIRED_FOR_UNCORRECTED = 1,
    NV_EVENT_XID = 8
};

/* Why the clocks are held down. */
typedef enum {
    REASON_IDLE = 0x1,
    REASON_SET_CLOCKS = 0x2,
    REASON_POWER_CAP = 0x4,
    REASON_HW_SLOWDOWN = 0x8,
    REASON_SYNC_BOOST = 0x10,
    REASON_SW_THERMAL = 0x20,
    REASON_HW_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
    REASON_DISPLAY = 0x100,
    REASONS_OF_DISTRESS = REASON_HW_SLOWDOWN | REASON_SW_THERMAL | REASON_HW_THERMAL | REASON_POWER_BRAKE
} ClockReason;

typedef struct {
    uint32_t pid;
    uint64_t bytes; /* all ones if it is not known */
    uint32_t instances[2];
} NvProcess;

typedef struct {
    uint32_t gpu, memory;
} NvUtilisation;

typedef struct {
    void *card;
    uint64_t kind, xid;
    uint32_t instances[2];
} NvEvent;

/* Each returns an int32_t. `card` is NVML's handle. */
#define NVML_FUNCTIONS(X)                                                                                              \
    X(nvmlInit_v2, void)                                                                                               \
    X(nvmlSystemGetNVMLVersion, char *text, uint32_t size)                                                             \
    X(nvmlSystemGetProcessName, uint32_t pid, char *text, uint32_t size)                                               \
    X(nvmlDeviceGetHandleByUUID, const char *uuid, void **card)                                                        \
    X(nvmlDeviceGetSerial, void *card, char *text, uint32_t size)                                                      \
    X(nvmlDeviceGetVbiosVersion, void *card, char *text, uint32_t size)                                                \
    X(nvmlDeviceGetTemperature, void *card, int32_t sensor, uint32_t *celsius)                                         \
    X(nvmlDeviceGetPowerUsage, void *card, uint32_t *milliwatts)                                                       \
    X(nvmlDeviceGetEnforcedPowerLimit, void *card, uint32_t *milliwatts)                                               \
    X(nvmlDeviceGetClockInfo, void *card, int32_t clock, uint32_t *mhz)                                                \
    X(nvmlDeviceGetUtilizationRates, void *card, NvUtilisation *percent)                                               \
    X(nvmlDeviceGetTotalEccErrors, void *card, int32_t kind, int32_t since, uint64_t *count)                           \
    X(nvmlDeviceGetCurrentClocksThrottleReasons, void *card, uint64_t *reasons)                                        \
    X(nvmlDeviceGetComputeRunningProcesses_v3, void *card, uint32_t *count, NvProcess *processes)                      \
    X(nvmlDeviceGetGraphicsRunningProcesses_v3, void *card, uint32_t *count, NvProcess *processes)

/* A library that lacks one of these still gives the other readings. */
#define NVML_OPTIONAL_FUNCTIONS(X)                                                                                     \
    X(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, void *instance, void **card)                                       \
    X(nvmlDeviceGetRemappedRows, void *card, uint32_t *corrected, uint32_t *uncorrected, uint32_t *pending,            \
      uint32_t *failed)                                                                                                \
    X(nvmlDeviceGetRetiredPages, void *card, int32_t cause, uint32_t *count, uint64_t *addresses)                      \
    X(nvmlDeviceGetRetiredPagesPendingStatus, void *card, uint32_t *pending)                                           \
    X(nvmlDeviceGetCurrPcieLinkWidth, void *card, uint32_t *lanes)                                                     \
    X(nvmlDeviceGetMaxPcieLinkWidth, void *card, uint32_t *lanes)                                                      \
    X(nvmlDeviceGetCurrPcieLinkGeneration, void *card, uint32_t *generation)                                           \
    X(nvmlDeviceGetMaxPcieLinkGeneration, void *card, uint32_t *generation)                                            \
    X(nvmlDeviceGetNvLinkState, void *card, uint32_t link, uint32_t *is_active)                                        \
    X(nvmlEventSetCreate, void **events)                                                                               \
    X(nvmlDeviceRegisterEvents, void *card, uint64_t kinds, void *events)                                              \
    X(nvmlEventSetWait_v2, void *events, NvEvent *event, uint32_t wait_ms)

#endif

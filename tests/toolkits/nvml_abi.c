/* Holds engine/health/nvml_abi.h against NVIDIA's nvml.h. It only has to compile. */
#include "engine/health/nvml_abi.h"

#include <stddef.h>

#if __has_include(<nvml.h>) || defined(NVML_REQUIRED)
#include <nvml.h>

#define SAME(ours, theirs) _Static_assert((int64_t)(ours) == (int64_t)(theirs), #theirs)
SAME(NV_SUCCESS, NVML_SUCCESS);
SAME(NV_INSUFFICIENT_SIZE, NVML_ERROR_INSUFFICIENT_SIZE);
SAME(NV_INSUFFICIENT_POWER, NVML_ERROR_INSUFFICIENT_POWER);
SAME(NV_IRQ_ISSUE, NVML_ERROR_IRQ_ISSUE);
SAME(NV_CORRUPTED_INFOROM, NVML_ERROR_CORRUPTED_INFOROM);
SAME(NV_GPU_IS_LOST, NVML_ERROR_GPU_IS_LOST);
SAME(NV_RESET_REQUIRED, NVML_ERROR_RESET_REQUIRED);
SAME(NV_SENSOR_GPU, NVML_TEMPERATURE_GPU);
SAME(NV_CLOCK_SM, NVML_CLOCK_SM);
SAME(NV_CLOCK_MEMORY, NVML_CLOCK_MEM);
SAME(NV_ECC_CORRECTED, NVML_MEMORY_ERROR_TYPE_CORRECTED);
SAME(NV_ECC_UNCORRECTED, NVML_MEMORY_ERROR_TYPE_UNCORRECTED);
SAME(NV_SINCE_DRIVER_LOAD, NVML_VOLATILE_ECC);
SAME(NV_LIFETIME, NVML_AGGREGATE_ECC);
SAME(NV_RETIRED_FOR_UNCORRECTED, NVML_PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR);
SAME(0, NVML_FEATURE_DISABLED);
SAME(sizeof(uint32_t), sizeof(nvmlEnableState_t));
SAME(REASON_IDLE, nvmlClocksThrottleReasonGpuIdle);
SAME(REASON_SET_CLOCKS, nvmlClocksThrottleReasonApplicationsClocksSetting);
SAME(REASON_POWER_CAP, nvmlClocksThrottleReasonSwPowerCap);
SAME(REASON_HW_SLOWDOWN, nvmlClocksThrottleReasonHwSlowdown);
SAME(REASON_SYNC_BOOST, nvmlClocksThrottleReasonSyncBoost);
SAME(REASON_SW_THERMAL, nvmlClocksThrottleReasonSwThermalSlowdown);
SAME(REASON_HW_THERMAL, nvmlClocksThrottleReasonHwThermalSlowdown);
SAME(REASON_POWER_BRAKE, nvmlClocksThrottleReasonHwPowerBrakeSlowdown);
SAME(REASON_DISPLAY, nvmlClocksThrottleReasonDisplayClockSetting);
SAME(sizeof(NvProcess), sizeof(nvmlProcessInfo_t));
SAME(offsetof(NvProcess, bytes), offsetof(nvmlProcessInfo_t, usedGpuMemory));
SAME(NV_EVENT_XID, nvmlEventTypeXidCriticalError);
SAME(sizeof(NvEvent), sizeof(nvmlEventData_t));
SAME(offsetof(NvEvent, kind), offsetof(nvmlEventData_t, eventType));
SAME(offsetof(NvEvent, xid), offsetof(nvmlEventData_t, eventData));
SAME(sizeof(NvUtilisation), sizeof(nvmlUtilization_t));
SAME(offsetof(NvUtilisation, gpu), offsetof(nvmlUtilization_t, gpu));

#define DECLARED(name, ...) SAME(sizeof(&(name)), sizeof(void *));
NVML_FUNCTIONS(DECLARED)
NVML_OPTIONAL_FUNCTIONS(DECLARED)

#define TAKES(name, ...) _Static_assert(_Generic(&(name), nvmlReturn_t(*)(__VA_ARGS__) : 1, default : 0), #name)
TAKES(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, nvmlDevice_t, nvmlDevice_t *);
TAKES(nvmlDeviceGetRemappedRows, nvmlDevice_t, uint32_t *, uint32_t *, uint32_t *, uint32_t *);
TAKES(nvmlDeviceGetRetiredPages, nvmlDevice_t, nvmlPageRetirementCause_t, uint32_t *, unsigned long long *);
TAKES(nvmlDeviceGetRetiredPagesPendingStatus, nvmlDevice_t, nvmlEnableState_t *);
TAKES(nvmlDeviceGetCurrPcieLinkWidth, nvmlDevice_t, uint32_t *);
TAKES(nvmlDeviceGetMaxPcieLinkWidth, nvmlDevice_t, uint32_t *);
TAKES(nvmlDeviceGetCurrPcieLinkGeneration, nvmlDevice_t, uint32_t *);
TAKES(nvmlDeviceGetMaxPcieLinkGeneration, nvmlDevice_t, uint32_t *);
TAKES(nvmlDeviceGetNvLinkState, nvmlDevice_t, uint32_t, nvmlEnableState_t *);
TAKES(nvmlEventSetCreate, nvmlEventSet_t *);
TAKES(nvmlDeviceRegisterEvents, nvmlDevice_t, unsigned long long, nvmlEventSet_t);
TAKES(nvmlEventSetWait_v2, nvmlEventSet_t, nvmlEventData_t *, uint32_t);
#endif

/* Only functions that read or listen are ever looked up. */
#define READS(name, ...)                                                                                               \
    _Static_assert(__builtin_strncmp(#name, "nvmlDeviceGet", 13) == 0 ||                                               \
                       __builtin_strncmp(#name, "nvmlSystemGet", 13) == 0 ||                                           \
                       __builtin_strstr(#name, "Event") != NULL || __builtin_strcmp(#name, "nvmlInit_v2") == 0,        \
                   #name);
#ifdef NVML_REQUIRED
NVML_FUNCTIONS(READS)
NVML_OPTIONAL_FUNCTIONS(READS)
#endif

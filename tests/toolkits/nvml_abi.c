/* Holds engine/health/nvml_abi.h against NVIDIA's nvml.h. It only has to compile. */
#include "engine/health/nvml_abi.h"

#include <stddef.h>

#if __has_include(<nvml.h>) || defined(NVML_REQUIRED)
#include <nvml.h>

#define SAME(ours, theirs) _Static_assert((int64_t)(ours) == (int64_t)(theirs), #theirs)
SAME(NV_SUCCESS, NVML_SUCCESS);
SAME(NV_GPU_IS_LOST, NVML_ERROR_GPU_IS_LOST);
SAME(NV_SENSOR_GPU, NVML_TEMPERATURE_GPU);
SAME(NV_CLOCK_SM, NVML_CLOCK_SM);
SAME(NV_CLOCK_MEMORY, NVML_CLOCK_MEM);
SAME(NV_ECC_CORRECTED, NVML_MEMORY_ERROR_TYPE_CORRECTED);
SAME(NV_ECC_UNCORRECTED, NVML_MEMORY_ERROR_TYPE_UNCORRECTED);
SAME(NV_SINCE_DRIVER_LOAD, NVML_VOLATILE_ECC);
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
SAME(sizeof(NvUtilisation), sizeof(nvmlUtilization_t));
SAME(offsetof(NvUtilisation, gpu), offsetof(nvmlUtilization_t, gpu));

#define DECLARED(name, ...) SAME(sizeof(&(name)), sizeof(void *));
NVML_FUNCTIONS(DECLARED)
#endif

/* Only functions that read are ever looked up. */
#define READS(name, ...)                                                                                               \
    _Static_assert(__builtin_strncmp(#name, "nvmlDeviceGet", 13) == 0 ||                                               \
                       __builtin_strncmp(#name, "nvmlSystemGet", 13) == 0 ||                                           \
                       __builtin_strcmp(#name, "nvmlInit_v2") == 0,                                                    \
                   #name);
#ifdef NVML_REQUIRED
NVML_FUNCTIONS(READS)
#endif

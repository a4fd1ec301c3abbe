/* Notices a GPU that another program is using, or that is throttled. docs/timing.md has the limits. */
#ifndef ENGINE_TIMING_GPU_WATCH_H
#define ENGINE_TIMING_GPU_WATCH_H

#include "engine/cuda/gpu.h"
#include "engine/health/health.h"
#include "engine/timing/disturbance.h"

typedef struct {
    Gpu *gpu;
    Nvml nvml;        /* it has no card where NVML is missing */
    uint32_t *report; /* host memory, for the listening kernel */
    double due;
    Signs latest;
} GpuWatch;

bool gpu_watch_open(GpuWatch *watch, Gpu *gpu, Error *error);

/* Adds what a kernel that only reads the time, and NVML, have to say. That takes some milliseconds, so a recent
 * answer is used again. */
bool gpu_watch_look(GpuWatch *watch, Signs *signs, Error *error);

/* `clock_mhz` is the SMs' mean. A busy GPU's other processes are named, if NVML knows them. */
Disturbance gpu_watch_judge(const GpuWatch *watch, const Signs *signs, double clock_mhz);
void gpu_watch_close(GpuWatch *watch);

#endif

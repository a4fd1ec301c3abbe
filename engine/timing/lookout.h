/* Notices a GPU that another program is using, or that is throttled. docs/timing.md has the limits. */
#ifndef ENGINE_TIMING_LOOKOUT_H
#define ENGINE_TIMING_LOOKOUT_H

#include "engine/cuda/gpu.h"
#include "engine/health/nvml.h"
#include "engine/timing/disturbance.h"

typedef struct {
    Gpu *gpu;
    Nvml nvml;        /* it has no card where NVML is missing */
    uint32_t *report; /* host memory, for the listening kernel */
    double due;
    Signs latest;
} Lookout;

bool lookout_open(Lookout *lookout, Gpu *gpu, Error *error);

/* Adds what a kernel that only reads the time, and NVML, have to say. That takes some milliseconds, so a recent
 * answer is used again. */
bool lookout_look(Lookout *lookout, Signs *signs, Error *error);

/* `clock_mhz` is the SMs' mean. A busy GPU's other processes are named, if NVML knows them. */
Disturbance lookout_judge(const Lookout *lookout, const Signs *signs, double clock_mhz);
void lookout_close(Lookout *lookout);

#endif

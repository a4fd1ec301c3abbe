/* Notices a GPU that another program is using, or that is throttled. docs/timing.md has the limits. */
#ifndef ENGINE_TIMING_GPU_WATCH_H
#define ENGINE_TIMING_GPU_WATCH_H

#include "engine/cuda/gpu.h"
#include "engine/health/health.h"
#include "util/names.h"

/* A stall is a pause this long in work that should have none. */
enum { STALL_US = 200 };

typedef struct {
    double watched_us, stalled_us; /* the first does not include the second */
    uint32_t stalls;
    bool has_reasons;
    uint64_t reasons; /* ClockReasons */
} Signs;

typedef enum { DISTURBED_NOT, DISTURBED_BUSY, DISTURBED_THROTTLED } DisturbanceKind;

/* The first name is empty. */
extern const Names DISTURBANCE_NAMES;

typedef struct {
    DisturbanceKind kind;
    char detail[240];
} Disturbance;

/* Says whether times can be trusted, from the signs seen while they were taken. `clock_mhz` may be a NaN. */
Disturbance disturbance_of(const Signs *signs, double clock_mhz, double rated_mhz);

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

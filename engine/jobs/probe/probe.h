/* Asks a worker what the machine has, and what it lacks. */
#ifndef ENGINE_JOBS_PROBE_PROBE_H
#define ENGINE_JOBS_PROBE_PROBE_H

#include "engine/launch/device.h"
#include "engine/table/table.h"
#include "engine/worker/runner.h"

enum { INVENTORY_MOST_GPUS = 256 };

typedef enum {
    COMPONENT_DRIVER,
    COMPONENT_NVRTC,
    COMPONENT_CUPTI,
    COMPONENT_CC,
    COMPONENT_TREE,
    COMPONENT_NVML,
    COMPONENT_COUNT
} ComponentId;

typedef struct {
    bool present;
    bool mismatched; /* it was found, but is too new for the driver */
    ShortText version;
    char detail[ERROR_MESSAGE_BYTES]; /* where it is, or why it is missing */
} Component;

typedef struct {
    Component components[COMPONENT_COUNT];
    uint32_t gpu_count;
    DeviceInfo gpus[INVENTORY_MOST_GPUS];
    char no_gpu[ERROR_MESSAGE_BYTES]; /* why there is none, or why the list stops short */
} Inventory;

/* Gives the device, if the machine has all that running kernels on it, and perhaps timing them, needs. */
bool inventory_choose(const Inventory *inventory, DeviceChoice choice, bool timing, DeviceInfo *device, Error *error);

/* This is for a caller that must not wait: the runner's one result is an Inventory. */
bool probe_start(Runner *runner, bool quiet, Error *error);

bool probe(Inventory *inventory, Error *error);

Table probe_table(const Inventory *inventory);

extern const JobType PROBE_JOB;
extern const TableKind DEVICES_TABLE;

#endif

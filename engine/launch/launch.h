/* Turns a plan and a caller's arrays into a launch. */
#ifndef ENGINE_LAUNCH_H
#define ENGINE_LAUNCH_H

#include "engine/launch/device.h"
#include "tuning/profile/selector.h"

/* Device addresses in the order of the primitive's list, each aligned to its items; 0 beyond its end. */
typedef struct {
    uint64_t at[MOST_ARRAYS];
} Buffers;

/* Cleared once, then reused by any primitive and policy, one launch at a time. */
typedef struct {
    uint64_t address, bytes;
} Workspace;

bool workspace_init(Device *device, const Workspace *workspace, Error *error);

/* Runs a policy chosen for `target` on `device`. It keeps the target's ring and copy method where they fit, so that
 * another SM's configuration is really what runs. It fails, with the reason, if the policy cannot run there. */
bool plan_make(Plan *plan, const Problem *problem, const Policy *policy, const SmLimits *target,
               const DeviceInfo *device, Error *error);

/* The same for a selection, which may say that nothing can run. */
bool plan_of_selection(Plan *plan, const Problem *problem, const Selection *selection, const SmLimits *target,
                       const DeviceInfo *device, Error *error);

uint64_t plan_workspace_bytes(const Plan *plan);

/* Whether the output is written over an input. */
bool buffers_in_place(const Buffers *buffers, Primitive primitive);

/* The plan to run then. Non-coherent loads of memory that a kernel writes are
 * undefined, so load_modifier=ldg becomes ca. */
Plan plan_in_place(const Plan *plan);

/* Refuses arrays that are misaligned or overlap in a way that cannot work, and a workspace too small. */
bool launch_prepare(Launch *launch, const Plan *plan, const Buffers *buffers, const Workspace *workspace,
                    uint32_t sm_count, Error *error);

/* Does not wait. An empty input launches nothing, and only zeroes the counts. */
bool launch_start(Device *device, void *kernel, const Launch *launch, Error *error);

#endif

#include "engine/verify/rig.h"

#include <stdatomic.h>

enum { STAGE_BYTES = DATA_BLOCK_ITEMS * sizeof(Scalar) };

static uint64_t aligned(uint64_t bytes) {
    return (bytes + RIG_GUARD_BYTES - 1) / RIG_GUARD_BYTES * RIG_GUARD_BYTES;
}

/* Lays the regions out from address 0: the inputs' area, then the outputs'. */
static void lay_out(const Problem *problem, const Placement *placement, Region *regions, Region *areas) {
    const bool rle = !problem_has_values(problem);
    const uint64_t outputs = rle && placement->most_runs != 0 ? placement->most_runs : problem->n;
    const uint64_t item_bytes[REGION_COUNT] = {problem_key_bytes(problem), problem_value_bytes(problem),
                                               placement->in_place ? 0 : TYPES[problem->type].bytes,
                                               problem_length_bytes(problem), rle ? sizeof(int64_t) : 0};
    const uint64_t items[REGION_COUNT] = {problem->n, problem->n, outputs, outputs, 1};
    const uint64_t least = placement->copy_room ? aligned(problem_traffic(problem, problem->n) / 2) : 0;
    uint64_t end = 0;
    for (uint32_t area = 0; area < 2; ++area) {
        const uint64_t start = end;
        for (RegionId id = area == 0 ? REGION_KEYS : REGION_OUTPUT; id < (area == 0 ? REGION_OUTPUT : REGION_COUNT);
             ++id) {
            regions[id] =
                (Region){end + RIG_GUARD_BYTES + placement->offsets[id] * item_bytes[id], items[id] * item_bytes[id]};
            end = aligned(regions[id].address + regions[id].bytes) + RIG_GUARD_BYTES;
        }
        end = MAX(end, start + least);
        areas[area] = (Region){start, end - start};
    }
}

uint64_t rig_bytes_needed(const Problem *problem, const Placement *placement) {
    Region regions[REGION_COUNT];
    Region areas[2];
    lay_out(problem, placement, regions, areas);
    return areas[0].bytes + areas[1].bytes;
}

static void release(Device *device, Region *arena) {
    if (arena->bytes != 0) {
        device->ops->release(device, arena->address, arena->bytes);
        *arena = (Region){0, 0};
    }
}

static bool reserve(Device *device, Region *arena, uint64_t bytes, Error *error) {
    if (bytes > arena->bytes) {
        release(device, arena);
        if (!device->ops->allocate(device, bytes, &arena->address, error)) {
            return false;
        }
        arena->bytes = bytes;
    }
    return true;
}

bool rig_place(Rig *rig, const Problem *problem, const Placement *placement, Error *error) {
    Region areas[2];
    lay_out(problem, placement, rig->regions, areas);
    if (!reserve(rig->device, &rig->arena, areas[0].bytes + areas[1].bytes, error)) {
        return false;
    }
    for (RegionId id = 0; id < REGION_COUNT; ++id) {
        rig->regions[id].address += rig->arena.address;
    }
    rig->input_area = (Region){rig->arena.address, areas[0].bytes};
    rig->output_area = (Region){rig->arena.address + areas[1].address, areas[1].bytes};
    rig->in_place = placement->in_place;
    return true;
}

bool rig_new_workspace(Rig *rig, uint64_t bytes, Error *error) {
    Device *const device = rig->device;
    const uint64_t guarded = bytes + 2 * (uint64_t)RIG_GUARD_BYTES;
    if (!reserve(device, &rig->workspace_arena, guarded, error)) {
        return false;
    }
    rig->workspace = (Workspace){rig->workspace_arena.address + RIG_GUARD_BYTES, bytes};
    return device->ops->fill(device, rig->workspace_arena.address, RIG_WORKSPACE_GUARD, guarded, error) &&
           workspace_init(device, &rig->workspace, error);
}

uint64_t rig_block_count(const Problem *problem) {
    return (problem->n + DATA_BLOCK_ITEMS - 1) / DATA_BLOCK_ITEMS;
}

bool rig_prepare_stage(Rig *rig, uint32_t thread, Error *error) {
    void *memory = rig->staging[thread];
    if (memory == NULL &&
        !rig->device->ops->allocate_staging(rig->device, (size_t)STAGE_COUNT * STAGE_BYTES, &memory, error)) {
        return false;
    }
    rig->staging[thread] = memory;
    return true;
}

uint8_t *rig_stage(const Rig *rig, uint32_t thread, StageId id) {
    return rig->staging[thread] + (size_t)id * STAGE_BYTES;
}

bool rig_make_block(Rig *rig, const Problem *problem, const Recipe *recipe, size_t index, uint32_t thread,
                    DataBlock *block, Error *error) {
    if (!rig_prepare_stage(rig, thread, error)) {
        return false;
    }
    const uint64_t first = (uint64_t)index * DATA_BLOCK_ITEMS;
    *block = (DataBlock){first, (uint32_t)MIN(problem->n - first, DATA_BLOCK_ITEMS), rig_stage(rig, thread, STAGE_KEYS),
                         rig_stage(rig, thread, STAGE_VALUES)};
    data_make(problem, recipe, block);
    return true;
}

typedef struct {
    Rig *rig;
    const Problem *problem;
    const Recipe *recipe;
    atomic_bool failed;
    Error *error;
} Filling;

static bool upload(const Rig *rig, RegionId id, const DataBlock *block, const void *items, size_t item_bytes,
                   Error *error) {
    return rig->device->ops->upload(rig->device, rig->regions[id].address + block->first * item_bytes, items,
                                    block->count * item_bytes, error);
}

static void fill_block(void *context, size_t index, uint32_t thread) {
    Filling *const filling = context;
    const Problem *const problem = filling->problem;
    DataBlock block;
    Error error;
    if (!filling->failed &&
        !(rig_make_block(filling->rig, problem, filling->recipe, index, thread, &block, &error) &&
          upload(filling->rig, REGION_KEYS, &block, block.keys, problem_key_bytes(problem), &error) &&
          upload(filling->rig, REGION_VALUES, &block, block.values, problem_value_bytes(problem), &error)) &&
        !atomic_exchange(&filling->failed, true)) {
        *filling->error = error;
    }
}

bool rig_fill_inputs(Rig *rig, const Problem *problem, const Recipe *recipe, Error *error) {
    Filling filling = {rig, problem, recipe, false, error};
    return rig->device->ops->fill(rig->device, rig->input_area.address, RIG_INPUT_GUARD, rig->input_area.bytes,
                                  error) &&
           pool_run(rig_block_count(problem), fill_block, &filling, error) && !filling.failed;
}

bool rig_poison_outputs(Rig *rig, uint8_t poison, Error *error) {
    rig->poison = poison;
    return rig->device->ops->fill(rig->device, rig->output_area.address, poison, rig->output_area.bytes, error);
}

Buffers rig_buffers(const Rig *rig) {
    uint64_t addresses[REGION_COUNT];
    for (RegionId id = 0; id < REGION_COUNT; ++id) {
        addresses[id] = rig->regions[id].bytes != 0 ? rig->regions[id].address : 0;
    }
    return (Buffers){addresses[REGION_KEYS], addresses[REGION_VALUES],
                     addresses[rig->in_place ? REGION_VALUES : REGION_OUTPUT], addresses[REGION_LENGTHS],
                     addresses[REGION_RUN_COUNT]};
}

void rig_free(Rig *rig) {
    release(rig->device, &rig->arena);
    release(rig->device, &rig->workspace_arena);
    for (uint32_t i = 0; i < POOL_MOST_THREADS; ++i) {
        if (rig->staging[i] != NULL) {
            rig->device->ops->release_staging(rig->device, rig->staging[i]);
            rig->staging[i] = NULL;
        }
    }
}

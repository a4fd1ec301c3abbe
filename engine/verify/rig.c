#include "engine/verify/rig.h"

#include <stdatomic.h>

static uint64_t aligned(uint64_t bytes) {
    return (bytes + RIG_GUARD_BYTES - 1) / RIG_GUARD_BYTES * RIG_GUARD_BYTES;
}

/* Lays the regions out from address 0: the inputs' area, then the outputs'. */
static void lay_out(const Problem *problem, const Placement *placement, Region *regions, Region *areas) {
    const uint64_t selected = placement->most_selected != 0 ? placement->most_selected : problem->n;
    const uint64_t least = placement->copy_room ? aligned(problem_traffic(problem, problem->n) / 2) : 0;
    uint64_t end = 0;
    memset(regions, 0, MOST_ARRAYS * sizeof *regions);
    for (uint32_t area = 0; area < 2; ++area) {
        const uint64_t start = end;
        for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
            if (problem_has(problem, id) && problem_writes(problem, id) == (area == 1)) {
                const bool has_room = id != primitive_output(problem->primitive, 0) || !placement->in_place;
                const uint64_t step = placement->by_members ? type_alignment(problem_array_type(problem, id))
                                                            : problem_item_bytes(problem, id);
                regions[id] = (Region){end + RIG_GUARD_BYTES + placement->offsets[id] * step,
                                       has_room ? problem_array_bytes(problem, id, selected) : 0};
                end = aligned(regions[id].address + regions[id].bytes) + RIG_GUARD_BYTES;
            }
        }
        end = MAX(end, start + least);
        areas[area] = (Region){start, end - start};
    }
}

uint64_t rig_bytes_needed(const Problem *problem, const Placement *placement) {
    Region regions[MOST_ARRAYS];
    Region areas[2];
    lay_out(problem, placement, regions, areas);
    return areas[0].bytes + areas[1].bytes;
}

static void release(Device *device, Region *memory) {
    if (memory->bytes != 0) {
        device->ops->release(device, memory->address, memory->bytes);
        *memory = (Region){0, 0};
    }
}

static bool reserve(Device *device, Region *memory, uint64_t bytes, Error *error) {
    if (bytes > memory->bytes) {
        release(device, memory);
        if (!device->ops->allocate(device, bytes, &memory->address, error)) {
            return false;
        }
        memory->bytes = bytes;
    }
    return true;
}

static void release_stages(Rig *rig) {
    for (uint32_t i = 0; i < POOL_MOST_THREADS; ++i) {
        if (rig->staging[i] != NULL) {
            rig->device->ops->release_staging(rig->device, rig->staging[i]);
            rig->staging[i] = NULL;
        }
    }
}

bool rig_place(Rig *rig, const Problem *problem, const Placement *placement, Error *error) {
    Region areas[2];
    lay_out(problem, placement, rig->regions, areas);
    const size_t stage_bytes = DATA_BLOCK_ITEMS * MAX(sizeof(Scalar), type_info(problem->type)->bytes);
    size_t stage_count = STAGE_ARRAYS;
    while (primitive_array(problem->primitive, (ArrayId)(stage_count - STAGE_ARRAYS))->name != NULL) {
        ++stage_count;
    }
    if (stage_bytes > rig->stage_bytes || stage_count > rig->stage_count) {
        release_stages(rig);
        rig->stage_bytes = MAX(stage_bytes, rig->stage_bytes);
        rig->stage_count = MAX(stage_count, rig->stage_count);
    }
    if (!host_predicate_load(&rig->predicate, problem, error) ||
        !host_operator_load(&rig->host_operator, problem, error) ||
        !reserve(rig->device, &rig->memory, areas[0].bytes + areas[1].bytes, error)) {
        return false;
    }
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        rig->regions[id].address += problem_has(problem, id) ? rig->memory.address : 0;
    }
    rig->input_area = (Region){rig->memory.address, areas[0].bytes};
    rig->output_area = (Region){rig->memory.address + areas[1].address, areas[1].bytes};
    rig->overwritten = placement->in_place ? primitive_alias(problem->primitive) : NO_ARRAY;
    if (placement->in_place) {
        rig->regions[primitive_output(problem->primitive, 0)].address = rig->regions[rig->overwritten].address;
    }
    return true;
}

bool rig_new_workspace(Rig *rig, uint64_t bytes, Error *error) {
    Device *const device = rig->device;
    const uint64_t guarded = bytes + 2 * (uint64_t)RIG_GUARD_BYTES;
    if (!reserve(device, &rig->workspace_memory, guarded, error)) {
        return false;
    }
    rig->workspace = (Workspace){rig->workspace_memory.address + RIG_GUARD_BYTES, bytes};
    return device->ops->fill(device, rig->workspace_memory.address, RIG_WORKSPACE_GUARD, guarded, error) &&
           workspace_init(device, &rig->workspace, error);
}

uint64_t rig_block_count(const Problem *problem) {
    return (problem->n + DATA_BLOCK_ITEMS - 1) / DATA_BLOCK_ITEMS;
}

bool rig_prepare_stage(Rig *rig, uint32_t thread, Error *error) {
    void *memory = rig->staging[thread];
    if (memory == NULL &&
        !rig->device->ops->allocate_staging(rig->device, rig->stage_count * rig->stage_bytes, &memory, error)) {
        return false;
    }
    rig->staging[thread] = memory;
    return true;
}

uint8_t *rig_stage(const Rig *rig, uint32_t thread, uint32_t stage) {
    return rig->staging[thread] + stage * rig->stage_bytes;
}

bool rig_make_block(Rig *rig, const Problem *problem, const Recipe *recipe, size_t index, uint32_t thread,
                    DataBlock *block, Error *error) {
    if (!rig_prepare_stage(rig, thread, error)) {
        return false;
    }
    const uint64_t first = (uint64_t)index * DATA_BLOCK_ITEMS;
    *block = (DataBlock){first, (uint32_t)MIN(problem->n - first, DATA_BLOCK_ITEMS), .user = &rig->host_operator.calls};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        block->inputs[id] = problem_reads(problem, id) ? rig_stage(rig, thread, STAGE_ARRAYS + id) : NULL;
    }
    CrashWatch watch;
    host_operator_watch(&rig->host_operator, &watch);
    data_make(problem, recipe, block);
    crash_watch_end(&watch);
    if (problem->has_where) {
        const ArrayId flags = primitive_keys(problem->primitive);
        block->inputs[flags] = rig_stage(rig, thread, STAGE_ARRAYS + flags);
        host_predicate_apply(&rig->predicate, block->inputs[primitive_values(problem->primitive)], block->inputs[flags],
                             block->count);
    }
    return true;
}

typedef struct {
    Rig *rig;
    const Problem *problem;
    const Recipe *recipe;
    atomic_bool failed;
    Error *error;
} Filling;

static void fill_block(void *context, size_t index, uint32_t thread) {
    Filling *const filling = context;
    Rig *const rig = filling->rig;
    DataBlock block;
    Error error;
    if (filling->failed) {
        return;
    }
    bool ok = rig_make_block(rig, filling->problem, filling->recipe, index, thread, &block, &error);
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        const size_t bytes = problem_item_bytes(filling->problem, id);
        ok = !problem_reads(filling->problem, id) ||
             rig->device->ops->upload(rig->device, rig->regions[id].address + block.first * bytes, block.inputs[id],
                                      block.count * bytes, &error);
    }
    if (!ok && !atomic_exchange(&filling->failed, true)) {
        *filling->error = error;
    }
}

bool rig_fill_inputs(Rig *rig, const Problem *problem, const Recipe *recipe, Error *error) {
    Filling filling = {rig, problem, recipe, false, error};
    return host_operator_check(&rig->host_operator, problem, recipe, error) &&
           rig->device->ops->fill(rig->device, rig->input_area.address, RIG_INPUT_GUARD, rig->input_area.bytes,
                                  error) &&
           pool_run(rig_block_count(problem), fill_block, &filling, error) && !filling.failed;
}

bool rig_poison_outputs(Rig *rig, uint8_t poison, Error *error) {
    rig->poison = poison;
    return rig->device->ops->fill(rig->device, rig->output_area.address, poison, rig->output_area.bytes, error);
}

/* An empty array gets a null pointer, as a caller may give it. */
Buffers rig_buffers(const Rig *rig) {
    Buffers buffers;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        buffers.at[id] =
            rig->regions[id].bytes != 0 || rig->regions[rig->overwritten].bytes != 0 ? rig->regions[id].address : 0;
    }
    return buffers;
}

void rig_free(Rig *rig) {
    host_predicate_free(&rig->predicate);
    release(rig->device, &rig->memory);
    release(rig->device, &rig->workspace_memory);
    host_operator_free(&rig->host_operator);
    release_stages(rig);
}

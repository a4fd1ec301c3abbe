#include "engine/verify/fixture.h"

#include "engine/verify/segments.h"

#include <stdatomic.h>

static uint64_t aligned(uint64_t bytes) {
    return (bytes + FIXTURE_GUARD_BYTES - 1) / FIXTURE_GUARD_BYTES * FIXTURE_GUARD_BYTES;
}

uint64_t placement_offset_bytes(const Placement *placement, const Problem *problem, ArrayId id) {
    const uint64_t step =
        placement->by_members ? type_alignment(problem_array_type(problem, id)) : problem_item_bytes(problem, id);
    return placement->offsets[id] * step;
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
                regions[id] = (Region){end + FIXTURE_GUARD_BYTES + placement_offset_bytes(placement, problem, id),
                                       has_room ? problem_array_bytes(problem, id, selected) : 0};
                end = aligned(regions[id].address + regions[id].bytes) + FIXTURE_GUARD_BYTES;
            }
        }
        end = MAX(end, start + least);
        areas[area] = (Region){start, end - start};
    }
}

uint64_t fixture_bytes_needed(const Problem *problem, const Placement *placement) {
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

bool fixture_place(Fixture *fixture, const Problem *problem, const Placement *placement, Error *error) {
    Region areas[2];
    lay_out(problem, placement, fixture->regions, areas);
    if (!host_predicate_load(&fixture->predicate, problem, error) ||
        !host_operator_load(&fixture->host_operator, problem, error) ||
        !reserve(fixture->device, &fixture->memory, areas[0].bytes + areas[1].bytes, error)) {
        return false;
    }
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        fixture->regions[id].address += problem_has(problem, id) ? fixture->memory.address : 0;
    }
    fixture->input_area = (Region){fixture->memory.address, areas[0].bytes};
    fixture->output_area = (Region){fixture->memory.address + areas[1].address, areas[1].bytes};
    fixture->overwritten = placement->in_place ? primitive_alias(problem->primitive) : NO_ARRAY;
    if (placement->in_place) {
        fixture->regions[primitive_output(problem->primitive, 0)].address =
            fixture->regions[fixture->overwritten].address;
    }
    return true;
}

static bool place_workspace(Fixture *fixture, uint64_t bytes, uint64_t skew, bool is_scratch, Error *error) {
    Device *const device = fixture->device;

    const uint64_t guarded = skew + bytes + 2 * (uint64_t)FIXTURE_GUARD_BYTES;
    if (!reserve(device, &fixture->workspace_memory, guarded, error)) {
        return false;
    }
    fixture->workspace = (Workspace){fixture->workspace_memory.address + FIXTURE_GUARD_BYTES + skew, bytes};
    fixture->is_scratch = is_scratch;
    return device->ops->fill(device, fixture->workspace_memory.address, FIXTURE_WORKSPACE_GUARD, guarded, error);
}

bool fixture_new_workspace(Fixture *fixture, uint64_t bytes, Error *error) {
    return place_workspace(fixture, bytes, 0, false, error) &&
           workspace_init(fixture->device, &fixture->workspace, error);
}

bool fixture_new_scratch(Fixture *fixture, uint64_t bytes, uint32_t offset, Error *error) {
    return place_workspace(fixture, bytes, offset, true, error);
}

/* A large block spares trips to the device, but a few of them would leave most cores idle. */
uint32_t fixture_block_items(const Problem *problem) {
    enum { WANTED_BLOCKS = 16 };
    const uint32_t most =
        type_info(problem->type)->bytes > sizeof(Scalar) ? STAGE_BYTES / sizeof(Item) : STAGE_BYTES / sizeof(Scalar);
    uint32_t items = DATA_BLOCK_ITEMS;
    while (items < most && (uint64_t)items * WANTED_BLOCKS < problem->n) {
        items *= 2;
    }
    return items;
}

uint64_t fixture_block_count(const Problem *problem) {
    return (problem->n + fixture_block_items(problem) - 1) / fixture_block_items(problem);
}

bool fixture_prepare_stage(Fixture *fixture, uint32_t thread, Error *error) {
    void *memory = fixture->staging[thread];
    if (memory == NULL &&
        !fixture->device->ops->allocate_staging(fixture->device, (size_t)STAGE_END * STAGE_BYTES, &memory, error)) {
        return false;
    }
    fixture->staging[thread] = memory;
    return true;
}

uint8_t *fixture_stage(const Fixture *fixture, uint32_t thread, uint32_t stage) {
    return fixture->staging[thread] + (size_t)stage * STAGE_BYTES;
}

bool fixture_make_block(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, size_t index,
                        uint32_t thread, DataBlock *block, Error *error) {
    if (!fixture_prepare_stage(fixture, thread, error)) {
        return false;
    }
    const uint32_t most = fixture_block_items(problem);
    const uint64_t first = (uint64_t)index * most;
    *block = (DataBlock){first, (uint32_t)MIN(problem->n - first, most), .user = &fixture->host_operator.calls};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        block->inputs[id] = problem_reads_items(problem, id) ? fixture_stage(fixture, thread, STAGE_ARRAYS + id) : NULL;
    }
    CrashWatch watch;
    host_operator_watch(&fixture->host_operator, &watch);
    data_make(problem, data_spec, block);
    crash_watch_end(&watch);
    const ArrayId marks = primitive_keys(problem->primitive); /* the flags' place, or MARKS */
    if (problem->has_where || primitive_has_segments(problem->primitive)) {
        block->inputs[marks] = fixture_stage(fixture, thread, STAGE_MARKS);
    }
    if (problem->has_where) {
        host_predicate_apply(&fixture->predicate, block->inputs[primitive_values(problem->primitive)],
                             block->inputs[marks], block->count);
    } else if (primitive_has_segments(problem->primitive)) {
        segments_mark(problem, fixture->offsets.bytes, &(ArrayBlock){first, block->count, block->inputs[marks]});
    }
    return true;
}

typedef struct {
    Fixture *fixture;
    const Problem *problem;
    const DataSpec *data_spec;
    atomic_bool failed;
    Error *error;
} Filling;

static void fill_block(void *context, size_t index, uint32_t thread) {
    Filling *const filling = context;
    Fixture *const fixture = filling->fixture;
    DataBlock block;
    Error error;
    if (filling->failed) {
        return;
    }
    bool ok = fixture_make_block(fixture, filling->problem, filling->data_spec, index, thread, &block, &error);
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        const size_t bytes = problem_item_bytes(filling->problem, id);
        ok = !problem_reads_items(filling->problem, id) ||
             fixture->device->ops->upload(fixture->device, fixture->regions[id].address + block.first * bytes,
                                          block.inputs[id], block.count * bytes, &error);
    }
    if (!ok && !atomic_exchange(&filling->failed, true)) {
        *filling->error = error;
    }
}

static bool fill_offsets(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, Error *error) {
    const ArrayId id = primitive_offsets(problem->primitive);
    const size_t bytes = problem_array_bytes(problem, id, 0);
    Text *const offsets = &fixture->offsets;
    offsets->length = fixture->cut = 0;
    fixture->segments = problem->segments;
    if (bytes == 0) {
        return true;
    }
    if (!text_reserve(offsets, bytes)) {
        text_free(offsets);
        return FAIL(error, ERROR_TOO_LARGE, "the host has no memory for %s of offsets", bytes_text(bytes).text);
    }
    segments_write(problem, data_spec, offsets->bytes);
    offsets->length = bytes;
    return fixture->device->ops->upload(fixture->device, fixture->regions[id].address, offsets->bytes, bytes, error);
}

bool fixture_cut_segments(Fixture *fixture, Problem *problem, Error *error) {
    const uint32_t bytes = type_info(problem->length_type)->bytes;
    const uint64_t address = fixture->regions[primitive_offsets(problem->primitive)].address;
    const DeviceOps *const ops = fixture->device->ops;
    const uint64_t earlier = fixture->cut * bytes;
    problem->segments = fixture->segments;
    if (fixture->offsets.length == 0) {
        return true;
    }
    fixture->cut = problem->segments.count = segments_before(problem, fixture->offsets.bytes, problem->n);
    return ops->upload(fixture->device, address + earlier, fixture->offsets.bytes + earlier, bytes, error) &&
           ops->upload(fixture->device, address + fixture->cut * bytes, &problem->n, bytes, error);
}

bool fixture_fill_inputs(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, Error *error) {
    Filling filling = {fixture, problem, data_spec, false, error};
    if (!host_operator_check(&fixture->host_operator, problem, data_spec, error) ||
        !fixture->device->ops->fill(fixture->device, fixture->input_area.address, FIXTURE_INPUT_GUARD,
                                    fixture->input_area.bytes, error) ||
        !fill_offsets(fixture, problem, data_spec, error)) {
        return false;
    }
    pool_run_kept(&fixture->threads, fixture_block_count(problem), fill_block, &filling);
    return !filling.failed;
}

bool fixture_poison_outputs(Fixture *fixture, uint8_t poison, Error *error) {
    fixture->poison = poison;
    return fixture->device->ops->fill(fixture->device, fixture->output_area.address, poison, fixture->output_area.bytes,
                                      error);
}

/* An empty array gets a null pointer, as a caller may give it. */
Buffers fixture_buffers(const Fixture *fixture) {
    Buffers buffers;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const bool is_in_place = fixture->regions[fixture->overwritten].bytes != 0 &&
                                 fixture->regions[id].address == fixture->regions[fixture->overwritten].address;
        buffers.at[id] = fixture->regions[id].bytes != 0 || is_in_place ? fixture->regions[id].address : 0;
    }
    return buffers;
}

void fixture_free(Fixture *fixture) {
    pool_stop(&fixture->threads);
    text_free(&fixture->offsets);
    host_predicate_free(&fixture->predicate);
    release(fixture->device, &fixture->memory);
    release(fixture->device, &fixture->workspace_memory);
    host_operator_free(&fixture->host_operator);
    for (uint32_t i = 0; i < POOL_MOST_THREADS; ++i) {
        if (fixture->staging[i] != NULL) {
            fixture->device->ops->release_staging(fixture->device, fixture->staging[i]);
            fixture->staging[i] = NULL;
        }
    }
}

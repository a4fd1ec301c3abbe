/* Device memory for one problem at a time: inputs, poisoned outputs and a workspace, each between guard bytes. */
#ifndef ENGINE_FIXTURE_H
#define ENGINE_FIXTURE_H

#include "engine/launch/launch.h"
#include "engine/verify/data.h"
#include "engine/verify/host_operator.h"
#include "engine/verify/host_predicate.h"
#include "util/pool.h"

/* Input guards hold a large value, so that reading one changes a result. */
enum { FIXTURE_GUARD_BYTES = 1024, FIXTURE_INPUT_GUARD = 0x64, FIXTURE_WORKSPACE_GUARD = 0xee };

typedef struct {
    uint64_t address, bytes;
} Region;

typedef struct {
    uint32_t offsets[MOST_ARRAYS]; /* in items, past an aligned address */
    bool in_place;
    uint64_t most_selected; /* room in a compacted output; 0 for every item */
    bool copy_room;         /* both areas are to hold half of the problem's traffic */
    bool by_members;        /* a tuple's offset counts its widest members, not items */
} Placement;

static inline bool placement_has_offsets(const Placement *placement) {
    bool any = false;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        any |= placement->offsets[id] != 0;
    }
    return any;
}

uint64_t placement_offset_bytes(const Placement *placement, const Problem *problem, ArrayId id);

/* One thread's host buffers, each for a block: the upper bounds of rounded results, the places of
 * heads, the marks, and what the device holds. Then each array has its own, for an input or for what an output should
 * be. */
enum { STAGE_UPPER, STAGE_HEADS, STAGE_MARKS, STAGE_ACTUAL, STAGE_ARRAYS, STAGE_END = STAGE_ARRAYS + NO_ARRAY };
enum { STAGE_BYTES = 2 << 20 };

/* It starts as {device}. Memory is kept from problem to problem, and grows. */
typedef struct {
    Device *device;
    Region memory, workspace_memory;
    Region input_area, output_area;
    Region regions[MOST_ARRAYS]; /* an output in place has its input's address, and no bytes of its own */
    Workspace workspace;         /* or scratch */
    bool is_scratch;
    ArrayId overwritten; /* the input that the first output is written over, or NO_ARRAY */
    uint8_t poison;
    HostPredicate predicate;
    HostOperator host_operator;
    Segments segments; /* as they were filled */
    Text offsets;      /* likewise */
    uint64_t cut;      /* the place where the device has another */
    Pool threads;      /* that make and check its blocks */
    uint8_t *staging[POOL_MOST_THREADS];
} Fixture;

/* Device memory that fixture_place would need. */
uint64_t fixture_bytes_needed(const Problem *problem, const Placement *placement);

/* It loads the user's predicate or operator too, so that a bad one is refused before any kernel. */
bool fixture_place(Fixture *fixture, const Problem *problem, const Placement *placement, Error *error);

/* A workspace of exactly this size, in memory that held garbage. */
bool fixture_new_workspace(Fixture *fixture, uint64_t bytes, Error *error);

/* In its place, scratch of exactly this size and so far past an aligned address. An engine that aligns
 * it from an odd one uses up all of its slack. */
bool fixture_new_scratch(Fixture *fixture, uint64_t bytes, uint32_t offset, Error *error);

bool fixture_fill_inputs(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, Error *error);
/* Gives a problem the segments that were filled, and ends them at its size, which may be smaller. */
bool fixture_cut_segments(Fixture *fixture, Problem *problem, Error *error);

bool fixture_poison_outputs(Fixture *fixture, uint8_t poison, Error *error);
Buffers fixture_buffers(const Fixture *fixture);
void fixture_free(Fixture *fixture);

/* The outputs' area follows the inputs'. */
static inline uint64_t fixture_areas_bytes(const Fixture *fixture) {
    return fixture->input_area.bytes + fixture->output_area.bytes;
}

/* The items that one thread makes or checks at a time. */
uint32_t fixture_block_items(const Problem *problem);
uint64_t fixture_block_count(const Problem *problem);

/* Makes one block of the input in a thread's buffers, with a predicate's answers as its flags. fixture_stage gives the
 * thread's other buffers. */
bool fixture_make_block(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, size_t index,
                        uint32_t thread, DataBlock *block, Error *error);
bool fixture_prepare_stage(Fixture *fixture, uint32_t thread, Error *error);
uint8_t *fixture_stage(const Fixture *fixture, uint32_t thread, uint32_t stage);

#endif

/* Works a file's tile out from its launches: it is the number of items by which a kernel's grid gains a block. The
 * launches are diverted, so a kernel that faults or hangs still shows its tile. */
#include "engine/cuda/gpu.h"
#include "engine/engines/source/parts.h"

enum {
    LARGEST_SIZE = 1 << 23,
    MOST_KERNELS = 16,
    MOST_THREAD_ITEMS = 128, /* a kernel whose threads each stand for more works on tiles' totals, not on items */
    MOST_BLOCK_THREADS = 1024
};

/* The largest launch of each kernel in one call. */
typedef struct {
    const void *kernels[MOST_KERNELS];
    uint64_t blocks[MOST_KERNELS];
    uint32_t threads[MOST_KERNELS];
    uint32_t count;
} Launches;

typedef struct {
    const Object *object;
    uint64_t step; /* every size is a multiple of it */
    Arguments arguments;
    uint64_t end_of_segment; /* the address of the second of two offsets, or 0 */
    uint32_t offset_bytes;
    uint64_t array_bytes[MOST_ARRAYS], scratch_room;
    Launches launches;
} Observation;

static void note_launch(void *context, const void *kernel, uint64_t blocks, uint32_t threads) {
    Launches *const launches = context;
    uint32_t i = 0;
    while (i < launches->count && launches->kernels[i] != kernel) {
        ++i;
    }
    if (i < MOST_KERNELS && blocks > launches->blocks[i]) {
        launches->count = MAX(launches->count, i + 1);
        launches->kernels[i] = kernel;
        launches->blocks[i] = blocks;
        launches->threads[i] = threads;
    }
}

static bool allocate_zeros(Device *device, uint64_t bytes, uint64_t *address, Error *error) {
    return device->ops->allocate(device, bytes, address, error) && device->ops->fill(device, *address, 0, bytes, error);
}

/* Kernels keep their places from call to call. A call that complains may have launched something all the same. */
static bool call_with(Observation *observation, uint64_t n, Error *error) {
    Device *const device = observation->object->device;
    Arguments *const arguments = &observation->arguments;
    Arguments asking = *arguments;
    asking.n = arguments->n = n;
    asking.scratch = asking.scratch_bytes = 0;
    if (observation->end_of_segment != 0 &&
        !device->ops->upload(device, observation->end_of_segment, &n, observation->offset_bytes, error)) {
        return false;
    }
    (void)object_call(observation->object, &asking);
    if (asking.scratch_bytes >= observation->scratch_room) {
        device->ops->release(device, arguments->scratch, observation->scratch_room);
        arguments->scratch = 0;
        observation->scratch_room = asking.scratch_bytes + 1;
        if (!allocate_zeros(device, observation->scratch_room, &arguments->scratch, error)) {
            return false;
        }
    }
    arguments->scratch_bytes = asking.scratch_bytes;
    memset(observation->launches.blocks, 0, sizeof observation->launches.blocks);
    (void)object_call(observation->object, arguments);
    return true;
}

/* The least size at which that kernel has so many blocks. It has them at `largest`. */
static bool find_first_size(Observation *observation, uint32_t kernel, uint64_t blocks, uint64_t *largest,
                            Error *error) {
    uint64_t below = 0;
    while (*largest - below > observation->step) {
        const uint64_t middle = below + (*largest - below) / observation->step / 2 * observation->step;
        if (!call_with(observation, middle, error)) {
            return false;
        }
        *(observation->launches.blocks[kernel] >= blocks ? largest : &below) = middle;
    }
    return true;
}

/* Of several kernels that work on items, the one with the largest tile is the one whose edges matter. */
static bool find_tile(Observation *observation, uint64_t n, Geometry *geometry, Error *error) {
    bool ok = call_with(observation, n, error);
    const Launches all = observation->launches;
    for (uint32_t i = 0; ok && i < all.count; ++i) {
        uint64_t last = n;
        ok = all.blocks[i] < 2 || find_first_size(observation, i, all.blocks[i], &last, error);
        uint64_t before = last;
        ok = ok && (all.blocks[i] < 2 || find_first_size(observation, i, all.blocks[i] - 1, &before, error));
        /* This tells a tile that is finer than the sizes that the file takes. */
        const uint64_t each = (n + all.blocks[i] - 1) / all.blocks[i];
        const uint64_t tile = each < observation->step ? each : last - before;
        const uint32_t threads = MIN(MAX(all.threads[i], 32), MOST_BLOCK_THREADS);
        if (tile > geometry->tile_items && tile <= (uint64_t)threads * MOST_THREAD_ITEMS) {
            *geometry = (Geometry){.warps = threads / 32, .tile_items = (uint32_t)tile, .block_threads = threads};
        }
    }
    return ok;
}

static bool observe_launches(const Object *object, const Plan *plan, Geometry *geometry, Error *error) {
    Device *const device = object->device;
    Problem problem = plan->problem;
    Observation observation = {object, MAX(plan->stated.multiple, 1), {.stream = gpu_of(device)->stream}};
    uint64_t *const arrays = observation.arguments.buffers.at;
    bool ok = true;
    problem.n = stated_size(&plan->stated, MIN(LARGEST_SIZE, device->info.memory_bytes / 256));
    problem.segments = (Segments){primitive_has_segments(problem.primitive)};
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        observation.array_bytes[id] = problem_array_bytes(&problem, id, problem.n);
        ok = !problem_has(&problem, id) || allocate_zeros(device, observation.array_bytes[id], &arrays[id], error);
    }
    if (problem.segments.count > 0) {
        arrays[SEGMENTS_PLACE] = problem.segments.count;
        observation.offset_bytes = type_info(problem.length_type)->bytes;
        observation.end_of_segment = arrays[primitive_offsets(problem.primitive)] + observation.offset_bytes;
    }
    object->divert(note_launch, &observation.launches);
    ok = ok && find_tile(&observation, problem.n, geometry, error) && device->ops->finish(device, error);
    object->divert(NULL, NULL);
    device->ops->release(device, observation.arguments.scratch, observation.scratch_room);
    for (ArrayId id = 0; id < SEGMENTS_PLACE; ++id) {
        device->ops->release(device, arrays[id], observation.array_bytes[id]);
    }
    return ok;
}

/* A stated tile holds for the knobs' defaults. With others it is used only if the launches show none. */
bool objects_observe(void *state, const Plan *plan, Observed *observed, Error *error) {
    const Geometry stated = {.warps = 8, .tile_items = plan->stated.tile_items, .block_threads = 256};
    const Object *object = NULL;
    if (!objects_get(state, plan, &object, error)) {
        return false;
    }
    observed->compiler = object->compiler;
    const bool is_settled = stated.tile_items != 0 && plan->extra.text[0] == '\0';
    const bool ok = is_settled || observe_launches(object, plan, &observed->geometry, error) ||
                    error->kind == ERROR_TOO_LARGE; /* then its cases are skipped, with that reason */
    observed->geometry = observed->geometry.tile_items == 0 && stated.tile_items != 0 ? stated : observed->geometry;
    return ok;
}

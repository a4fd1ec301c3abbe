#include "engine/verify/surroundings.h"

#include "engine/cuda/confines.h"

#include "util/clock.h"

#include <inttypes.h>
#include <math.h>

enum {
    THREADS = 256,
    VECTOR_BYTES = 16,
    INPUT_DELAY_NS = 400000,  /* far longer than a call takes to queue */
    FILE_DELAY_NS = 20000000, /* before that, for host code that may allocate first */
    LATE_BLOCKS = 8,          /* few, so that the call's blocks find room beside them */
    USED_SCRATCH_TRIES = 4,
    LEAST_CALLS = 200, /* of each thread */
    WANTED_OVERLAPS = 1000,
    RACE_LAUNCHES = 2048,
    RACE_BATCH = 64 /* launches between two waits, so that a hang is met in a wait and not in a full queue */
};

#define MOST_THREAD_SECONDS 0.25
#define QUICK_SECONDS 0.002 /* a full queue of such launches still drains in time */
#define MOST_RACE_SECONDS 5.0
#define MOST_QUEUED_SECONDS 0.5 /* of work between two waits, or a slow kernel would pass for a hung one */

static Device *device_of(const Round *round) {
    return round->fixture->device;
}

static bool finish(const Round *round, Error *error) {
    return device_of(round)->ops->finish(device_of(round), error);
}

static bool run_plainly(Round *round, Error *error) {
    return call_queue(&round->call, error) && round_check(round, error);
}

/* Launches once more, and lowers `seconds` to what that took. */
static bool launch_and_time(Round *round, double *seconds, Error *error) {
    const bool is_idle = finish(round, error);
    const double start = clock_seconds();
    const bool ok = is_idle && call_queue(&round->call, error) && finish(round, error);
    *seconds = fmin(*seconds, clock_seconds() - start);
    return ok;
}

/* How many launches that each take so long fit the time, within those bounds. */
static uint32_t launches_within(double seconds, double each, uint32_t least, uint32_t most) {
    return (uint32_t)fmax(fmin(seconds / each, most), least);
}

static bool copy_on(const Gpu *gpu, CUstream stream, uint64_t to, uint64_t from, uint64_t bytes, Error *error) {
    return cuda_ok(&gpu->api, gpu->api.cuMemcpyDtoDAsync(to, from, bytes, stream), "copy on the GPU", error);
}

/* The arrays are copied to islands for the launch, and back for the check. */
static bool run_on_islands(Round *round, bool at_end, Error *missed, Error *error) {
    Gpu *const gpu = gpu_of(device_of(round));
    const Region *const regions = round->fixture->regions;
    Buffers buffers = {{0}};
    bool ok = true;
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        if (regions[id].bytes == 0) {
            continue;
        }
        if (!(regions[id].bytes <= ISLAND_BYTES ||
              FAIL(missed, ERROR_TOO_LARGE, "its tile is too large for this case")) ||
            !gpu_island(gpu, id, &buffers.at[id], missed)) {
            return true;
        }
        const uint64_t alignment = MAX(round->plan.stated.alignment, 1);
        buffers.at[id] += at_end ? (ISLAND_BYTES - regions[id].bytes) / alignment * alignment : 0;
        ok = gpu_copy(gpu, buffers.at[id], regions[id].address, regions[id].bytes, error);
    }
    ok = ok && round_bind(round, &buffers, error) && call_queue(&round->call, error) &&
         (finish(round, error) || FAIL_IN(error, "with n = %" PRIu64 ", and no memory mapped %s the arrays",
                                          round->plan.problem.n, at_end ? "after" : "before"));
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        ok = regions[id].bytes == 0 || gpu_copy(gpu, regions[id].address, buffers.at[id], regions[id].bytes, error);
    }
    return ok && round_check(round, error);
}

/* The scratch is spoilt again after a delay, which undoes a memset on any other stream. */
static bool spoil_scratch_late(const Round *round, SupportLaunch delay, uint64_t wait_ns, Error *error) {
    Gpu *const gpu = gpu_of(device_of(round));
    const Workspace *const scratch = &round->call.scratch;
    const uint8_t poison = round_scratch_poison(round, 1);
    uint64_t nothing = 0;
    return scratch->bytes == 0 ||
           (gpu_launch_support(gpu, delay, (void *[]){&nothing, &nothing, &nothing, &wait_ns}, error) &&
            cuda_ok(&gpu->api, gpu->api.cuMemsetD8Async(scratch->address, poison, scratch->bytes, delay.stream),
                    "fill GPU memory", error));
}

/* The stream does not wait for the default one, nor that for it. So work on any other stream reads the wrong input, and
 * so does a dependent launch that does not wait. A first call loads the kernels, which could outlast the delay. */
static bool run_with_late_input(Round *round, uint64_t spare, Error *missed, Error *error) {
    (void)missed;
    Device *const device = device_of(round);
    Gpu *const gpu = gpu_of(device);
    Region input = round->fixture->input_area;
    uint64_t vectors = input.bytes / VECTOR_BYTES;
    uint64_t wait_ns = INPUT_DELAY_NS;
    const SupportLaunch copy = {SUPPORT_COPY_LATE, LATE_BLOCKS, THREADS, gpu->competing_stream};
    const bool ok = gpu_copy(gpu, spare, input.address, input.bytes, error) && call_queue(&round->call, error) &&
                    finish(round, error) && fixture_poison_outputs(round->fixture, round->fixture->poison, error) &&
                    round_poison_scratch(round, 1, error) &&
                    device->ops->fill(device, input.address, FIXTURE_INPUT_GUARD, input.bytes, error) &&
                    finish(round, error);
    round->call.launch.stream = copy.stream;
    return ok && spoil_scratch_late(round, copy, plan_is_of_file(&round->plan) ? FILE_DELAY_NS : wait_ns, error) &&
           gpu_launch_support(gpu, copy, (void *[]){&input.address, &spare, &vectors, &wait_ns}, error) &&
           run_plainly(round, error);
}

/* Rubbish passes for "not yet" with a kernel that waits for certain flags. An earlier call's flags do not. */
static bool run_on_used_scratch(Round *round, uint64_t spare, Error *missed, Error *error) {
    (void)missed;
    Device *const device = device_of(round);
    const Region input = round->fixture->input_area;
    bool ok = gpu_copy(gpu_of(device), spare, input.address, input.bytes, error);
    for (uint32_t i = 0; ok && i < USED_SCRATCH_TRIES; ++i) {
        ok = device->ops->fill(device, input.address, FIXTURE_INPUT_GUARD, input.bytes, error) &&
             call_queue(&round->call, error) && (!round->zeroes_scratch || round_poison_scratch(round, 0, error)) &&
             gpu_copy(gpu_of(device), input.address, spare, input.bytes, error) &&
             fixture_poison_outputs(round->fixture, round->fixture->poison, error) && run_plainly(round, error);
    }
    return ok;
}

static bool run_on_few_sms(Round *round, Error *missed, Error *error) {
    Gpu *const gpu = gpu_of(device_of(round));
    if (!gpu_confine(gpu, missed)) {
        return true;
    }
    round->call.launch.stream = gpu->confined_stream;
    return finish(round, error) && run_plainly(round, error);
}

/* On a busy host one thread could finish before the other starts. So they go on until enough calls have overlapped. */
typedef struct {
    _Atomic uint32_t calls[2];
    _Atomic uint32_t overlaps; /* calls during which the other thread began one */
    _Atomic bool has_failed;
    double deadline;
    uint32_t least_calls, most_calls; /* of each thread */
} Meeting;

typedef struct {
    Round *round;
    Meeting *meeting;
    uint32_t number;
    bool ok;
    Error error;
} Caller;

static bool goes_on(Meeting *meeting, uint32_t number) {
    return !meeting->has_failed && meeting->calls[number] < meeting->most_calls &&
           (MIN(meeting->calls[0], meeting->calls[1]) < meeting->least_calls ||
            (meeting->overlaps < WANTED_OVERLAPS && clock_seconds() < meeting->deadline));
}

static void *call_repeatedly(void *context) {
    Caller *const caller = context;
    Meeting *const meeting = caller->meeting;
    const Gpu *const gpu = gpu_of(device_of(caller->round));
    caller->ok = cuda_ok(&gpu->api, gpu->api.cuCtxSetCurrent(gpu->context), "use the GPU", &caller->error);
    while (caller->ok && goes_on(meeting, caller->number)) {
        const uint32_t others = meeting->calls[1 - caller->number];
        ++meeting->calls[caller->number];
        caller->ok = call_queue(&caller->round->call, &caller->error);
        meeting->overlaps += meeting->calls[1 - caller->number] != others;
    }
    meeting->has_failed |= !caller->ok;
    return NULL;
}

/* Each call has run alone before, so a refusal now is the engine's fault. */
static bool call_from_both(Round *const rounds[2], double seconds_each, Error *missed, Error *error) {
    const uint32_t most =
        seconds_each < QUICK_SECONDS ? UINT32_MAX : launches_within(MOST_QUEUED_SECONDS, seconds_each, 2, LEAST_CALLS);
    Meeting meeting = {.deadline = clock_seconds() + MOST_THREAD_SECONDS, MIN(most, LEAST_CALLS), most};
    Caller callers[2] = {{rounds[0], &meeting, 0}, {rounds[1], &meeting, 1}};
    pthread_t other;
    if (pthread_create(&other, NULL, call_repeatedly, &callers[1]) != 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot start a thread");
    }
    (void)call_repeatedly(&callers[0]);
    (void)pthread_join(other, NULL);
    if (meeting.overlaps == 0) {
        error_set(missed, ERROR_UNAVAILABLE, "the results were right, but no two calls overlapped");
    }
    const Caller *const failed = &callers[callers[0].ok];
    if (!failed->ok) {
        *error = failed->error;
        error->kind = error_spoils_device(error) ? error->kind : ERROR_WRONG;
        return FAIL_IN(error, "a call that runs alone failed while another thread made one of another size");
    }
    return true;
}

static bool run_beside_thread(Round *round, Error *missed, Error *error) {
    const Gpu *const gpu = gpu_of(device_of(round));
    Fixture fixture = {device_of(round)};
    Round small = *round;
    Round *const rounds[2] = {round, &small};
    small.call = (Call){0};
    small.fixture = &fixture;
    small.plan.problem.n = other_threads_size(&round->plan);
    double seconds = INFINITY;
    bool ok = fixture_new_workspace(&fixture, plan_workspace_bytes(&small.plan), error) && round_set_up(&small, error);
    for (uint32_t i = 0; ok && i < 2; ++i) { /* the first loads the kernels */
        ok = launch_and_time(round, &seconds, error);
    }
    for (uint32_t i = 0; ok && i < 2; ++i) {
        ok = call_queue(&rounds[i]->call, error) &&
             fixture_poison_outputs(rounds[i]->fixture, rounds[i]->fixture->poison, error) && finish(round, error);
        rounds[i]->call.launch.stream = gpu->copy_streams[i];
    }
    ok = ok && call_from_both(rounds, seconds, missed, error) && round_check(round, error) &&
         (round_check(&small, error) || FAIL_IN(error, "in the other thread"));
    call_release(&small.call);
    fixture_free(&fixture);
    return ok;
}

/* Device memory of a race: for each checked launch its input, and both of the fixture's areas after it; a count of the
 * wrong vectors of every launch, a word for ss_match's stamp, and what the neighbour copies. */
typedef struct {
    uint64_t input[2], checked[2], wrong, stamp, neighbour, end;
    uint64_t used_bytes[MOST_ARRAYS]; /* the most of each array, in either checked launch */
} RaceMemory;

static RaceMemory race_memory(const Fixture *fixture, uint64_t start) {
    const uint64_t areas = fixture_areas_bytes(fixture);
    const uint64_t each = areas + fixture->input_area.bytes;
    RaceMemory memory = {{start + areas, start + each + areas}, {start, start + each}, start + 2 * each};
    memory.stamp = memory.wrong + RACE_LAUNCHES * sizeof(uint64_t);
    memory.neighbour = memory.stamp + FIXTURE_GUARD_BYTES;
    memory.end = memory.neighbour + 2 * fixture->input_area.bytes;
    return memory;
}

static bool match_stretch(const Round *round, const RaceMemory *memory, uint32_t launch, Region stretch, Error *error) {
    const GpuMatch match = {.spent = stretch.address,
                            .kept = memory->checked[launch % 2] + stretch.address - round->fixture->input_area.address,
                            .bytes = stretch.bytes,
                            .differences = memory->wrong + launch * sizeof(uint64_t),
                            .stamp = memory->stamp,
                            .poison = round->fixture->poison};
    return gpu_match(gpu_of(device_of(round)), match, error);
}

/* It looks where the host does. The rest of a list's room is often most of the memory, and so of the time. */
static bool match_outputs(const Round *round, const RaceMemory *memory, uint32_t launch, Error *error) {
    const Fixture *const fixture = round->fixture;
    uint64_t from = round->placement.in_place ? fixture->input_area.address : fixture->output_area.address;
    bool ok = true;
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        const Region region = fixture->regions[id];
        const uint64_t wanted = memory->used_bytes[id] + UNUSED_BYTES_CHECKED;
        if (wanted < region.bytes) {
            const uint64_t to = (region.address + wanted) / FIXTURE_GUARD_BYTES * FIXTURE_GUARD_BYTES;
            ok = match_stretch(round, memory, launch, (Region){from, to - from}, error);
            from = (region.address + region.bytes) / FIXTURE_GUARD_BYTES * FIXTURE_GUARD_BYTES;
        }
    }
    const uint64_t end = fixture->output_area.address + fixture->output_area.bytes;
    return ok && match_stretch(round, memory, launch, (Region){from, end - from}, error);
}

/* The inputs take turns, so that whatever the launch before left behind is wrong for this one. */
static bool queue_race_launch(Round *round, const RaceMemory *memory, uint32_t launch, Error *error) {
    const Gpu *const gpu = gpu_of(device_of(round));
    const Fixture *const fixture = round->fixture;
    return (launch / RACE_BATCH % 2 == 0 ||
            copy_on(gpu, gpu->competing_stream, memory->neighbour + fixture->input_area.bytes, memory->neighbour,
                    fixture->input_area.bytes, error)) &&
           gpu_copy(gpu, fixture->input_area.address, memory->input[launch % 2], fixture->input_area.bytes, error) &&
           round_poison_scratch(round, launch, error) && call_queue(&round->call, error) &&
           match_outputs(round, memory, launch, error);
}

static bool judge_race(const uint64_t *wrong, uint32_t launches, Error *error) {
    uint32_t count = 0;
    uint32_t first = 0;
    for (uint32_t launch = launches; launch-- > 0;) {
        count += wrong[launch] != 0;
        first = wrong[launch] != 0 ? launch : first;
    }
    return count == 0 || FAIL(error, ERROR_WRONG,
                              "a race: %u of %u launches gave another result than a checked launch on the same input; "
                              "the first was launch %u, with %s of its output wrong",
                              count, launches, first + 1, bytes_text(wrong[first] * VECTOR_BYTES).text);
}

/* The host checks one launch on each input, and the GPU holds the others to those. */
static bool run_race(Round *round, uint64_t spare, Error *missed, Error *error) {
    Device *const device = device_of(round);
    Fixture *const fixture = round->fixture;
    RaceMemory memory = race_memory(fixture, spare);
    uint64_t wrong[RACE_LAUNCHES];
    double seconds = INFINITY;
    bool ok = true;
    for (uint32_t i = 0; ok && i < 2; ++i) {
        round->data_spec.seed += i;
        ok = (i == 0 || (round_fill(round, error) && round_poison_scratch(round, RACE_LAUNCHES, error))) &&
             gpu_copy(gpu_of(device), memory.input[i], fixture->input_area.address, fixture->input_area.bytes, error) &&
             launch_and_time(round, &seconds, error) && round_check(round, error) &&
             gpu_copy(gpu_of(device), memory.checked[i], fixture->input_area.address, fixture_areas_bytes(fixture),
                      error);
        for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
            memory.used_bytes[id] = MAX(memory.used_bytes[id], round->summary.used_bytes[id]);
        }
    }
    ok = ok && fixture_poison_outputs(fixture, fixture->poison, error) &&
         device->ops->fill(device, memory.wrong, 0, sizeof wrong, error);
    const uint32_t batch = launches_within(MOST_QUEUED_SECONDS, seconds, 1, RACE_BATCH);
    const uint32_t least = plan_is_of_file(&round->plan) ? 2 : RACE_LAUNCHES; /* only a file may be very slow */
    const uint32_t launches = launches_within(MOST_RACE_SECONDS, seconds, least, RACE_LAUNCHES);
    for (uint32_t launch = 0; ok && launch < launches; ++launch) {
        ok = queue_race_launch(round, &memory, launch, error) && ((launch + 1) % batch != 0 || finish(round, error));
    }
    if (launches < RACE_LAUNCHES) {
        error_set(missed, ERROR_NONE, "it is slow, so it had only %u of the %d launches", launches, RACE_LAUNCHES);
    }
    return ok && finish(round, error) && device->ops->download(device, wrong, memory.wrong, sizeof wrong, error) &&
           judge_race(wrong, launches, error) && check_workspace(fixture, error);
}

static bool run_with_spare(Round *round, uint64_t bytes, bool (*run)(Round *, uint64_t, Error *, Error *),
                           Error *missed, Error *error) {
    Device *const device = device_of(round);
    uint64_t spare = 0;
    if (!device->ops->allocate(device, bytes, &spare, error)) {
        return false;
    }
    const bool ok = run(round, spare, missed, error);
    device->ops->release(device, spare, bytes);
    return ok;
}

bool surroundings_run(Surroundings surroundings, Round *round, Error *missed, Error *error) {
    switch (surroundings) {
    case AMID_UNMAPPED_AFTER:
    case AMID_UNMAPPED_BEFORE:
        return run_on_islands(round, surroundings == AMID_UNMAPPED_AFTER, missed, error);
    case AMID_LATE_INPUT:
        return run_with_spare(round, round->fixture->input_area.bytes, run_with_late_input, missed, error);
    case AMID_USED_SCRATCH:
        return run_with_spare(round, round->fixture->input_area.bytes, run_on_used_scratch, missed, error);
    case AMID_FEW_SMS:
        return run_on_few_sms(round, missed, error);
    case AMID_OTHER_THREAD:
        return run_beside_thread(round, missed, error);
    case AMID_RACE:
        return run_with_spare(round, race_memory(round->fixture, 0).end, run_race, missed, error);
    case AMID_NOTHING:
        break;
    }
    return run_plainly(round, error);
}

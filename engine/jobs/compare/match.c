#include "engine/jobs/compare/match.h"

#include "engine/verify/check.h"

/* A contestant made ready to queue. */
typedef struct {
    Device *device;
    void *kernel;
    Launch launch;
    SsCubFunction *cub;
    SsCubCall call;
} Entrant;

typedef struct {
    const Rig *rig;
    uint64_t bytes;
} DeviceCopy;

Placement match_placement(const Match *match) {
    return (Placement){.offsets = {match->offset, match->offset, match->offset, match->offset}, .copy_room = true};
}

bool match_expect(const Match *match, Store *store, Rivals *rivals, size_t task, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < match->count; ++i) {
        const Contestant *const contestant = &match->contestants[i];
        if (contestant->ruled_out.status == STATUS_PASS) {
            ok = contestant->is_cub ? rivals_expect(rivals, &contestant->rival, error)
                                    : store_expect(store, &contestant->plan, task, error);
        }
    }
    return ok;
}

static bool queue_entrant(void *context, Error *error) {
    Entrant *const entrant = context;
    if (entrant->cub == NULL) {
        return launch_start(entrant->device, entrant->kernel, &entrant->launch, error);
    }
    const char *const complaint = entrant->cub(&entrant->call);
    return complaint == NULL || FAIL(error, ERROR_UNAVAILABLE, "CUB refused: %s", complaint);
}

static bool queue_copy(void *context, Error *error) {
    const DeviceCopy *const copy = context;
    const Gpu *const gpu = gpu_of(copy->rig->device);
    return cuda_ok(&gpu->api,
                   gpu->api.cuMemcpyDtoDAsync(copy->rig->output_area.address, copy->rig->input_area.address,
                                              copy->bytes, gpu->stream),
                   "copy on the GPU", error);
}

static bool queue_copy_kernel(void *context, Error *error) {
    enum { THREADS = 256, VECTOR_BYTES = 16 };
    const DeviceCopy *const copy = context;
    Gpu *const gpu = gpu_of(copy->rig->device);
    uint64_t to = copy->rig->output_area.address;
    uint64_t from = copy->rig->input_area.address;
    uint64_t vectors = copy->bytes / VECTOR_BYTES;
    void *arguments[] = {&to, &from, &vectors};
    return gpu_launch_support(
        gpu, (SupportLaunch){SUPPORT_COPY, (uint32_t)(vectors / THREADS + 1), THREADS, gpu->stream}, arguments, error);
}

static bool prepare(const Contestant *contestant, const Arena *arena, Entrant *entrant, Error *error) {
    Device *const device = arena->rig->device;
    const Buffers buffers = rig_buffers(arena->rig);
    entrant->device = device;
    if (!contestant->is_cub) {
        return store_get(arena->store, &contestant->plan, &entrant->kernel, error) &&
               launch_prepare(&entrant->launch, &contestant->plan, &buffers, &arena->rig->workspace,
                              device->info.sm_count, error);
    }
    const Problem *const problem = &contestant->rival.problem;
    entrant->call = (SsCubCall){buffers.keys_in,
                                buffers.values_in,
                                buffers.items_out,
                                buffers.lengths_out,
                                buffers.run_count,
                                problem->n,
                                {0},
                                gpu_of(device)->stream,
                                0,
                                0};
    scalar_store(entrant->call.init, 0, sizeof entrant->call.init, problem_init(problem));
    return rivals_get(arena->rivals, &contestant->rival, &entrant->cub, error) && queue_entrant(entrant, error) &&
           device->ops->allocate(device, MAX(entrant->call.scratch_bytes, 1), &entrant->call.scratch, error);
}

static bool check(const Match *match, uint32_t index, const Arena *arena, Entrant *entrant, MatchResult *result,
                  Error *error) {
    const Contestant *const contestant = &match->contestants[index];
    const CheckRequest request = {&match->problem, &match->recipe,
                                  contestant->is_cub ? NULL : &contestant->plan.geometry,
                                  (uint64_t)scalar_highest(match->problem.length_type)};
    CheckSummary summary;
    if (!prepare(contestant, arena, entrant, error)) {
        return false;
    }
    arena->running(arena->context, index);
    /* The second launch is the one checked: like every timed one, it finds the workspace used. */
    if (!queue_entrant(entrant, error) || !rig_poison_outputs(arena->rig, (uint8_t)(0x91 + index), error) ||
        !queue_entrant(entrant, error) || !entrant->device->ops->finish(entrant->device, error) ||
        !check_rig(arena->rig, &request, &summary, error)) {
        return false;
    }
    result->traffic_bytes = problem_traffic(&match->problem, problem_has_values(&match->problem) ? 0 : summary.runs);
    return true;
}

/* A wrong kernel may have spoiled the inputs or the workspace, so this is also done after one. */
static bool set_up(const Match *match, Rig *rig, Error *error) {
    uint64_t workspace = SS_WORKSPACE_STATES;
    for (uint32_t i = 0; i < match->count; ++i) {
        const Contestant *const contestant = &match->contestants[i];
        if (!contestant->is_cub && contestant->ruled_out.status == STATUS_PASS) {
            workspace = MAX(workspace, geometry_workspace_bytes(&contestant->plan.geometry, match->problem.n));
        }
    }
    const Placement placement = match_placement(match);
    return rig_place(rig, &match->problem, &placement, error) && rig_new_workspace(rig, workspace, error) &&
           rig_fill_inputs(rig, &match->problem, &match->recipe, error);
}

static bool check_all(const Match *match, const Arena *arena, Entrant *entrants, MatchResult *result, Error *error) {
    for (uint32_t i = 0; i < match->count; ++i) {
        result->checks[i] = match->contestants[i].ruled_out;
        if (result->checks[i].status != STATUS_PASS || check(match, i, arena, &entrants[i], result, error)) {
            continue;
        }
        result->checks[i] = outcome_of(error);
        if (error->kind == ERROR_FAULT || error->kind == ERROR_HANG || error->kind == ERROR_SOURCE ||
            (error->kind == ERROR_UNAVAILABLE && !match->contestants[i].is_cub) ||
            (error->kind == ERROR_WRONG && !set_up(match, arena->rig, error))) {
            return false;
        }
    }
    return true;
}

static bool time_all(const Match *match, const Arena *arena, Entrant *entrants, MatchResult *result, Error *error) {
    DeviceCopy copy = {arena->rig, (result->traffic_bytes + 1) / 2};
    TimedCall calls[SAMPLER_MOST_CALLS] = {{queue_copy, &copy}, {queue_copy_kernel, &copy}};
    uint32_t count = MATCH_COPIES;
    for (uint32_t i = 0; i < match->count; ++i) {
        if (result->checks[i].status == STATUS_PASS) {
            calls[count++] = (TimedCall){queue_entrant, &entrants[i]};
        }
    }
    if (count == MATCH_COPIES) {
        return true;
    }
    Sampling sampling;
    arena->running(arena->context, match->count);
    if (!sampler_run(arena->sampler, calls, count, &arena->goal, &sampling, error)) {
        return false;
    }
    const bool kernel_wins = sampling.calls[1].count > 0 &&
                             (sampling.calls[0].count == 0 || sampling.calls[1].median < sampling.calls[0].median);
    result->copy = sampling.calls[kernel_wins];
    result->late = sampling.late;
    result->clock_mhz = sampling.clock_mhz;
    result->throttled = sampling.throttled;
    for (uint32_t i = 0, call = MATCH_COPIES; i < match->count; ++i) {
        if (result->checks[i].status == STATUS_PASS) {
            result->times[i] = sampling.calls[call++];
        }
    }
    return true;
}

bool match_run(const Match *match, const Arena *arena, MatchResult *result, Error *error) {
    Entrant entrants[MATCH_MOST_CONTESTANTS] = {{0}};
    *result = (MatchResult){.cccl_version = arena->rivals->found ? arena->rivals->cccl.version : 0};
    bool anyone = false;
    for (uint32_t i = 0; i < match->count; ++i) {
        anyone |= match->contestants[i].ruled_out.status == STATUS_PASS;
    }
    const bool ok = (!anyone || set_up(match, arena->rig, error)) && check_all(match, arena, entrants, result, error) &&
                    time_all(match, arena, entrants, result, error);
    for (uint32_t i = 0; i < match->count; ++i) {
        if (entrants[i].call.scratch != 0) {
            arena->rig->device->ops->release(arena->rig->device, entrants[i].call.scratch,
                                             entrants[i].call.scratch_bytes);
        }
    }
    return ok;
}

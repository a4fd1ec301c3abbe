/* A comparison's side in the worker. */
#include "engine/jobs/compare/audit.h"
#include "engine/jobs/compare/compare.h"
#include "util/memory.h"

enum { POISON = 0x91, THREADS = 256, VECTOR_BYTES = 16, TALLY_BYTES = 2 * sizeof(uint64_t) };

/* A copy on the GPU of a fixture's arrays after a launch that passed its check. A later launch that leaves the same
 * bytes is right too, and the GPU tells that far sooner than the host's reference does. It starts as zeros, and serves
 * one placement of the fixture. */
typedef struct {
    Region memory;
    bool is_held;
} VerifiedCopy;

/* Where the GPU has no room for the copy, nothing is held, and that is no failure. */
static bool verified_copy_take(VerifiedCopy *verified, const Fixture *fixture, Error *error) {
    Device *const device = fixture->device;
    const Gpu *const gpu = gpu_of(device);
    const uint64_t bytes = fixture_areas_bytes(fixture);
    if (verified->memory.bytes == 0) {
        if (!device->ops->allocate(device, bytes + TALLY_BYTES, &verified->memory.address, error)) {
            return error->kind == ERROR_TOO_LARGE;
        }
        verified->memory.bytes = bytes + TALLY_BYTES;
    }
    verified->is_held = gpu_copy(gpu, verified->memory.address, fixture->input_area.address, bytes, error);
    return verified->is_held;
}

/* Tells whether the fixture's inputs, outputs and their guards are those that are held. It uses the copy up. */
static bool verified_copy_compare(VerifiedCopy *verified, const Fixture *fixture, bool *same, Error *error) {
    Device *const device = fixture->device;
    const uint64_t bytes = fixture_areas_bytes(fixture);
    const uint64_t tally = verified->memory.address + bytes;
    const GpuMatch match = {.spent = verified->memory.address,
                            .kept = fixture->input_area.address,
                            .bytes = bytes,
                            .differences = tally,
                            .stamp = tally + sizeof tally};
    uint64_t differences = 1;
    const bool ok =
        !verified->is_held ||
        (device->ops->fill(device, tally, 0, TALLY_BYTES, error) && gpu_match(gpu_of(device), match, error) &&
         device->ops->download(device, &differences, tally, sizeof differences, error));
    verified->is_held = false;
    *same = ok && differences == 0;
    return ok;
}

bool match_expect(Worker *worker, const void *task, size_t number, Error *error) {
    const Match *const match = task;
    bool ok = true;
    for (uint32_t i = 0; ok && i < match->count; ++i) {
        const Contestant *const contestant = &match->contestants[i];
        /* One that is ruled out is still described, so its engine must be among those that start. */
        (void)engines_state(&worker->engines, &contestant->plan);
        ok = contestant->ruled_out.status != STATUS_PASS ||
             engines_expect(&worker->engines, &contestant->plan, number, error);
    }
    return ok;
}

static bool queue_copy(void *context, Error *error) {
    const DeviceCopy *const copy = context;
    const Gpu *const gpu = gpu_of(copy->fixture->device);
    return gpu_copy(gpu, copy->fixture->output_area.address, copy->fixture->input_area.address, copy->bytes, error);
}

static bool launch_copy(const DeviceCopy *copy, SupportKernel kernel, uint64_t thread_vectors, Error *error) {
    Gpu *const gpu = gpu_of(copy->fixture->device);
    uint64_t to = copy->fixture->output_area.address;
    uint64_t from = copy->fixture->input_area.address;
    uint64_t vectors = copy->bytes / VECTOR_BYTES;
    void *arguments[] = {&to, &from, &vectors};
    const uint32_t blocks = (uint32_t)(vectors / (THREADS * thread_vectors) + 1);
    return gpu_launch_support(gpu, (SupportLaunch){kernel, blocks, THREADS, gpu->stream}, arguments, error);
}

bool device_copy_queue(void *context, Error *error) {
    return launch_copy(context, SUPPORT_COPY, 1, error);
}

static bool queue_deep_copy(void *context, Error *error) {
    return launch_copy(context, SUPPORT_COPY_DEEP, SS_DEEP_COPY_VECTORS, error);
}

static bool poison_scratch(const Plan *plan, const Call *call, Error *error) {
    return !plan_is_of_file(plan) ||
           call->device->ops->fill(call->device, call->scratch.address, scratch_poison(0), call->scratch.bytes, error);
}

/* The second launch is the one checked: like every timed one, it finds the workspace used. */
static bool launch_twice(Worker *worker, uint32_t index, const Plan *plan, Call *call, Error *error) {
    Fixture *const fixture = &worker->fixture;
    const Buffers buffers = fixture_buffers(fixture);
    worker_blame(index);
    return call_prepare(&worker->engines, plan, &buffers, &fixture->workspace, call, error) &&
           poison_scratch(plan, call, error) && call_queue(call, error) &&
           fixture_poison_outputs(fixture, POISON, error) && poison_scratch(plan, call, error) &&
           call_queue(call, error) && fixture->device->ops->finish(fixture->device, error);
}

static bool check_on_host(Fixture *fixture, const Match *match, const Plan *plan, uint64_t *selected, Error *error) {
    const CheckRequest request = check_request_for(plan, &match->data_spec);
    CheckSummary summary;
    const bool ok = check_fixture(fixture, &request, &summary, error);
    *selected = ok ? summary.selected : *selected;
    return ok;
}

bool match_check(Worker *worker, const Match *match, uint32_t index, const Plan *plan, Call *call, uint64_t *selected,
                 Error *error) {
    return launch_twice(worker, index, plan, call, error) &&
           check_on_host(&worker->fixture, match, plan, selected, error);
}

/* A contestant whose bytes differ from the last right one's may only round differently, so the host decides. */
static bool check_beside_copy(Worker *worker, const Match *match, uint32_t index, VerifiedCopy *verified, Call *call,
                              uint64_t *selected, Error *error) {
    const Plan *const plan = &match->contestants[index].plan;
    Fixture *const fixture = &worker->fixture;
    bool same = false;
    return launch_twice(worker, index, plan, call, error) && verified_copy_compare(verified, fixture, &same, error) &&
           (same ? check_workspace(fixture, error) : check_on_host(fixture, match, plan, selected, error)) &&
           (index + 1 == match->count || verified_copy_take(verified, fixture, error));
}

bool match_set_up(const Match *match, Fixture *fixture, Error *error) {
    uint64_t workspace = SS_WORKSPACE_STATES;
    for (uint32_t i = 0; i < match->count; ++i) {
        const Contestant *const contestant = &match->contestants[i];
        if (contestant->ruled_out.status == STATUS_PASS) {
            workspace = MAX(workspace, plan_workspace_bytes(&contestant->plan));
        }
    }
    const Placement placement = match_placement(match);
    return fixture_place(fixture, &match->problem, &placement, error) &&
           fixture_new_workspace(fixture, workspace, error) &&
           fixture_fill_inputs(fixture, &match->problem, &match->data_spec, error) &&
           check_rehearse(fixture, &match->problem, &match->data_spec, error);
}

static bool check_all(Worker *worker, const Match *match, VerifiedCopy *verified, Call *calls, MatchResult *result,
                      Error *error) {
    for (uint32_t i = 0; i < match->count; ++i) {
        result->checks[i] = match->contestants[i].ruled_out;
        if (result->checks[i].status != STATUS_PASS ||
            check_beside_copy(worker, match, i, verified, &calls[i], &result->selected, error)) {
            continue;
        }
        result->checks[i] = outcome_of(error);
        const Plan *const plan = &match->contestants[i].plan;
        if (error_spoils_device(error) ||
            (plan_is_of_file(plan) && (error->kind == ERROR_SOURCE || error->kind == ERROR_INPUT)) ||
            ((error->kind == ERROR_SOURCE || error->kind == ERROR_UNAVAILABLE) &&
             !ENGINES[plan->engine]->launches_itself) ||
            (error->kind == ERROR_WRONG && !match_set_up(match, &worker->fixture, error))) {
            return false;
        }
    }
    result->traffic_bytes = problem_traffic(&match->problem, result->selected);
    return true;
}

/* The bytes count from the start of the inputs' area to the end of the last. */
static uint64_t input_bytes(const Fixture *fixture, const Problem *problem) {
    uint64_t end = fixture->input_area.address;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        end = problem_reads(problem, id) ? MAX(end, fixture->regions[id].address + fixture->regions[id].bytes) : end;
    }
    return end - fixture->input_area.address;
}

/* Lists the contestants that are right after the copies. One that cannot be audited is not timed. */
static bool list_timed(Worker *worker, const Match *match, Call *calls, Audit *audits, MatchResult *result,
                       TimedCall *timed, uint32_t *count, Error *error) {
    const uint64_t fresh = timed[0].fresh;
    uint32_t suspect = match->count;
    uint32_t suspects = 0;
    for (uint32_t i = 0; i < match->count; ++i) {
        const Plan *const plan = &match->contestants[i].plan;
        if (result->checks[i].status != STATUS_PASS) {
            continue;
        }
        timed[*count] = (TimedCall){call_queue, &calls[i], fresh, input_bytes(&worker->fixture, &match->problem)};
        if (plan_is_of_file(plan)) {
            audits[i] = (Audit){&worker->fixture, plan, &calls[i], match->data_spec};
            if (!audit_begin(&audits[i], &timed[*count], error)) {
                result->checks[i] = outcome_of(error);
                if (error->kind != ERROR_TOO_LARGE) {
                    return false;
                }
                continue;
            }
            suspect = i;
            ++suspects;
        }
        ++*count;
    }
    worker_blame(suspects == 1 ? suspect : match->count);
    return true;
}

/* A wrong kernel may have spoiled the inputs. */
static bool judge_audits(Worker *worker, const Match *match, Audit *audits, MatchResult *result, Error *error) {
    for (uint32_t i = 0; i < match->count; ++i) {
        if (result->checks[i].status == STATUS_PASS && audits[i].fixture != NULL && !audit_judge(&audits[i], error)) {
            result->checks[i] = outcome_of(error);
            result->times[i] = (Statistics){0};
            if (error->kind != ERROR_WRONG || !match_set_up(match, &worker->fixture, error)) {
                return false;
            }
        }
        result->is_blind[i] = audits[i].is_blind;
    }
    return true;
}

static bool time_all(Worker *worker, const Match *match, SamplingGoal goal, Call *calls, Audit *audits,
                     MatchResult *result, Error *error) {
    DeviceCopy copy = {&worker->fixture, (result->traffic_bytes + 1) / 2};
    const uint64_t fresh = match->cache == CACHE_WARM ? worker->fixture.input_area.address : 0;
    TimedCall timed[SAMPLER_MOST_CALLS] = {{queue_copy, &copy, fresh, copy.bytes},
                                           {device_copy_queue, &copy, fresh, copy.bytes},
                                           {queue_deep_copy, &copy, fresh, copy.bytes}};
    uint32_t count = MATCH_COPIES;
    Sampling sampling;
    if (!list_timed(worker, match, calls, audits, result, timed, &count, error) ||
        (count > MATCH_COPIES && !sampler_run(&worker->sampler, timed, count, &goal, &sampling, error))) {
        return false;
    }
    if (count <= MATCH_COPIES) {
        return true;
    }
    result->copy = sampling.calls[0];
    for (uint32_t i = 1; i < MATCH_COPIES; ++i) {
        const Statistics *const other = &sampling.calls[i];
        if (other->count > 0 && (result->copy.count == 0 || other->median < result->copy.median)) {
            result->copy = *other;
        }
    }
    result->late = sampling.late;
    result->disturbance = sampling.disturbance;
    result->clock_mhz = sampling.clock_mhz;
    result->throttled = sampling.throttled;
    for (uint32_t i = 0, call = MATCH_COPIES; i < match->count; ++i) {
        if (result->checks[i].status == STATUS_PASS) {
            result->by_host[i] = sampling.by_host[call];
            result->times[i] = sampling.calls[call++];
        }
    }
    return judge_audits(worker, match, audits, result, error);
}

bool match_run(Worker *worker, const Match *match, size_t number, MatchResult *result, Error *error) {
    SamplingGoal goal = worker->job->goal;
    Call calls[MATCH_MOST_CONTESTANTS] = {{0}};
    Audit *const audits = NEW_ARRAY(Audit, match->count);
    VerifiedCopy verified = {{0}};
    bool anyone = false;
    goal.seed += number;
    *result = (MatchResult){0};
    for (uint32_t i = 0; i < match->count; ++i) {
        result->descriptions[i] = engines_describe(&worker->engines, &match->contestants[i].plan);
        anyone |= match->contestants[i].ruled_out.status == STATUS_PASS;
    }
    const bool ok = (!anyone || match_set_up(match, &worker->fixture, error)) &&
                    check_all(worker, match, &verified, calls, result, error) &&
                    time_all(worker, match, goal, calls, audits, result, error);
    if (verified.memory.bytes != 0) {
        worker->device->ops->release(worker->device, verified.memory.address, verified.memory.bytes);
    }
    for (uint32_t i = 0; i < match->count; ++i) {
        call_release(&calls[i]);
        audit_free(&audits[i]);
        if (!ok) {
            result->checks[i] = match->contestants[i].ruled_out.status == STATUS_PASS ? outcome_of(error)
                                                                                      : match->contestants[i].ruled_out;
        }
    }
    free(audits);
    return ok || error->kind == ERROR_TOO_LARGE;
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    Match match = *(const Match *)task;
    match.data_spec = worker_data_spec(worker, match.data_spec);
    return match_run(worker, &match, number, result, error);
}

const JobType COMPARE_JOB = {"compare",     sizeof(Match),          sizeof(MatchResult),
                             .times = true, .expect = match_expect, .run = run};

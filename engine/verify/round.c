#include "engine/verify/round.h"

#include "engine/verify/segments.h"

bool round_bind(Round *round, const Buffers *buffers, Error *error) {
    Fixture *const fixture = round->fixture;
    Call *const call = &round->call;
    call_release(call);
    if (!call_bind(round->engines, &round->plan, buffers, &fixture->workspace, call, error) ||
        (call->scratch.bytes != 0 &&
         !fixture_new_scratch(fixture, call->scratch.bytes, scratch_offset(&round->plan), error))) {
        return false;
    }
    call->scratch.address = call->scratch.bytes != 0 ? fixture->workspace.address : 0;
    call->launch.mode = round->mode;
    call->launch.seed = round->seed;
    call->launch.params.longest_run = round->longest_run != 0 ? round->longest_run : call->launch.params.longest_run;
    rare_path_force(round->rare_path, &call->launch);
    return round_poison_scratch(round, 0, error);
}

uint8_t round_scratch_poison(const Round *round, uint64_t launch) {
    return round->zeroes_scratch ? 0 : scratch_poison(hash_at(round->seed, launch));
}

bool round_poison_scratch(const Round *round, uint64_t launch, Error *error) {
    Device *const device = round->fixture->device;
    const Workspace *const scratch = &round->call.scratch;
    return scratch->bytes == 0 ||
           device->ops->fill(device, scratch->address, round_scratch_poison(round, launch), scratch->bytes, error);
}

bool round_fill(Round *round, Error *error) {
    const Problem *const problem = &round->plan.problem;
    return fixture_fill_inputs(round->fixture, problem, &round->data_spec, error) &&
           check_rehearse(round->fixture, problem, &round->data_spec, error) &&
           fixture_poison_outputs(round->fixture, (uint8_t)(0x81 + round->seed % 0x7e), error);
}

bool round_set_up(Round *round, Error *error) {
    if (!segments_lay(&round->plan.problem, &round->data_spec, plan_is_of_file(&round->plan), error) ||
        !fixture_place(round->fixture, &round->plan.problem, &round->placement, error)) {
        return false;
    }
    const Buffers buffers = fixture_buffers(round->fixture);
    return round_bind(round, &buffers, error) && round_fill(round, error);
}

bool round_check(Round *round, Error *error) {
    Device *const device = round->fixture->device;
    CheckRequest request = check_request_for(&round->plan, &round->data_spec);
    request.longest_run = round_longest_run(round);
    return device->ops->finish(device, error) && check_fixture(round->fixture, &request, &round->summary, error);
}

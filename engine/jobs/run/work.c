/* A run's side in the worker. */
#include "engine/jobs/run/run.h"
#include "engine/verify/round.h"
#include "engine/verify/segments.h"
#include "engine/worker/worker.h"

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    return engines_expect(&worker->engines, task, number, error);
}

static bool fetch(const Worker *worker, void *to, ArrayId id, uint64_t bytes, Error *error) {
    return bytes == 0 ||
           worker->device->ops->download(worker->device, to, worker->fixture.regions[id].address, bytes, error);
}

/* Only a fold of all the data shows that the user's operator can be regrouped on it. Nothing vouches for a file's
 * kernels, so their results are checked too. */
static bool launch(Worker *worker, Plan *plan, Error *error) {
    const DataSpec data_spec = worker_data_spec(worker, (DataSpec){.values = VALUES_GIVEN, .keys = KEYS_GIVEN});
    Fixture *const fixture = &worker->fixture;
    const CheckRequest request = check_request_for(plan, &data_spec);
    const bool checks = plan->problem.has_op_file || plan_is_of_file(plan);
    Call call = {0};
    if (!segments_lay(&plan->problem, &data_spec, plan_is_of_file(plan), error) ||
        !fixture_place(fixture, &plan->problem, &(Placement){0}, error) ||
        !fixture_new_workspace(fixture, plan_workspace_bytes(plan), error)) {
        return false;
    }
    const Buffers buffers = fixture_buffers(fixture);
    const bool ok = call_prepare(&worker->engines, plan, &buffers, &fixture->workspace, &call, error) &&
                    fixture_fill_inputs(fixture, &plan->problem, &data_spec, error) &&
                    check_rehearse(fixture, &plan->problem, &data_spec, error) &&
                    (!checks || fixture_poison_outputs(fixture, 0x91, error)) && call_queue(&call, error) &&
                    worker->device->ops->finish(worker->device, error) &&
                    (!checks || check_fixture(fixture, &request, &(CheckSummary){0}, error));
    call_release(&call);
    return ok;
}

/* The three parts go one after another, in the first one's place. */
static bool fetch_parts(const Worker *worker, const Problem *problem, Error *error) {
    const ArrayId counter = primitive_counter(problem->primitive);
    uint8_t *next = job_part(worker->job, primitive_output(problem->primitive, 0));
    uint64_t counts[3];
    bool ok = fetch(worker, counts, counter, 2 * sizeof *counts, error) &&
              ((counts[0] <= problem->n && counts[1] <= problem->n - counts[0]) ||
               FAIL(error, ERROR_WRONG, "the kernel gave an impossible count"));
    counts[2] = ok ? problem->n - counts[0] - counts[1] : 0;
    for (uint32_t part = 0; ok && part < COUNT_OF(counts); ++part) {
        const uint64_t bytes = counts[part] * problem_value_bytes(problem);
        ok = fetch(worker, next, primitive_output(problem->primitive, part), bytes, error);
        next += bytes;
    }
    return ok && fetch(worker, job_part(worker->job, counter), counter, 2 * sizeof *counts, error);
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    const Problem *const problem = &((const Plan *)task)->problem;
    const ArrayId counter = primitive_counter(problem->primitive);
    int64_t *const count = result;
    *count = (int64_t)problem->n;
    if (primitive_deals(problem->primitive)) {
        return launch(worker, task, error) && fetch_parts(worker, problem, error);
    }
    if (!launch(worker, task, error) || !fetch(worker, count, counter, worker->fixture.regions[counter].bytes, error)) {
        return false;
    }
    bool ok = (*count >= -1 && *count <= (int64_t)problem->n) ||
              FAIL(error, ERROR_WRONG, "the kernel gave an impossible count");
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        ok = !problem_writes(problem, id) || fetch(worker, job_part(worker->job, id), id,
                                                   problem_array_bytes(problem, id, (uint64_t)MAX(*count, 0)), error);
    }
    return ok;
}

const JobType RUN_JOB = {"run", sizeof(Plan), sizeof(int64_t), .expect = expect, .run = run};

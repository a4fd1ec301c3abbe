#include "engine/jobs/run/run.h"

#include "engine/sweep/sweep.h"

static bool make_plan(const Request *request, const Problem *problem, const DeviceInfo *host, Plan *plan,
                      Error *error) {
    const Axis sms = request_sms(request, host->limits.sm);
    const DeviceInfo device = request_device_for(host, (uint32_t)sms.values[0]);
    const Axis unforced = {1, {FORCE_NOTHING}};
    Axis forces;
    Layers layers = {0};
    Choice choice = {0};
    const bool ok = request_check_engine(request, &device, error) &&
                    request_forces(request, &unforced, &forces, error) &&
                    (sms.count * forces.count == 1 || FAIL(error, ERROR_INPUT, "run takes one SM and one algorithm")) &&
                    engine_load_layers(request->engine, &request->profiles, &layers, error) &&
                    engine_select(request->engine,
                                  &(Question){problem, &layers, request->policy, (Force)forces.values[0],
                                              (uint32_t)sms.values[0], &device, request_is_by_rule(request)},
                                  &choice, error) &&
                    (choice.runnable || FAIL(error, choice.reason.kind, "%s", choice.reason.message)) &&
                    request_fits(problem, &(Placement){0}, &device, error);
    *plan = choice.plan;
    layers_free(&layers);
    return ok;
}

static bool take_results(Job *job, const Problem *problem, int64_t count, RunOutput *output, Error *error) {
    if (count < 0) {
        return FAIL(error, ERROR_INPUT, "a run is too long%s for %s lengths; use --length-type i64",
                    primitive_lists_offsets(problem->primitive) ? ", or starts too late," : "",
                    type_info(problem->length_type)->name);
    }
    RunResults results = {problem, .count = (uint64_t)count};
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        results.arrays[id] = job_part(job, id);
    }
    return output->form == RUN_AS_TABLE ? results_fill_table(&results, &output->table, error)
                                        : results_write_array(&results, output->form, &output->array, error);
}

bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, RunOutput *output, Error *error) {
    const Problem *const problem = &input->problem;
    const Job settings = job_settings(request);
    Plan plan;
    Blob parts[JOB_PARTS];
    Runner runner;
    job_parts(input, (Blob){&plan, sizeof plan}, parts);
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        parts[id].length = problem_array_bytes(problem, id, problem->n);
    }
    if (!results_check_form(problem, output->form, error) || !make_plan(request, problem, device, &plan, error) ||
        !runner_open(&runner, &RUN_JOB, &settings, parts, request->quiet, error)) {
        return false;
    }
    RunnerEvent event = EVENT_NOTHING;
    while (event == EVENT_NOTHING && !*interrupted) {
        event = runner_next(&runner, 100);
    }
    bool ok = event == EVENT_NOTHING;
    if (event == EVENT_RESULT) {
        ok = take_results(runner.job, problem, *(const int64_t *)runner.result, output, error);
    } else if (!ok) {
        *error = runner.error;
    }
    runner_close(&runner);
    return ok;
}

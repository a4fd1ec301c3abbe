#include "engine/jobs/run/run.h"

#include "engine/jobs/sweep.h"

static bool make_plan(const Request *request, const Problem *problem, const DeviceInfo *host, Plan *plan,
                      Error *error) {
    const Axis sms = request_sms(request, host->limits.sm);
    const DeviceInfo device = request_device_for(host, (uint32_t)sms.values[0]);
    const SmLimits target = request_limits((uint32_t)sms.values[0], &device);
    const Axis unforced = {1, {FORCE_NOTHING}};
    Axis forces;
    Layers layers = {0};
    Selection selection;
    const bool ok =
        request_forces(request, &unforced, &forces, error) &&
        (sms.count * forces.count == 1 || FAIL(error, ERROR_INPUT, "run takes one SM and one algorithm")) &&
        layers_load(&layers, &request->profiles, error) &&
        request_select(request->policy, &layers, problem, &target, (Force)forces.values[0], &selection, error) &&
        request_plan(plan, problem, &selection, &target, &device, error) &&
        request_fits(problem, &(Placement){0}, &device, error);
    layers_free(&layers);
    return ok;
}

static bool fill_table(Job *job, const Problem *problem, int64_t count, Table *table, Error *error) {
    const bool rle = !problem_has_values(problem);
    if (count < 0) {
        return FAIL(error, ERROR_INPUT, "a run is too long for %s lengths; use --length-type i64",
                    TYPES[problem->length_type].name);
    }
    table_add_columns(table, rle ? COLUMN_KEY : COLUMN_VALUE, rle ? COLUMN_LENGTH : COLUMN_VALUE);
    for (uint64_t i = 0; i < (uint64_t)count; ++i) {
        table_add_row(table);
        table_put(
            table, table->columns[0],
            scalar_text(problem->type, scalar_load(job_array(job, ARRAY_OUTPUT), i, TYPES[problem->type].bytes)).text);
        if (rle) {
            table_put_count(table, COLUMN_LENGTH,
                            (uint64_t)scalar_load(job_array(job, ARRAY_LENGTHS), i, problem_length_bytes(problem)));
        }
    }
    return table_ok(table, error);
}

bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, Table *table, Error *error) {
    const Problem *const problem = &input->problem;
    const Job settings = job_settings(JOB_RUN, request, 1);
    Plan plan;
    const Blob arrays[ARRAY_COUNT] = {{&plan, sizeof plan},
                                      {input->keys.bytes, input->keys.length},
                                      {input->values.bytes, input->values.length},
                                      {NULL, problem->n * TYPES[problem->type].bytes},
                                      {NULL, problem->n * problem_length_bytes(problem)}};
    Runner runner;
    *table = table_new(TABLE_RUN);
    if (!make_plan(request, problem, device, &plan, error) ||
        !runner_open(&runner, &settings, arrays, request->quiet, error)) {
        return false;
    }
    RunnerEvent event = EVENT_NOTHING;
    while (event == EVENT_NOTHING && !*interrupted) {
        event = runner_next(&runner, 100);
    }
    bool ok = event == EVENT_NOTHING;
    if (event == EVENT_RESULT) {
        ok = fill_table(runner.job, problem, runner.payload.runs, table, error);
    } else if (!ok) {
        *error = runner.payload.error;
    }
    runner_close(&runner);
    return ok;
}

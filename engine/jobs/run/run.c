#include "engine/jobs/run/run.h"

#include "engine/input/widen.h"
#include "engine/sweep/sweep.h"

#include <inttypes.h>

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

/* One launch, whose results stay in its runner's memory until that is closed. */
typedef struct {
    const Request *request;
    const Input *input;
    const DeviceInfo *device;
    const volatile sig_atomic_t *interrupted;
    Runner runner;
    RunResults results; /* it has no problem after an interrupt */
} Run;

static bool execute(Run *run, const Problem *problem, Error *error) {
    const Job settings = job_settings(run->request);
    Plan plan;
    Blob parts[JOB_PARTS];
    job_parts(run->input, (Blob){&plan, sizeof plan}, parts);
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        parts[id].length = problem_array_bytes(problem, id, problem->n);
    }
    if (!make_plan(run->request, problem, run->device, &plan, error) ||
        !runner_open(&run->runner, &RUN_JOB, &settings, parts, run->request->quiet, error)) {
        return false;
    }
    RunnerEvent event = EVENT_NOTHING;
    while (event == EVENT_NOTHING && !*run->interrupted) {
        event = runner_next(&run->runner, 100);
    }
    if (event != EVENT_RESULT) {
        *error = run->runner.error;
        return event == EVENT_NOTHING;
    }
    const int64_t count = *(const int64_t *)run->runner.result;
    run->results = (RunResults){problem, .count = (uint64_t)count};
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        run->results.arrays[id] = job_part(run->runner.job, id);
    }
    return count >= 0 || FAIL(error, ERROR_INPUT, "a run is too long%s for %s lengths; use --length-type i64",
                              primitive_lists_offsets(problem->primitive) ? ", or starts too late," : "",
                              type_info(problem->length_type)->name);
}

static bool check_results_agree(const RunResults *narrow, const RunResults *wide, Error *error) {
    const Type from = problem_result_type(narrow->problem);
    const Type to = problem_result_type(wide->problem);
    const ArrayId id = problem_is_joined(narrow->problem, ARRAY_OUTPUT) ? ARRAY_OUTPUT : ARRAY_TOTALS;
    for (uint64_t i = 0; i < narrow->count; ++i) {
        const Scalar result = scalar_load(narrow->arrays[id], i, TYPES[from].bytes);
        const Scalar wider = scalar_load(wide->arrays[id], i, TYPES[to].bytes);
        if (scalar_convert(from, to, result) != wider) {
            return FAIL(
                error, ERROR_INPUT,
                "the operator's result %" PRIu64 " is %s in %s, but %s in %s; say which is meant with --out-type", i,
                scalar_text(from, result).text, TYPES[from].name, scalar_text(to, wider).text, TYPES[to].name);
        }
    }
    return true;
}

/* Only running the user's operator shows whether it wraps in a type that the user never chose. So it runs again in a
 * wider one. If the two differ, either may be meant, since a hash wraps on purpose. */
static bool check_operator_fits(const Run *run, Error *error) {
    const Problem *const problem = run->results.problem;
    const Type type = problem_result_type(problem);
    if (run->input->is_typed || !problem->has_op_file || type_info(type)->kind >= KIND_FLOAT || TYPES[type].bytes > 8) {
        return true;
    }
    const Problem wide = widen_problem(problem, widen_ladder(type)[TYPES[type].bytes < 8 ? 0 : WIDEN_STEPS / 2]);
    Run again = {run->request, run->input, run->device, run->interrupted};
    const bool ok = (execute(&again, &wide, error) ||
                     FAIL_IN(error, "give --type %s, since the operator could not be tried for wrapping in %s",
                             TYPES[problem->type].name, TYPES[problem_result_type(&wide)].name)) &&
                    (again.results.problem == NULL || check_results_agree(&run->results, &again.results, error));
    runner_close(&again.runner);
    return ok;
}

bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, RunOutput *output, Error *error) {
    Run run = {request, input, device, interrupted};
    bool ok = results_check_form(&input->problem, output->form, error) && execute(&run, &input->problem, error);
    if (ok && run.results.problem != NULL) {
        ok = check_operator_fits(&run, error) &&
             (output->form == RUN_AS_TABLE ? results_fill_table(&run.results, &output->table, error)
                                           : results_write_array(&run.results, output->form, &output->array, error));
    }
    runner_close(&run.runner);
    return ok;
}

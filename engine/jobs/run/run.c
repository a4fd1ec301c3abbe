#include "engine/jobs/run/run.h"

#include "engine/input/input.h"
#include "engine/sweep/sweep.h"
#include "util/printable.h"

#include <inttypes.h>

static bool make_plan(const Request *request, const Problem *problem, const DeviceInfo *host, Plan *plan,
                      Error *error) {
    const Axis sms = request_sms(request, host->limits.sm);
    const DeviceInfo device = request_device_for(host, (uint32_t)sms.values[0]);
    const Axis unforced = {1, {FORCE_NOTHING}};
    Axis forces;
    Layers layers = {0};
    Choice choice = {0};
    Subject subject = request->subject;
    subject.sm = (uint32_t)sms.values[0];
    const bool ok = request_check_engine(request, &device, error) &&
                    request_forces(request, &unforced, &forces, error) &&
                    (sms.count * forces.count == 1 || FAIL(error, ERROR_INPUT, "run takes one SM and one algorithm")) &&
                    subject_load_layers(&subject, &layers, error) &&
                    subject_select(&(Question){&subject, &layers, problem, (Force)forces.values[0], &device,
                                               subject.profiles.count > 0},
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
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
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
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        run->results.arrays[id] = job_part(run->runner.job, id);
    }
    return count >= 0 || FAIL(error, ERROR_INPUT, "a run is too long%s for %s lengths; use --length-type i64",
                              primitive_lists_offsets(problem->primitive) ? ", or starts too late," : "",
                              type_info(problem->length_type)->name);
}

/* An exclusive scan's first result is the identity, which may rightly differ with the type, as all ones does. */
static bool check_results_agree(const RunResults *narrow, const RunResults *wide, Error *error) {
    const Problem *const problem = narrow->problem;
    const Type types[2] = {problem_result_type(problem), problem_result_type(wide->problem)};
    const Parts parts[2] = {type_parts(types[0]), type_parts(types[1])};
    const ArrayId id = problem_joined_array(problem);
    const bool starts_with_identity =
        !primitive_compacts(problem->primitive) && !problem->inclusive && !problem->has_init;
    const size_t bytes[2] = {type_info(types[0])->bytes, type_info(types[1])->bytes};
    for (uint64_t i = 0; i < narrow->count * parts[0].count; ++i) {
        const uint64_t index = i / parts[0].count;
        const uint32_t part = (uint32_t)(i % parts[0].count);
        const Type from = parts[0].types[part];
        const Type to = parts[1].types[part];
        const Scalar result = part_get(&parts[0], (const char *)narrow->arrays[id] + index * bytes[0], part);
        const Scalar wider = part_get(&parts[1], (const char *)wide->arrays[id] + index * bytes[1], part);
        const bool is_identity = starts_with_identity && result == part_get(&parts[0], narrow->arrays[id], part) &&
                                 wider == part_get(&parts[1], wide->arrays[id], part);
        if (!type_is_float(from) && !is_identity && scalar_convert(from, to, result) != wider) {
            return FAIL(error, ERROR_INPUT,
                        "the operator's result %" PRIu64 " is %s in %s, but %s in %s; say which is meant with %s",
                        index, scalar_text(from, result).text, TYPES[from].name, scalar_text(to, wider).text,
                        TYPES[to].name, parts[0].count > 1 ? "--type" : "--out-type");
        }
    }
    return true;
}

/* The same type with each integer wider. False if it has no integer. */
static bool widen_members(Type type, Parts *parts) {
    bool any = false;
    *parts = type_parts(type);
    for (uint32_t i = 0; i < parts->count; ++i) {
        const Type member = parts->types[i];
        any |= !type_is_float(member);
        if (!type_is_float(member) && TYPES[member].bytes <= 8) {
            parts->types[i] = type_wider_integers(member)[TYPES[member].bytes < 8 ? 0 : WIDEN_STEPS / 2];
        }
    }
    return any;
}

/* `copy` holds the problem, and a tuple's converted items. */
static bool execute_wider(Run *again, const Parts *parts, Input *copy, Error *error) {
    const Input *const input = again->input;
    Type wide = parts->types[0];
    if (parts->count > 1 && !tuple_of(parts->types, parts->count, &wide, error)) {
        return false;
    }
    copy->problem = parts->count > 1 ? input->problem : widen_problem(&input->problem, wide);
    for (ArrayId id = 0; parts->count > 1 && id < MOST_ARRAYS; ++id) {
        text_add(&copy->arrays[id], text_string(&input->arrays[id]), input->arrays[id].length);
        if (copy->arrays[id].failed) {
            return FAIL_NO_MEMORY(error);
        }
    }
    again->input = parts->count > 1 ? copy : input;
    return (parts->count == 1 || widen_tuples(copy, wide, error)) && execute(again, &copy->problem, error);
}

/* Only running the user's operator shows whether it wraps in a type that the user never chose. So it runs again in a
 * wider one. If the two differ, either may be meant, since a hash wraps on purpose. One that does not run there was
 * written for this width. */
static bool check_operator_fits(const Run *run, Text *warnings, Error *error) {
    const Problem *const problem = run->results.problem;
    Parts parts;
    if (run->input->is_typed || !problem->has_op_file || !widen_members(problem_result_type(problem), &parts)) {
        return true;
    }
    if (parts.count == 1 && parts.types[0] == problem_result_type(problem)) {
        return FAIL(error, ERROR_INPUT, "give --type %s, since no wider type can show whether the operator wraps in it",
                    TYPES[problem->type].name);
    }
    Run again = {run->request, run->input, run->device, run->interrupted};
    Input copy = {0};
    Error reason;
    if (!execute_wider(&again, &parts, &copy, &reason)) {
        text_put_line(warnings,
                      "the operator ran in %s, where it may wrap; --type says that this is meant. It was not tried in "
                      "a wider type: %s",
                      type_info(problem->type)->name, reason.message);
    }
    const bool ok = again.results.problem == NULL || check_results_agree(&run->results, &again.results, error);
    runner_close(&again.runner);
    input_free(&copy);
    return ok;
}

bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, RunOutput *output, Error *error) {
    Run run = {request, input, device, interrupted};
    bool ok = results_check_form(&input->problem, output->form, error) && execute(&run, &input->problem, error);
    if (ok && run.results.problem != NULL) {
        ok = check_operator_fits(&run, &output->warnings, error) &&
             (output->form == RUN_AS_TABLE ? results_fill_table(&run.results, &output->table, error)
                                           : results_write_array(&run.results, output->form, &output->array, error));
    }
    runner_close(&run.runner);
    return ok;
}

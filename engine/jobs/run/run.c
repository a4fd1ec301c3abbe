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

static bool fill_table(Job *job, const Problem *problem, int64_t count, Table *table, Error *error) {
    ArrayId printed[ARRAY_COUNT];
    if (count < 0) {
        return FAIL(error, ERROR_INPUT, "a run is too long%s for %s lengths; use --length-type i64",
                    primitive_lists_offsets(problem->primitive) ? ", or starts too late," : "",
                    TYPES[problem->length_type].name);
    }
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        const char *const column = primitive_array(problem->primitive, id)->column;
        if (problem_writes(problem, id) && column != NULL) {
            printed[table->width] = id;
            table_add_column(table, column_named(column));
        }
    }
    const uint32_t arrays = table->width;
    const bool whole = primitive_array(problem->primitive, ARRAY_OUTPUT)->extent == EXTENT_ITEMS;
    if (whole && primitive_compacts(problem->primitive)) { /* the count, as a column */
        table_add_column(table, COLUMN_FLAG);
    }
    for (uint64_t i = 0; i < (whole ? problem->n : (uint64_t)count); ++i) {
        table_add_row(table);
        table_put_count(table, COLUMN_FLAG, i < (uint64_t)count);
        for (uint32_t place = 0; place < arrays; ++place) {
            const Type type = problem_array_type(problem, printed[place]);
            table_put(table, table->columns[place],
                      scalar_text(type, scalar_load(job_part(job, printed[place]), i, TYPES[type].bytes)).text);
        }
    }
    return table_ok(table, error);
}

bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, Table *table, Error *error) {
    const Problem *const problem = &input->problem;
    const Job settings = job_settings(request);
    Plan plan;
    Blob parts[JOB_PARTS];
    Runner runner;
    job_parts(input, (Blob){&plan, sizeof plan}, parts);
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        parts[id].length = problem_array_bytes(problem, id, problem->n);
    }
    *table = table_bare(TABLE_RUN);
    if (!make_plan(request, problem, device, &plan, error) ||
        !runner_open(&runner, &RUN_JOB, &settings, parts, request->quiet, error)) {
        return false;
    }
    RunnerEvent event = EVENT_NOTHING;
    while (event == EVENT_NOTHING && !*interrupted) {
        event = runner_next(&runner, 100);
    }
    bool ok = event == EVENT_NOTHING;
    if (event == EVENT_RESULT) {
        ok = fill_table(runner.job, problem, *(const int64_t *)runner.result, table, error);
    } else if (!ok) {
        *error = runner.error;
    }
    runner_close(&runner);
    return ok;
}

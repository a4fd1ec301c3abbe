#include "engine/jobs/run/run.h"

#include "engine/input/npy.h"
#include "engine/sweep/sweep.h"
#include "util/printable.h"

#include <inttypes.h>

const TableKind RUN_TABLE = {"run", 0,
                             COLUMNS_OF(COLUMN_KEY, COLUMN_OFFSET, COLUMN_LENGTH, COLUMN_VALUE, COLUMN_VALUE_A,
                                        COLUMN_VALUE_B, COLUMN_VALUE_C, COLUMN_VALUE_D, COLUMN_FLAG, COLUMN_PART),
                             .telling = COLUMN_COUNT};

/* ---- What a run gives, as a table or as an array file ---- */

typedef struct {
    const Problem *problem;
    const void *arrays[MOST_ARRAYS]; /* the outputs */
    uint64_t count;                  /* of a compacted list; else the items */
    const NpyMatrix *matrix;
} RunResults;

enum { MOST_COLUMNS = TYPE_MOST_MEMBERS * MOST_ARRAYS };

/* One column of the results. A count's has no items: it says whether the count reaches that row, or which part that is
 * in. */
typedef struct {
    Column id;
    Type type;
    const uint8_t *first;
    uint32_t stride;
} ResultColumn;

typedef struct {
    uint32_t count, arrays; /* of columns, and of the arrays that they show */
    ResultColumn columns[MOST_COLUMNS];
    uint64_t rows;
} ResultColumns;

static ResultColumns columns_of(const RunResults *results) {
    const Problem *const problem = results->problem;
    ResultColumns all = {0};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const ArrayInfo *const array = primitive_array(problem->primitive, id);
        if (!problem_writes(problem, id) || array->column == NULL) {
            continue;
        }
        const Type type = array->extent != EXTENT_COUNTS        ? problem_array_type(problem, id)
                          : primitive_deals(problem->primitive) ? TYPE_U8
                                                                : TYPE_BOOL;
        const Parts parts = type_is_tuple(type) ? type_parts(type) : (Parts){1, {type}};
        const uint8_t *const items = array->extent == EXTENT_COUNTS ? NULL : results->arrays[id];
        for (uint32_t i = 0; i < parts.count; ++i) {
            const ShortText member = short_printf("%s_%c", array->column, 'a' + i);
            all.columns[all.count++] =
                (ResultColumn){column_named(parts.count > 1 ? member.text : array->column), parts.types[i],
                               items != NULL ? items + parts.offsets[i] : NULL, type_info(type)->bytes};
        }
        all.rows = MAX(all.rows, array->extent == EXTENT_ITEMS ? problem->n : results->count);
        ++all.arrays;
    }
    return all;
}

static Item cell_at(const ResultColumn *column, const RunResults *results, uint64_t row) {
    if (column->id == COLUMN_PART) {
        const void *const counts = results->arrays[primitive_counter(results->problem->primitive)];
        const Scalar first = scalar_load(counts, 0, sizeof(int64_t));
        return item_of(row < first ? 0 : row < first + scalar_load(counts, 1, sizeof(int64_t)) ? 1 : 2);
    }
    return column->first != NULL ? item_load(column->first + row * column->stride, 0, type_info(column->type)->bytes)
                                 : item_of(row < results->count);
}

RunForm run_form_of(const char *path) {
    const char *const extension = path != NULL ? path_extension(path) : "";
    return text_same(extension, "npy") ? RUN_AS_NPY : text_same(extension, "bin") ? RUN_AS_BIN : RUN_AS_TABLE;
}

static bool fill_table(const RunResults *results, Table *table, Error *error) {
    const ResultColumns all = columns_of(results);
    for (uint32_t i = 0; i < all.count; ++i) {
        table_add_column(table, all.columns[i].id);
    }
    for (uint64_t row = 0; row < all.rows; ++row) {
        table_add_row(table);
        for (uint32_t i = 0; i < all.count; ++i) {
            const Item item = cell_at(&all.columns[i], results, row);
            table_put(table, all.columns[i].id, item_text(all.columns[i].type, &item).text);
        }
    }
    return table_ok(table, error);
}

/* Several columns make a structured array. A lone tuple's fields have its members' names, so it can be read again. */
static bool write_array(const RunResults *results, RunForm form, Text *out, Error *error) {
    static const char *const members[TYPE_MOST_MEMBERS] = {"a", "b", "c", "d"};
    const ResultColumns all = columns_of(results);
    NpyField fields[MOST_COLUMNS];
    for (uint32_t i = 0; i < all.count; ++i) {
        const bool is_member = all.arrays == 1 && i < TYPE_MOST_MEMBERS;
        fields[i] = (NpyField){is_member ? members[i] : COLUMNS[all.columns[i].id].name, all.columns[i].type};
    }
    if (form == RUN_AS_NPY) {
        npy_put_header(fields, all.count, all.rows, results->matrix, out);
    }
    if (form == RUN_AS_BIN || all.count == 1) {
        text_add(out, all.columns[0].first, all.rows * all.columns[0].stride);
        return !out->failed || FAIL_NO_MEMORY(error);
    }
    for (uint64_t row = 0; row < all.rows; ++row) {
        for (uint32_t i = 0; i < all.count; ++i) {
            const Item item = cell_at(&all.columns[i], results, row);
            text_add(out, &item, type_info(all.columns[i].type)->bytes);
        }
    }
    return !out->failed || FAIL_NO_MEMORY(error);
}

/* ---- The launch ---- */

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

static bool execute(Run *run, Error *error) {
    const Problem *const problem = &run->input->problem;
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
    run->results = (RunResults){problem, .count = (uint64_t)count, &run->input->matrix};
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

/* Gives the members of the type, with each integer wider. False if it has no integer. */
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
    Input copy = *run->input; /* it borrows the arrays */
    Run again = {run->request, &copy, run->device, run->interrupted};
    Type wide = parts.types[0];
    Text converted = {0};
    Error reason;
    if ((parts.count > 1 && !tuple_of(parts.types, parts.count, &wide, &reason)) ||
        !widen_input(&copy, wide, &converted, &reason) || !execute(&again, &reason)) {
        text_put_line(warnings,
                      "the operator ran in %s, where it may wrap; --type says that this is meant. It was not tried in "
                      "a wider type: %s",
                      type_info(problem->type)->name, reason.message);
    }
    const bool ok = again.results.problem == NULL || check_results_agree(&run->results, &again.results, error);
    runner_close(&again.runner);
    text_free(&converted);
    return ok;
}

bool run_input(const Request *request, const Input *input, const DeviceInfo *device,
               const volatile sig_atomic_t *interrupted, RunOutput *output, Error *error) {
    Run run = {request, input, device, interrupted};
    if (output->form == RUN_AS_BIN && columns_of(&(RunResults){&input->problem}).arrays != 1) {
        return FAIL(error, ERROR_INPUT, "%s gives two columns, and a .bin file holds one; use .npy or .csv",
                    names_at(&PRIMITIVE_NAMES, input->problem.primitive));
    }
    bool ok = execute(&run, error);
    if (ok && run.results.problem != NULL) {
        ok = check_operator_fits(&run, &output->warnings, error) &&
             (output->form == RUN_AS_TABLE ? fill_table(&run.results, &output->table, error)
                                           : write_array(&run.results, output->form, &output->array, error));
    }
    runner_close(&run.runner);
    return ok;
}

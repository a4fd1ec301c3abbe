#include "engine/engines/own/watch.h"

#include "engine/emu/numbering.h"
#include "engine/verify/case.h"
#include "kernels/layout.h"
#include "tuning/problem/predicate.h"
#include "util/hash.h"
#include "util/memory.h"

#include <inttypes.h>

/* Built-in operators may join anything past the end, so only a file's path through the kernels can be watched. This
 * file stands in for `prod` on integers. Its data is odd and its identity is 1, so a zero, the likeliest stray, shows.
 */
static const char PRODUCT[] = "item identity(void) { return 1; }\n"
                              "item combine(item earlier, item later) {\n"
                              "    return (item)((__uint128_t)earlier * (__uint128_t)later);\n"
                              "}\n";

/* An item is joined once to reduce and once to scan, and a thread a few dozen times in its warp's and tile's sums. */
enum { MOST_CALLS_PER_ITEM = 2, MOST_CALLS_PER_THREAD = 64, MOST_LOG_BYTES = 128 << 20 };

static bool plan_with_file(const Plan *plan, const SmLimits *limits, Plan *with_file, Error *error) {
    *with_file = *plan;
    with_file->problem.op = OP_FILE;
    with_file->problem.has_op_file = true;
    with_file->policy.lookahead.stages = plan->geometry.stages;
    with_file->policy.lookahead.copy = plan->geometry.copy;
    return geometry_derive(&with_file->problem, &with_file->policy, limits, &with_file->geometry, error);
}

/* Keys compare only with ==, so there is no equality to watch. */
bool watch_has_form(const Plan *plan, CallForm form) {
    const Problem *const problem = &plan->problem;
    const SmLimits limits = sm_limits(plan->device_sm);
    if (form == CALL_WATCHED_PREDICATE) {
        return problem->has_where;
    }
    return form == CALL_WATCHED_OPERATOR && problem_joins(problem) &&
           (problem->has_op_file || (problem->op == OP_PROD && !problem_multiplies_floats(problem) &&
                                     plan_with_file(plan, &limits, &(Plan){0}, &(Error){0})));
}

void watch_adapt_case(Case *item, bool form_is_given) {
    (void)form_is_given;
    if (item->plan.form == CALL_WATCHED_PREDICATE && !problem_has_total_predicates(&item->plan.problem)) {
        item->data_spec.values = VALUES_RANDOM;
    }
}

bool watch_plan_to_run(const Plan *plan, const DeviceInfo *device, Plan *to_run, Error *error) {
    if (plan->form != CALL_WATCHED_OPERATOR || plan->problem.has_op_file) {
        *to_run = *plan;
        return true;
    }
    const SmLimits limits = limits_to_select_by(plan->device_sm, device);
    const OperatorFile *file = NULL;
    OperatorSource source = {.path = {"product.c"}};
    FORMAT(source.text, "%s", PRODUCT);
    if (!operator_file_add(&source, &file, error) || !plan_with_file(plan, &limits, to_run, error)) {
        return false;
    }
    to_run->problem.op_file = file->label;
    return true;
}

/* What a launch logged, and the values that the user's code may be given. */
typedef struct {
    Type type; /* of the operands */
    uint32_t record_items, record_bytes;
    uint64_t calls;
    uint8_t *records;
    Numbering numbers; /* of the values, by their hashes */
    List supplied;     /* a bool for each number */
} Log;

/* A tuple's padding and a NaN's bits may change on the way, so neither counts. */
static bool *supplied(Log *log, Item item) {
    const Parts parts = type_parts(log->type);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < parts.count; ++i) {
        const Type type = parts.types[i];
        const Scalar member = part_get(&parts, &item, i);
        const bool is_nan = type_is_float(type) && (member & ~scalar_top_bit(type)) > scalar_highest(type);
        hash = hash_bytes(hash, &(Scalar){is_nan ? scalar_mask(type) : member}, sizeof(Scalar));
    }
    const uint32_t number = numbering_of(&log->numbers, hash);
    if (number == log->supplied.count) {
        LIST_PUSH(&log->supplied, (bool){false});
    }
    return LIST_AT(&log->supplied, bool, number);
}

static Item logged(const Log *log, uint64_t call, uint32_t place) {
    return item_load(log->records + call * log->record_bytes, place, type_info(log->type)->bytes);
}

/* An item is converted to the results' type, and a 2-byte float is then widened. */
static void supply_input(Log *log, const Problem *problem, const void *values) {
    const Type result = problem_joins(problem) ? problem_result_type(problem) : problem->type;
    for (uint64_t i = 0; i < problem->n; ++i) {
        const Item item = item_load(values, i, problem_value_bytes(problem));
        *supplied(log, item_convert(result, log->type, item_convert(problem->type, result, item))) = true;
    }
    if (problem->has_init) {
        *supplied(log, item_convert(result, log->type, problem->init)) = true;
    }
}

/* An operator may also be given its identity, and what it made of supplied values. A call can be logged after one that
 * uses its result, hence the repeats. */
static void supply_results(Log *log) {
    for (bool grew = log->calls > 0; grew;) {
        grew = false;
        *supplied(log, logged(log, 0, SS_WATCH_IDENTITY)) = true;
        for (uint64_t call = 0; call < log->calls; ++call) {
            if (*supplied(log, logged(log, call, SS_WATCH_EARLIER)) &&
                *supplied(log, logged(log, call, SS_WATCH_LATER))) {
                bool *const result = supplied(log, logged(log, call, SS_WATCH_RESULT));
                grew |= !*result;
                *result = true;
            }
        }
    }
}

static bool check_operands(Log *log, CallForm form, Error *error) {
    uint32_t strays = 0;
    Item first = item_of(0);
    for (uint64_t call = 0; call < log->calls; ++call) {
        for (uint32_t place = 0; place < MIN(log->record_items, SS_WATCH_RESULT); ++place) {
            if (!*supplied(log, logged(log, call, place)) && strays++ == 0) {
                first = logged(log, call, place);
            }
        }
    }
    return call_check_strays(form, strays, log->type, &first, error);
}

static bool fetch_records(Device *device, uint64_t address, uint64_t room, Log *log, Error *error) {
    const DeviceOps *const ops = device->ops;
    if (!ops->download(device, &log->calls, address + SS_WATCH_CALLS, sizeof log->calls, error)) {
        return false;
    }
    if (log->calls > room) {
        return FAIL(error, ERROR_TOO_LARGE, "it made %" PRIu64 " calls, and the watch has room for %" PRIu64,
                    log->calls, room);
    }
    log->records = memory_for(log->calls + 1, log->record_bytes);
    return ops->download(device, log->records, address + SS_WATCH_RECORDS, log->calls * log->record_bytes, error);
}

bool watch_run(Device *device, void *kernel, const Plan *plan, const Launch *launch, Error *error) {
    const DeviceOps *const ops = device->ops;
    const Problem *const problem = &plan->problem;
    const bool joins = problem_joins(problem);
    Log log = {joins ? problem_accumulator(problem) : predicate_operand(problem->type),
               joins ? SS_WATCH_JOIN_ITEMS : 1};
    log.record_bytes = ss_round_up(log.record_items * type_info(log.type)->bytes, 4);
    const uint64_t room = launch->params.tiles * (MOST_CALLS_PER_ITEM * (uint64_t)plan->geometry.tile_items +
                                                  MOST_CALLS_PER_THREAD * (uint64_t)launch->threads);
    const uint64_t bytes = SS_WATCH_RECORDS + room * log.record_bytes;
    Launch watched = *launch;
    if (bytes > MOST_LOG_BYTES) {
        return FAIL(error, ERROR_TOO_LARGE, "its calls are too many to watch");
    }
    if (!ops->allocate(device, bytes, &watched.params.watch, error)) {
        return false;
    }
    const uint64_t address = watched.params.watch;
    const uint64_t header[SS_WATCH_RECORDS / 8] = {[SS_WATCH_ROOM / 8] = room};
    void *const values = memory_for(problem->n + 1, problem_value_bytes(problem));
    bool ok = ops->upload(device, address, header, sizeof header, error) &&
              ops->download(device, values, launch->params.values, problem->n * problem_value_bytes(problem), error) &&
              launch_start(device, kernel, &watched, error) && ops->finish(device, error) &&
              fetch_records(device, address, room, &log, error);
    if (ok) {
        supply_input(&log, problem, values);
        if (joins) {
            supply_results(&log);
        }
        ok = check_operands(&log, plan->form, error);
    }
    ops->release(device, address, bytes);
    numbering_free(&log.numbers);
    list_free(&log.supplied);
    free(log.records);
    free(values);
    return ok;
}

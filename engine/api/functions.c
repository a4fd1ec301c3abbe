/* The public functions: they check their arguments, and turn an Error into a status and a message. */
#include "engine/api/plan.h"

static _Thread_local char latest_message[ERROR_MESSAGE_BYTES];

static scanscope_status status_of(bool ok, const Error *error) {
    static const scanscope_status statuses[] = {
        [ERROR_INPUT] = SCANSCOPE_INVALID,           [ERROR_SOURCE] = SCANSCOPE_INVALID,
        [ERROR_UNAVAILABLE] = SCANSCOPE_UNAVAILABLE, [ERROR_TOO_LARGE] = SCANSCOPE_TOO_LARGE,
        [ERROR_WRONG] = SCANSCOPE_DEVICE_FAULT,      [ERROR_FAULT] = SCANSCOPE_DEVICE_FAULT,
        [ERROR_HANG] = SCANSCOPE_DEVICE_FAULT};
    if (ok) {
        return SCANSCOPE_OK;
    }
    FORMAT(latest_message, "%s", error->message);
    return statuses[error->kind];
}

scanscope_status scanscope_prepare_with(const scanscope_problem *problem, const scanscope_extras *extras,
                                        uint64_t max_n, scanscope_plan **plan) {
    static const scanscope_extras none;
    Problem own;
    Error error;
    if (plan != NULL) {
        *plan = NULL;
    }
    const bool ok =
        ((problem != NULL && plan != NULL) || FAIL(&error, ERROR_INPUT, "the problem or the plan is NULL")) &&
        problem_read(problem, extras != NULL ? extras : &none, max_n, &own, &error) &&
        plan_open(&own, problem->policy, plan, &error);
    return status_of(ok, &error);
}

scanscope_status scanscope_prepare(const scanscope_problem *problem, uint64_t max_n, scanscope_plan **plan) {
    return scanscope_prepare_with(problem, NULL, max_n, plan);
}

scanscope_status scanscope_prepare_where(const scanscope_problem *problem, const char *where, uint64_t max_n,
                                         scanscope_plan **plan) {
    Error error;
    if (where == NULL && plan != NULL) {
        *plan = NULL;
        return status_of(FAIL(&error, ERROR_INPUT, "the predicate is NULL"), &error);
    }
    return scanscope_prepare_with(problem, &(scanscope_extras){.where = where}, max_n, plan);
}

static scanscope_status call(const scanscope_plan *plan, Primitive primitive, const void *const arrays[MOST_ARRAYS],
                             uint64_t n, scanscope_stream stream) {
    Buffers buffers;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        buffers.at[id] = (uintptr_t)arrays[id];
    }
    Error error;
    const bool ok = (plan != NULL || FAIL(&error, ERROR_INPUT, "the plan is NULL")) &&
                    plan_launch(plan, primitive, &buffers, n, stream, &error);
    return status_of(ok, &error);
}

scanscope_status scanscope_scan(const scanscope_plan *plan, const void *values, void *out, uint64_t n,
                                scanscope_stream stream) {
    return call(plan, PRIMITIVE_SCAN, (const void *[MOST_ARRAYS]){values, out}, n, stream);
}

scanscope_status scanscope_scan_by_key(const scanscope_plan *plan, const void *keys, const void *values, void *out,
                                       uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_SCAN_BY_KEY, (const void *[MOST_ARRAYS]){keys, values, out}, n, stream);
}

// NOLINTBEGIN(readability-non-const-parameter): the device writes the counts
scanscope_status scanscope_rle(const scanscope_plan *plan, const void *keys, void *run_keys, void *run_lengths,
                               int64_t *run_count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_RLE, (const void *[MOST_ARRAYS]){keys, run_keys, run_lengths, run_count}, n, stream);
}

scanscope_status scanscope_unique(const scanscope_plan *plan, const void *keys, void *unique_keys, int64_t *count,
                                  uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_UNIQUE, (const void *[MOST_ARRAYS]){keys, unique_keys, count}, n, stream);
}

scanscope_status scanscope_select(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *selected,
                                  int64_t *count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_SELECT, (const void *[MOST_ARRAYS]){values, flags, selected, count}, n, stream);
}

scanscope_status scanscope_partition(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *out,
                                     int64_t *count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_PARTITION, (const void *[MOST_ARRAYS]){values, flags, out, count}, n, stream);
}

scanscope_status scanscope_reduce_by_key(const scanscope_plan *plan, const void *keys, const void *values,
                                         void *run_keys, void *run_totals, int64_t *run_count, uint64_t n,
                                         scanscope_stream stream) {
    return call(plan, PRIMITIVE_REDUCE_BY_KEY,
                (const void *[MOST_ARRAYS]){keys, values, run_keys, run_totals, run_count}, n, stream);
}

scanscope_status scanscope_non_trivial_runs(const scanscope_plan *plan, const void *keys, void *run_offsets,
                                            void *run_lengths, int64_t *run_count, uint64_t n,
                                            scanscope_stream stream) {
    return call(plan, PRIMITIVE_NON_TRIVIAL_RUNS,
                (const void *[MOST_ARRAYS]){keys, run_offsets, run_lengths, run_count}, n, stream);
}
// NOLINTEND(readability-non-const-parameter)

const char *scanscope_policy(const scanscope_plan *plan, uint64_t n) {
    return plan != NULL ? plan_policy(plan, n) : NULL;
}

void scanscope_release(scanscope_plan *plan) {
    if (plan != NULL) {
        plan_close(plan);
    }
}

const char *scanscope_message(void) {
    return latest_message;
}

const char *scanscope_version(void) {
    return SCANSCOPE_VERSION;
}

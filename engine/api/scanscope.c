/* The public functions: they check their arguments, and turn an Error into a status and a message. */
#include "engine/api/plan.h"
#include "tuning/problem/predicate.h"
#include "tuning/problem/size.h"

_Static_assert((int32_t)SCANSCOPE_NON_TRIVIAL_RUNS + 1 == (int32_t)PRIMITIVE_COUNT &&
                   (int32_t)SCANSCOPE_LAST + 1 == (int32_t)OP_COUNT && (int32_t)SCANSCOPE_F64 == (int32_t)TYPE_COUNT &&
                   (int32_t)SCANSCOPE_U8 == (int32_t)TYPE_U8 + 1,
               "the public enums follow the engine's: add a new value at the end of both, and name it here");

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

static bool check_enum(const char *field, uint32_t value, uint32_t count, Error *error) {
    return value < count ||
           FAIL(error, ERROR_INPUT, "the problem's %s is %u, which is none of its values", field, value);
}

static Type type_of(scanscope_type type) {
    return type == SCANSCOPE_DEFAULT_TYPE ? TYPE_I32 : (Type)(type - 1);
}

static bool read_problem(const scanscope_problem *given, uint64_t max_n, Problem *problem, Error *error) {
    if (!check_enum("primitive", given->primitive, PRIMITIVE_COUNT, error) ||
        !check_enum("type", given->type, TYPE_COUNT + 1, error)) {
        return false;
    }
    *problem = (Problem){.primitive = (Primitive)given->primitive,
                         .type = type_of(given->type),
                         .key_type = type_of(given->key_type),
                         .length_type = type_of(given->length_type),
                         .op = (Op)given->op,
                         .inclusive = given->inclusive,
                         .deterministic = given->deterministic,
                         .has_init = given->init != NULL,
                         .n = max_n};
    *problem = problem_normalise(*problem);
    problem->init =
        problem->has_init && given->init != NULL ? scalar_load(given->init, 0, TYPES[problem->type].bytes) : 0;
    if (!field_takes(FIELD_LENGTH_TYPE, problem->length_type)) {
        return FAIL(error, ERROR_INPUT, "the problem's length_type must be SCANSCOPE_I32 or SCANSCOPE_I64");
    }
    for (size_t i = 0; i < COUNT_OF(given->reserved); ++i) {
        if (given->reserved[i] != 0) {
            return FAIL(error, ERROR_INPUT, "the problem's reserved fields must be zero; start from {0}");
        }
    }
    Policy policy;
    return check_enum("key_type", problem->key_type + 1, TYPE_COUNT + 1, error) &&
           check_enum("op", problem->op, OP_COUNT, error) &&
           (max_n <= SIZE_MOST || FAIL(error, ERROR_INPUT, "max_n is above %s", size_text(SIZE_MOST).text)) &&
           (given->policy == NULL || policy_parse(given->policy, problem, &policy, error));
}

static bool read_predicate(const char *where, Problem *problem, Error *error) {
    problem->has_where = true;
    return (field_applies(FIELD_WHERE, problem->primitive) ||
            FAIL(error, ERROR_INPUT, "%s takes no predicate", names_at(&PRIMITIVE_NAMES, problem->primitive))) &&
           (where != NULL || FAIL(error, ERROR_INPUT, "the predicate is NULL")) &&
           (predicate_parse(where, &problem->where, error) || FAIL_IN(error, "the predicate"));
}

static scanscope_status prepare(const scanscope_problem *problem, bool has_where, const char *where, uint64_t max_n,
                                scanscope_plan **plan) {
    Problem own;
    Error error;
    if (plan != NULL) {
        *plan = NULL;
    }
    const bool ok =
        ((problem != NULL && plan != NULL) || FAIL(&error, ERROR_INPUT, "the problem or the plan is NULL")) &&
        read_problem(problem, max_n, &own, &error) && (!has_where || read_predicate(where, &own, &error)) &&
        plan_open(&own, problem->policy, plan, &error);
    return status_of(ok, &error);
}

scanscope_status scanscope_prepare(const scanscope_problem *problem, uint64_t max_n, scanscope_plan **plan) {
    return prepare(problem, false, NULL, max_n, plan);
}

scanscope_status scanscope_prepare_where(const scanscope_problem *problem, const char *where, uint64_t max_n,
                                         scanscope_plan **plan) {
    return prepare(problem, true, where, max_n, plan);
}

static scanscope_status call(const scanscope_plan *plan, Primitive primitive, Buffers buffers, uint64_t n,
                             scanscope_stream stream) {
    Error error;
    const bool ok = (plan != NULL || FAIL(&error, ERROR_INPUT, "the plan is NULL")) &&
                    plan_launch(plan, primitive, &buffers, n, stream, &error);
    return status_of(ok, &error);
}

scanscope_status scanscope_scan(const scanscope_plan *plan, const void *values, void *out, uint64_t n,
                                scanscope_stream stream) {
    return call(plan, PRIMITIVE_SCAN, (Buffers){{[ARRAY_VALUES] = (uintptr_t)values, [ARRAY_OUTPUT] = (uintptr_t)out}},
                n, stream);
}

scanscope_status scanscope_scan_by_key(const scanscope_plan *plan, const void *keys, const void *values, void *out,
                                       uint64_t n, scanscope_stream stream) {
    return call(
        plan, PRIMITIVE_SCAN_BY_KEY,
        (Buffers){
            {[ARRAY_KEYS] = (uintptr_t)keys, [ARRAY_VALUES] = (uintptr_t)values, [ARRAY_OUTPUT] = (uintptr_t)out}},
        n, stream);
}

// NOLINTBEGIN(readability-non-const-parameter): the device writes the counts
scanscope_status scanscope_rle(const scanscope_plan *plan, const void *keys, void *run_keys, void *run_lengths,
                               int64_t *run_count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_RLE,
                (Buffers){{[ARRAY_KEYS] = (uintptr_t)keys,
                           [ARRAY_OUTPUT] = (uintptr_t)run_keys,
                           [ARRAY_TOTALS] = (uintptr_t)run_lengths,
                           [ARRAY_COUNTER] = (uintptr_t)run_count}},
                n, stream);
}

scanscope_status scanscope_unique(const scanscope_plan *plan, const void *keys, void *unique_keys, int64_t *count,
                                  uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_UNIQUE,
                (Buffers){{[ARRAY_KEYS] = (uintptr_t)keys,
                           [ARRAY_OUTPUT] = (uintptr_t)unique_keys,
                           [ARRAY_COUNTER] = (uintptr_t)count}},
                n, stream);
}

scanscope_status scanscope_select(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *selected,
                                  int64_t *count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_SELECT,
                (Buffers){{[ARRAY_KEYS] = (uintptr_t)flags,
                           [ARRAY_VALUES] = (uintptr_t)values,
                           [ARRAY_OUTPUT] = (uintptr_t)selected,
                           [ARRAY_COUNTER] = (uintptr_t)count}},
                n, stream);
}

scanscope_status scanscope_partition(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *out,
                                     int64_t *count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_PARTITION,
                (Buffers){{[ARRAY_KEYS] = (uintptr_t)flags,
                           [ARRAY_VALUES] = (uintptr_t)values,
                           [ARRAY_OUTPUT] = (uintptr_t)out,
                           [ARRAY_COUNTER] = (uintptr_t)count}},
                n, stream);
}

scanscope_status scanscope_reduce_by_key(const scanscope_plan *plan, const void *keys, const void *values,
                                         void *run_keys, void *run_totals, int64_t *run_count, uint64_t n,
                                         scanscope_stream stream) {
    return call(plan, PRIMITIVE_REDUCE_BY_KEY,
                (Buffers){{[ARRAY_KEYS] = (uintptr_t)keys,
                           [ARRAY_VALUES] = (uintptr_t)values,
                           [ARRAY_OUTPUT] = (uintptr_t)run_keys,
                           [ARRAY_TOTALS] = (uintptr_t)run_totals,
                           [ARRAY_COUNTER] = (uintptr_t)run_count}},
                n, stream);
}

scanscope_status scanscope_non_trivial_runs(const scanscope_plan *plan, const void *keys, void *run_offsets,
                                            void *run_lengths, int64_t *run_count, uint64_t n,
                                            scanscope_stream stream) {
    return call(plan, PRIMITIVE_NON_TRIVIAL_RUNS,
                (Buffers){{[ARRAY_KEYS] = (uintptr_t)keys,
                           [ARRAY_OUTPUT] = (uintptr_t)run_offsets,
                           [ARRAY_TOTALS] = (uintptr_t)run_lengths,
                           [ARRAY_COUNTER] = (uintptr_t)run_count}},
                n, stream);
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

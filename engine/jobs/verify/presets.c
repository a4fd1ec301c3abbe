#include "engine/jobs/verify/presets.h"

/* What is checked where the request leaves an axis open. A primitive's first problem has its narrowest items, and is
 * the one that gets the sizes past 2^32. */
static const struct {
    Level level;
    const char *axes[AXIS_OP + 1]; /* primitive, type, key type, length type, operator */
    bool deterministic;
} presets[] = {
    {LEVEL_QUICK, {"scan", "i8,i16,i32,i64,i128,f16,bf16,f32,f64", "i32", "i32", "sum"}, false},
    {LEVEL_QUICK, {"scan", "i32", "i32", "i32", "last"}, false},
    {LEVEL_QUICK, {"scan", "u16", "i32", "i32", "max"}, false},
    {LEVEL_QUICK, {"scan", "f32", "i32", "i32", "min"}, false},
    {LEVEL_QUICK, {"scan", "f32", "i32", "i32", "sum"}, true},
    {LEVEL_QUICK, {"scan_by_key", "i8", "i8", "i32", "sum"}, false},
    {LEVEL_QUICK, {"scan_by_key", "i32,f16", "i32", "i32", "sum"}, false},
    {LEVEL_QUICK, {"scan_by_key", "i64", "i64", "i32", "sum"}, false},
    {LEVEL_QUICK, {"scan_by_key", "i64", "f32", "i32", "last"}, false},
    {LEVEL_QUICK, {"scan_by_key", "f64", "i16", "i32", "sum"}, true},
    {LEVEL_QUICK, {"rle", "i8,i16,i32,i64,i128,f32", "i32", "i32", "sum"}, false},
    {LEVEL_QUICK, {"rle", "f16", "i32", "i64", "sum"}, false},
    {LEVEL_FULL, {"scan", "all", "i32", "i32", "all"}, false},
    {LEVEL_FULL, {"scan", "f16,bf16,f32,f64", "i32", "i32", "sum"}, true},
    {LEVEL_FULL, {"scan_by_key", "all", "i32", "i32", "all"}, false},
    {LEVEL_FULL, {"scan_by_key", "f16,bf16,f32,f64", "i32", "i32", "sum"}, true},
    {LEVEL_FULL, {"scan_by_key", "i32", "all", "i32", "sum"}, false},
    {LEVEL_FULL, {"scan_by_key", "i8,i64", "i8,i64,i128", "i32", "sum"}, false},
    {LEVEL_FULL, {"rle", "all", "i32", "all", "sum"}, false},
};

/* A preset's deterministic form is left out where it cannot differ from the plain one. */
static bool add_new_problems(const Request *request, const List *found, List *problems, Error *error) {
    const size_t earlier = problems->count;
    for (size_t i = 0; i < found->count; ++i) {
        const Problem *const problem = LIST_AT(found, const Problem, i);
        bool wanted = !problem->deterministic || request->axes.deterministic || problem_rounds(problem);
        for (size_t j = 0; wanted && j < earlier; ++j) {
            wanted = !problem_same(problem, LIST_AT(problems, const Problem, j));
        }
        if (wanted && !LIST_ADD(problems, *problem, error)) {
            return false;
        }
    }
    return true;
}

bool presets_problems(const Request *request, List *problems, Error *error) {
    const Axis *const primitives = &request->axes.axis[AXIS_PRIMITIVE];
    const bool one_case = request->only_case != NULL && request->axes.axis[AXIS_TYPE].count > 0;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(presets); ++i) {
        Axes axes = request->axes;
        axes.axis[AXIS_PRIMITIVE].count = 0;
        axes.deterministic |= presets[i].deterministic && !one_case;
        for (AxisId id = AXIS_PRIMITIVE; id <= AXIS_OP; ++id) {
            axes_default(&axes, id, presets[i].axes[id]);
        }
        if (presets[i].level <= request->level &&
            (primitives->count == 0 || axis_has(primitives, axes.axis[AXIS_PRIMITIVE].values[0]))) {
            List found = {0};
            ok = axes_problems(&axes, &found, error) && add_new_problems(request, &found, problems, error);
            list_free(&found);
        }
    }
    return ok;
}

#define SCAN(item, operation)                                                                                          \
    { PRIMITIVE_SCAN, TYPE_##item, .op = OP_##operation }
#define BY_KEY(item, key, operation)                                                                                   \
    { PRIMITIVE_SCAN_BY_KEY, TYPE_##item, TYPE_##key, .op = OP_##operation }
#define RLE(key, length)                                                                                               \
    { PRIMITIVE_RLE, TYPE_##key, .length_type = TYPE_##length }
#define DIRECT ",load=direct,store=direct"

/* Between them: each type's own code for min and max, each kind of key, both copy methods, direct and transposed
 * access, each load modifier, item counts that fill no vector, and block sizes that are no power of two. */
static const struct {
    Problem problem;
    const char *policy;
} variety_rows[] = {
    {SCAN(I8, SUM), "lookback:threads=96,items=7,load_modifier=ca,delay=exponential_backoff_jitter,delay_ns=8"},
    {SCAN(I8, MAX), "lookback:threads=64,items=6" DIRECT},
    {SCAN(U8, MIN), "lookahead:warps=3,items=7,window=1,stages=2,copy=async"},
    {SCAN(I16, MIN), "lookahead:warps=2,items=9,window=2,stages=3"},
    {SCAN(I32, MAX), "lookback:threads=96,items=6,load_modifier=ldg" DIRECT},
    {SCAN(I64, MIN), "lookahead:warps=1,items=5,window=3,stages=4,copy=async"},
    {SCAN(U64, MAX), "lookback:threads=32,items=3,store=direct"},
    {SCAN(I128, MAX), "lookback:threads=64,items=2,load=direct"},
    {SCAN(BF16, MAX), "lookback:threads=64,items=10"},
    {SCAN(F64, MAX), "lookahead:warps=2,items=3,window=1,stages=2"},
    {{PRIMITIVE_SCAN, TYPE_F32, .deterministic = true}, "lookback:threads=32,items=2"},
    {BY_KEY(I8, I8, SUM), "lookback:threads=32,items=37" DIRECT},
    {BY_KEY(F16, BF16, MIN), "lookahead:warps=3,items=5,window=1,stages=2,copy=async"},
    {BY_KEY(I128, F64, LAST), "lookback:threads=96,items=3"},
    {BY_KEY(I16, I128, SUM), "lookahead:warps=2,items=3,window=2,stages=3"},
    {{PRIMITIVE_SCAN_BY_KEY, TYPE_F64, TYPE_I16, .deterministic = true}, "lookback:threads=32,items=3"},
    {RLE(I8, I64), "lookahead:warps=2,items=70,window=1,stages=3,copy=async"},
    {RLE(I16, I32), "lookback:threads=32,items=31,load=direct"},
    {RLE(U32, I32), "lookback:threads=64,items=1,load=direct"},
    {RLE(F64, I64), "lookahead:warps=3,items=5,window=2,stages=2"},
};

static bool axis_allows(const Axis *axis, uint64_t value) {
    return axis->count == 0 || axis_has(axis, value);
}

bool presets_varieties(const Request *request, List *varieties, Error *error) {
    const Axis *const axis = request->axes.axis;
    const bool wanted = !request_names_problems(request) && request->policy == NULL && axis[AXIS_N].count == 0;
    bool ok = true;
    for (size_t i = 0; ok && wanted && i < COUNT_OF(variety_rows); ++i) {
        Variety variety = {problem_normalise(variety_rows[i].problem)};
        ok = policy_parse(variety_rows[i].policy, &variety.problem, &variety.policy, error) &&
             (!axis_allows(&axis[AXIS_PRIMITIVE], variety.problem.primitive) ||
              !axis_allows(&axis[AXIS_ALGORITHM], variety.policy.algorithm) || LIST_ADD(varieties, variety, error));
    }
    return ok;
}

/* Which tests a card's parts get. */
#include "engine/engines/notation.h"
#include "engine/jobs/parts/parts.h"
#include "engine/verify/data.h"
#include "engine/verify/segments.h"

/* Each way to fill shared memory and to write from it. One that the card lacks is left out. */
static const char *const MEMORY_POLICIES[] = {"lookahead:warps=8,items=20,copy=bulk",
                                              "lookahead:warps=8,items=20,copy=async", "lookback:threads=512,items=12",
                                              "lookback:threads=1024,items=12,load=direct,store=direct"};

#define PROBE_POLICY "lookback:threads=32,items=1"

/* Each kind of arithmetic, the ways to load that a scan in place lacks, and each primitive's own code. */
static const struct {
    Primitive primitive;
    Settings settings;
    const char *policy; /* NULL for the one that a large input selects */
} KINDS[] = {{PRIMITIVE_SCAN, {[FIELD_TYPE] = "i32,i8,i16,i64,i128,f16,bf16,f32,f64"}},
             {PRIMITIVE_SCAN, {[FIELD_TYPE] = "i32,f32", [FIELD_OP] = "min"}},
             {PRIMITIVE_SCAN, {[FIELD_TYPE] = "u64,f64", [FIELD_OP] = "max"}},
             {PRIMITIVE_SCAN, {[FIELD_TYPE] = "i64,f32", [FIELD_OP] = "prod"}},
             {PRIMITIVE_SCAN, {[FIELD_TYPE] = "i32"}, "lookback:threads=256,items=8,load_modifier=ca"},
             {PRIMITIVE_SCAN, {[FIELD_TYPE] = "i32"}, "lookback:threads=256,items=8,load=direct,load_modifier=ldg"},
             {PRIMITIVE_SCAN_BY_KEY, {[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "f32"}},
             {PRIMITIVE_RLE, {[FIELD_TYPE] = "i8"}},
             {PRIMITIVE_UNIQUE, {[FIELD_TYPE] = "i16"}},
             {PRIMITIVE_SELECT, {[FIELD_TYPE] = "i8"}},
             {PRIMITIVE_PARTITION, {[FIELD_TYPE] = "i32"}},
             {PRIMITIVE_REDUCE_BY_KEY, {[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "i64"}},
             {PRIMITIVE_NON_TRIVIAL_RUNS, {[FIELD_TYPE] = "i32"}},
             {PRIMITIVE_UNIQUE_BY_KEY, {[FIELD_TYPE] = "i64"}},
             {PRIMITIVE_SEGMENTED_SCAN, {[FIELD_TYPE] = "i32"}},
             {PRIMITIVE_THREE_WAY_PARTITION, {[FIELD_TYPE] = "i32"}}};

/* False if it cannot run on the card. `layers` may be NULL if there is a policy. */
static bool plan_apart(Plan *plan, const Problem *problem, const char *policy, const Layers *layers,
                       const DeviceInfo *device) {
    enum { LARGE = 1 << 28, MOST_ITEMS = (1 << 19) + 1001, LEAST_BYTES_FOR_EACH_ITEM = 1024 };
    const SmLimits *const limits = &device->limits;
    Problem large = *problem;
    Selection selection;
    Error ignored;
    large.n = LARGE;
    const bool ok = select_by_text_or_rule(policy, layers, &large, limits, FORCE_NOTHING, &selection, &ignored) &&
                    plan_of_selection(plan, &large, &selection, limits, device, &ignored);
    plan->problem.n = MIN(MOST_ITEMS, device->memory_bytes / device->sm_count / LEAST_BYTES_FOR_EACH_ITEM + 1);
    plan->apart = APART_PIPELINE;
    return ok;
}

static bool is_among(const PartTest *tests, size_t count, const Plan *plan) {
    KernelSpec spec = kernel_spec(plan);
    bool found = false;
    for (size_t i = 0; !found && i < count; ++i) {
        KernelSpec other = kernel_spec(&tests[i].plan);
        found = tests[i].kind == TEST_ARITHMETIC && kernel_spec_same(&spec, &other);
        kernel_spec_free(&other);
    }
    kernel_spec_free(&spec);
    return found;
}

/* It changes a test of the same sweep. False if the kernel cannot run, or is among the tests already. */
static bool make_arithmetic(PartTest *test, const Problem *problem, const char *policy, const Layers *layers,
                            const DeviceInfo *device, const PartTest *tests, size_t count) {
    test->kind = TEST_ARITHMETIC;
    test->data_spec = data_spec_for_timing(axes_middle_density(problem), test->data_spec.seed);
    if (problem_rounds(problem)) { /* exact sums leave most of a fraction's bits at 0 */
        test->data_spec.values = VALUES_NORMAL;
    }
    return plan_apart(&test->plan, problem, policy, layers, device) &&
           segments_lay(&test->plan.problem, &test->data_spec, false, &(Error){0}) &&
           !is_among(tests, count, &test->plan);
}

static bool add_arithmetic(const Request *request, const DeviceInfo *device, PartTest test, List *tests, Error *error) {
    Layers layers = {0};
    bool ok = layers_load(&layers, &request->subject.profiles, error);
    for (size_t kind = 0; ok && kind < COUNT_OF(KINDS); ++kind) {
        Axes axes = request->axes;
        List problems = {0};
        axes_set(&axes, FIELD_PRIMITIVE, KINDS[kind].primitive);
        axes_set(&axes, FIELD_N, 0);
        axes_default_all(&axes, KINDS[kind].settings);
        ok = !request_covers(request, KINDS[kind].primitive) || axes_problems(&axes, &problems, error);
        for (size_t i = 0; ok && i < problems.count; ++i) {
            ok = !make_arithmetic(&test, LIST_AT(&problems, const Problem, i), KINDS[kind].policy, &layers, device,
                                  tests->items, tests->count) ||
                 LIST_ADD(tests, test, error);
        }
        list_free(&problems);
    }
    layers_free(&layers);
    return ok;
}

bool parts_plan(const Request *request, const DeviceInfo *device, List *tests, Error *error) {
    const Problem sums = settings_problem(PRIMITIVE_SCAN, (Settings){[FIELD_TYPE] = "i32", [FIELD_INCLUSIVE] = "true"});
    PartTest test = {TEST_MEMORY, .data_spec = {.seed = request->seed}};
    bool ok = plan_apart(&test.words, &sums, PROBE_POLICY, NULL, device) ||
              FAIL(error, ERROR_UNAVAILABLE, "the probes cannot run on this GPU");
    test.words.problem.n = 1;
    test.words.apart = APART_WORDS;
    for (size_t i = 0; ok && i < COUNT_OF(MEMORY_POLICIES); ++i) {
        ok = !plan_apart(&test.plan, &sums, MEMORY_POLICIES[i], NULL, device) || LIST_ADD(tests, test, error);
    }
    ok = ok && add_arithmetic(request, device, test, tests, error);
    test.kind = TEST_ORDERING;
    test.plan = test.words;
    test.plan.apart = APART_MESSAGES;
    for (test.mechanism = 0; ok && test.mechanism < SS_MECHANISMS; ++test.mechanism) {
        ok = LIST_ADD(tests, test, error);
    }
    for (uint32_t i = 0; ok && i < PARTS_MOST_FOLLOWED; ++i) {
        ok = LIST_ADD(tests, test, error);
    }
    return ok;
}

void parts_follow_failures(Sweep *sweep, const Table *table) {
    static const Column sides[][2] = {
        {COLUMN_STATUS, COLUMN_POLICY}, {COLUMN_REF_CHECK, COLUMN_REF_POLICY}, {COLUMN_CMP_CHECK, COLUMN_CMP_POLICY}};
    Job *const job = sweep->runner.job;
    PartTest *const tests = job_task(job, 0);
    const size_t room = (job->offsets[JOB_PARTS] - job->offsets[JOB_TASKS]) / sizeof *tests;
    for (size_t i = 0; i < table->rows * COUNT_OF(sides) && job->task_count < room; ++i) {
        const size_t row = i / COUNT_OF(sides);
        const Column *const side = sides[i % COUNT_OF(sides)];
        Problem problem = settings_problem(PRIMITIVE_SCAN, (Settings){[FIELD_TYPE] = "i32"});
        if (status_is_bad((Status)row_word(table, row, side[0], &STATUS_NAMES, STATUS_PASS)) &&
            table_filled(table, row, side[1]) && row_problem(table, row, &problem) &&
            make_arithmetic(&tests[job->task_count], &problem, table_get(table, row, side[1]), NULL,
                            &sweep->provenance.device, tests, job->task_count)) {
            sweep->tasks = ++job->task_count;
        }
    }
}

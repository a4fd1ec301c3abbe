/* Traced kernels on the emulator, whose clock counts events: they stay right, and their records add up. */
#include "engine/cuda/compiler.h"
#include "engine/emu/emulator.h"
#include "engine/engines/engine.h"
#include "engine/engines/notation.h"
#include "engine/table/formats.h"
#include "engine/trace/trace.h"
#include "engine/verify/check.h"
#include "tests/support/harness.h"

#include <stdlib.h>

#define CHECK(call)                                                                                                    \
    if (!(call)) {                                                                                                     \
        fail_msg("%s", error.message);                                                                                 \
        abort();                                                                                                       \
    }

enum { TILES = 600, TILE_ITEMS = 256 };

static Plan plan_of(Primitive primitive, const char *text, const Device *device) {
    const Problem problem = problem_normalise((Problem){.primitive = primitive,
                                                        .type = TYPE_I32,
                                                        .key_type = TYPE_I16,
                                                        .length_type = TYPE_I32,
                                                        .n = (uint64_t)TILES * TILE_ITEMS - 3});
    Policy policy;
    Plan plan = {{0}};
    Error error;
    CHECK(policy_parse(text, &problem, &policy, &error) &&
          plan_make(&plan, &problem, &policy, &device->info.limits, &device->info, &error))
    return plan;
}

/* False if the trace cannot be read. */
static bool run_traced(Primitive primitive, const char *policy, bool traced, Trace *trace, Plan *plan, Error *reason) {
    static const Path trees[PLAN_MOST_SOURCES];
    const DataSpec data_spec = data_spec_for_timing(16, 1);
    Sources sources;
    Device *device = NULL;
    Error error;
    CHECK(sources_load(&sources, NULL, &error) && emulator_open(&sources, &device, &error))
    Engines engines = {device, trees};
    Fixture fixture = {device};
    Call call;
    CheckSummary summary;
    *plan = plan_of(primitive, policy, device);
    plan->traced = traced;
    CHECK(engines_expect(&engines, plan, 0, &error) && engines_start(&engines, &error) &&
          fixture_place(&fixture, &plan->problem, &(Placement){0}, &error) &&
          fixture_new_workspace(&fixture, trace_workspace_bytes(plan, device->info.sm_count), &error) &&
          fixture_fill_inputs(&fixture, &plan->problem, &data_spec, &error) &&
          fixture_poison_outputs(&fixture, 0x91, &error))
    const Buffers buffers = fixture_buffers(&fixture);
    CHECK(call_prepare(&engines, plan, &buffers, &fixture.workspace, &call, &error) && call_queue(&call, &error) &&
          check_fixture(&fixture, &(CheckRequest){&plan->problem, &data_spec, plan->geometry, INT32_MAX}, &summary,
                        &error))
    const bool read = trace_read(trace, device, plan, &fixture.workspace, 1000, reason);
    engines_close(&engines);
    fixture_free(&fixture);
    device->ops->close(device);
    sources_free(&sources);
    return read;
}

static void expect_order(const Trace *trace, const SsMark *marks, size_t count) {
    uint64_t seen[TILES] = {0};
    assert_int_equal(trace->tile_count, TILES);
    for (const TileTimes *tile = trace->tiles; tile < trace->tiles + TILES; ++tile) {
        assert_int_equal(++seen[tile->tile], 1);
        for (size_t i = 1; i < count; ++i) {
            assert_in_range(tile->at[marks[i]], tile->at[marks[i - 1]], UINT32_MAX);
        }
        assert_true(tile->at[SS_MARK_WRITTEN] > tile->at[SS_MARK_BEGUN]);
    }
}

static void expect_no_overlap(void *context, const StepTime *step_time) {
    uint32_t *const ends = context;
    assert_in_range(step_time->begin_ns, ends[step_time->row], step_time->end_ns - 1);
    ends[step_time->row] = step_time->end_ns;
}

static void expect_whole_figures(const Trace *trace, const Plan *plan) {
    Figures figures = figures_none();
    shares_of_trace(trace, plan, &figures);
    const double *const of = figures.of;
    const bool ahead = plan->policy.algorithm == ALGORITHM_LOOKAHEAD;
    const double whole = of[COLUMN_TILE_WORK] + of[COLUMN_TILE_WAIT_TICKET] + of[COLUMN_TILE_WAIT_LOAD] +
                         of[COLUMN_TILE_WAIT_WARPS] + of[COLUMN_TILE_WAIT_PREFIX] +
                         (ahead ? of[COLUMN_TILE_WAIT_STORE] : 0);
    assert_float_equal(whole, 100, 1e-3F);
    assert_int_equal(isnan(of[COLUMN_REDUCE_WORK]) == 0, ahead);
    assert_true(of[COLUMN_POLLS_PER_TILE] > of[COLUMN_WINDOWS_PER_TILE] && of[COLUMN_WINDOWS_PER_TILE] > 0.99);
    assert_true(of[COLUMN_KIB_IN_FLIGHT] > 0 && of[COLUMN_KIB_IN_FLIGHT] < of[COLUMN_KIB_HELD]);
    for (size_t i = 0; i < trace->sms.count; ++i) {
        uint32_t ends[80] = {0};
        steps_walk(LIST_AT(&trace->sms, const SmTrace, i), expect_no_overlap, ends);
    }
}

TEST(lookahead_marks_every_tile_in_order) {
    static const SsMark marks[] = {SS_MARK_BEGUN,    SS_MARK_TICKETED, SS_MARK_ISSUED,  SS_MARK_LANDED, SS_MARK_LOADED,
                                   SS_MARK_GATHERED, SS_MARK_PREFIXED, SS_MARK_SCANNED, SS_MARK_WRITTEN};
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        Trace trace = {0};
        Plan plan;
        assert_true(run_traced(primitive,
                               primitive % 2 == 0 ? "lookahead:warps=2,items=4,stages=3"
                                                  : "lookahead:warps=2,items=4,stages=5,copy=async",
                               true, &trace, &plan, &(Error){0}));
        expect_order(&trace, marks, COUNT_OF(marks));
        expect_whole_figures(&trace, &plan);
        size_t seen_early = 0;
        for (size_t i = 0; i < TILES; ++i) {
            seen_early += trace.tiles[i].at[SS_MARK_LANDED] < trace.tiles[i].at[SS_MARK_LOADED];
        }
        assert_in_range(seen_early, 1, TILES - 1);
        trace_free(&trace);
    }
}

TEST(lookback_marks_every_tile_in_order) {
    static const SsMark marks[] = {SS_MARK_BEGUN,    SS_MARK_TICKETED, SS_MARK_LOADED, SS_MARK_REDUCED,
                                   SS_MARK_GATHERED, SS_MARK_FOLDED,   SS_MARK_WRITTEN};
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        Trace trace = {0};
        Plan plan;
        assert_true(run_traced(primitive, "lookback:threads=64,items=4", true, &trace, &plan, &(Error){0}));
        expect_order(&trace, marks, COUNT_OF(marks));
        expect_whole_figures(&trace, &plan);
        trace_free(&trace);
    }
}

TEST(traced_lookback_keeps_the_blocks_of_the_plain_one) {
    const Device device = {.info = {.limits = sm_limits(90)}};
    CudaApi api = {0};
    Sources sources;
    Error error;
    Text binaries[2] = {{0}};
    Plan plan = plan_of(PRIMITIVE_SCAN, "lookback:threads=256,items=36", &device);
    KernelSpec plain = kernel_spec(&plan);
    plan.traced = true;
    KernelSpec traced = kernel_spec(&plan);
    CHECK(cuda_open(&api, LIBRARY_NVRTC, &error) && sources_load(&sources, NULL, &error) &&
          compiler_build(&api, &sources, &plain, PURPOSE_RUN, &binaries[0], &error) &&
          compiler_build_traced(&api, &sources, &traced, &device.info.limits, &binaries[1], &error))
    assert_true(binaries[1].length > binaries[0].length);
    assert_int_equal(
        geometry_blocks_per_sm(&plan.geometry, &device.info.limits, compiler_resources(&binaries[0]).registers),
        geometry_blocks_per_sm(&plan.geometry, &device.info.limits, compiler_resources(&binaries[1]).registers));
    kernel_spec_free(&plain);
    kernel_spec_free(&traced);
    text_free(&binaries[0]);
    text_free(&binaries[1]);
    sources_free(&sources);
}

TEST(a_plain_kernel_records_nothing) {
    Trace trace = {0};
    Plan plan;
    Error error;
    assert_false(run_traced(PRIMITIVE_SCAN, "lookback:threads=64,items=4", false, &trace, &plan, &error));
    assert_contains(error.message, "left no record");
    trace_free(&trace);
}

TEST(a_timeline_survives_its_cell_and_chrome_gets_json) {
    Trace trace = {0};
    Plan plan;
    Timeline timelines[2];
    Text cells[2] = {{0}};
    ChromeTrace chrome = {0};
    assert_true(run_traced(PRIMITIVE_SCAN, "lookahead:warps=2,items=4,stages=3", true, &trace, &plan, &(Error){0}));
    timeline_choose(&timelines[0], &trace);
    timeline_write(&timelines[0], &cells[0]);
    assert_true(timeline_parse(&timelines[1], text_string(&cells[0])));
    timeline_write(&timelines[1], &cells[1]);
    assert_string_equal(text_string(&cells[0]), text_string(&cells[1]));
    assert_int_equal(timeline_end_ns(&timelines[1]), timeline_end_ns(&timelines[0]));
    assert_false(timeline_parse(&timelines[1], "lookahead 0 3 1/0 0 3 1 1 1 1 1 1 1 1 1 1 1 1"));
    assert_false(timeline_parse(&timelines[1], "lookahead 0 3 1/0 0 0 1 1"));
    assert_false(timeline_parse(&timelines[1], "lookahead 0 3 2/0 0 0 1 1 1 1 1 1 1 1 1 1 1 1"));

    chrome_add(&chrome, "a \"name\"\\", &trace);
    chrome_finish(&chrome);
    json_t *const root = json_loads(text_string(&chrome.json), 0, NULL);
    const json_t *const events = json_object_get(root, "traceEvents");
    assert_non_null(json_find_named(events, "name", "waits for the prefix"));
    assert_contains(json_string_value(json_object_get(json_object_get(json_array_get(events, 0), "args"), "name")),
                    "a \"name\"\\, SM ");
    assert_contains(text_string(&chrome.json), "tiles are left out");
    assert_int_equal(chrome.processes, trace.sms.count);
    json_decref(root);
    text_free(&chrome.json);
    text_free(&cells[0]);
    text_free(&cells[1]);
    trace_free(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookahead_marks_every_tile_in_order),
        cmocka_unit_test(lookback_marks_every_tile_in_order),
        cmocka_unit_test(traced_lookback_keeps_the_blocks_of_the_plain_one),
        cmocka_unit_test(a_plain_kernel_records_nothing),
        cmocka_unit_test(a_timeline_survives_its_cell_and_chrome_gets_json),
    };
    return RUN_TESTS(tests);
}

/* The standalone programs. One that fails on sound kernels would confirm any defect, so a seeded sample must pass.
 * Without a GPU they are only compiled, and only under SCANSCOPE_TEST_LONG. */
#include "engine/cuda/gpu.h"
#include "engine/engines/kernel_file.h"
#include "engine/engines/source.h"
#include "engine/jobs/verify/verify.h"
#include "engine/repro/repro.h"
#include "tests/kernels/gpu_faults.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ITEMS = 100003 }; /* a race's program checks a thousand launches on the host */

static uint64_t number_from(const char *variable, uint64_t usual) {
    assert_true(getenv(variable) == NULL || text_to_u64(getenv(variable), &usual));
    return usual;
}

static DeviceInfo device_to_use(void) {
    DeviceInfo device = {.limits = sm_limits(SM_DEFAULT), .sm_count = 132, .memory_bytes = (uint64_t)1 << 36};
    CudaApi api = {0};
    uint32_t count = 0;
    assert_true(!harness_has_gpu() ||
                (gpu_count(&api, &count, &(Error){0}) && gpu_describe(&api, 0, &device, &(Error){0})));
    return device;
}

typedef struct {
    Repro repro;
    char said[ERROR_MESSAGE_BYTES];
    Program program;
    bool is_built;
} Draw;

typedef struct {
    Sources sources;
    List draws;
} Draws;

static const char *tree(void) {
    return getenv("CCCL") != NULL ? getenv("CCCL") : "";
}

static Opened *open_source(const Engine *engine, const Sources *sources) {
    List problems = {0};
    Text answers = {0};
    Error error;
    assert_true(engine->source->list_questions(&(Axes){0}, &problems, &error));
    const SourceWork work = {tree(), sources, problems.items, problems.count * sizeof(Problem)};
    Opened *const opened = engine->source->ask(&work, &answers, &error) ? engine->source->open(&answers, &error) : NULL;
    assert_non_null(opened);
    list_free(&problems);
    text_free(&answers);
    return opened;
}

/* Few cases have a form or surroundings of their own, so each draw first takes one of those kinds in turn. */
static uint32_t kind_of(const Case *item) {
    return item->plan.form != CALL_PLAIN                                  ? item->plan.form
           : item->surroundings != AMID_NOTHING                           ? CALL_FORM_COUNT + item->surroundings
           : item->trial == TRIAL_GRAPH || item->trial == TRIAL_CONTENDED ? 2 * CALL_FORM_COUNT + item->trial % 2
                                                                          : CALL_PLAIN;
}

/* Releases of CUB do fail a watched operator, and some a call on no items with 64-bit offsets. */
static bool is_drawable(const Case *item) {
    return item->skip[0] == '\0' && item->plan.form != CALL_WATCHED_OPERATOR &&
           !(item->plan.wide_offsets && item->plan.problem.n < 40);
}

/* Its launches are not observed here, so its cases get the usual tile. */
static void name_example(const char *path, List *observed, Request *request) {
    KernelFile file;
    assert_true(kernel_file_read(path, &file, &(Error){0}));
    const Observed nothing = {.file = file.stated.label};
    LIST_PUSH(observed, nothing);
    request->observed = observed;
    request->subject.source = path;
    axes_default(&request->axes, FIELD_PRIMITIVE, "scan");
    axes_default(&request->axes, FIELD_TYPE, "i64,u8,f32");
    kernel_file_free(&file);
}

static void draw_from(EngineId engine, uint64_t count, Random *random, Draws *sample) {
    const DeviceInfo device = device_to_use();
    Opened *const opened = ENGINES[engine]->source != NULL ? open_source(ENGINES[engine], &sample->sources) : NULL;
    const bool is_file = ENGINES[engine]->file != NULL;
    const Path example = path_join(harness_source_folder(), "examples/kernels/lookback.cu");
    Request request = {.subject = {.engine = engine, .opened = opened}, .level = LEVEL_FULL, .seed = 1};
    List observed = {0};
    if (is_file) {
        name_example(example.text, &observed, &request);
    }
    List cases = {0};
    Text warnings = {0};
    Error error;
    assert_true(verify_plan(&request, &device, &cases, &warnings, &error));
    for (uint64_t drawn = 0, kind = random_next(random); drawn < count; kind += 7) {
        for (size_t tries = 0; tries < cases.count; ++tries) {
            const Case *const item = LIST_AT(&cases, const Case, random_next(random) % cases.count);
            const uint32_t wanted = drawn % 2 == 0 ? (uint32_t)(kind % (2 * CALL_FORM_COUNT + 2)) : CALL_PLAIN;
            Draw draw = {{*item,
                          (uint32_t)(random_next(random) % MAX(MIN(item->rounds, 3), 1)),
                          true,
                          {STATUS_FAIL, " written "},
                          device}};
            draw.repro.item.plan.problem.n = MIN(item->plan.problem.n, MOST_ITEMS);
            FORMAT(draw.repro.source.text, "%s", is_file ? example.text : tree());
            if (is_drawable(item) && kind_of(item) == wanted &&
                repro_write(&draw.repro, &sample->sources, &draw.program, &error)) {
                LIST_PUSH(&sample->draws, draw);
                ++drawn;
                break;
            }
        }
    }
    list_free(&cases);
    list_free(&observed);
    text_free(&warnings);
    if (opened != NULL) {
        ENGINES[engine]->source->close(opened);
    }
}

static void build(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Draws *const sample = context;
    Draw *const draw = LIST_AT(&sample->draws, Draw, number);
    const char *const folder = draw->program.name.text;
    Error error = {ERROR_NONE, "compiled"};
    draw->is_built = folder_create(folder, &error) && program_build(&draw->program, &sample->sources, folder, &error);
    FORMAT(draw->said, "%s", error.message);
}

TEST(programs_of_sound_kernels_pass) {
    const bool has_gpu = harness_has_gpu();
    Random random = {number_from("SCANSCOPE_TEST_SEED", 1), 0};
    Draws sample = {{0}};
    size_t wrong = 0;
    Error error;
    assert_true(sources_load(&sample.sources, NULL, &error));
    for (EngineId engine = 0; engine < ENGINE_COUNT; ++engine) {
        draw_from(engine, number_from("SCANSCOPE_TEST_DRAWS", has_gpu ? 8 : 2), &random, &sample);
    }
    pool_run(sample.draws.count, build, &sample);
    for (Draw *draw = sample.draws.items; draw < LIST_AT(&sample.draws, Draw, sample.draws.count); ++draw) {
        const Case *const item = &draw->repro.item;
        if (draw->is_built && has_gpu) {
            (void)program_run(&draw->program, draw->program.name.text, draw->said, sizeof draw->said);
        }
        print_message("%s, %s, %s: %s\n", ENGINES[item->plan.engine]->name, problem_text(&item->plan.problem).text,
                      item->name, draw->said);
        (void)fflush(stdout);
        wrong += strcmp(draw->said, has_gpu ? "PASS" : "compiled") != 0;
        program_free(&draw->program);
    }
    list_free(&sample.draws);
    sources_free(&sample.sources);
    assert_int_equal(wrong, 0);
}

/* The command in the row is run as a user would run it. */
static void expect_program(const char *flags, const char *failure) {
    if (!harness_has_gpu()) {
        skip();
    }
    (void)expect_exit(1, "scanscope verify --kernels planted --timeout 1 --repro \"it's here\" --output out.csv %s",
                      flags);
    Table table = read_table("out.csv");
    assert_contains(table_get(&table, 0, COLUMN_REPRO_NOTE), failure);
    assert_contains(expect_exit(1, "%s", table_get(&table, 0, COLUMN_REPRO_COMMAND)).out, failure);
    table_free(&table);
}

TEST(a_wrong_result_has_its_program) {
    plant(SHORT_FIRST_TILE);
    expect_program(PLANTED_PROBLEM " --algorithm lookahead", "FAIL: a wrong item");
}

TEST(a_hang_has_its_program) {
    plant(SILENT_LOOKBACK);
    expect_program(PLANTED_PROBLEM " --algorithm lookback --case random:values=ones", "FAIL: the kernel hangs");
}

TEST(an_idle_read_has_its_program) {
    plant(READS_PAST_THE_END);
    expect_program(
        "--primitive scan --type i32 --op sum --profile generic --algorithm lookback --case unmapped-after:round=1",
        "FAIL: the kernel faulted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_of_sound_kernels_pass),
        cmocka_unit_test(a_wrong_result_has_its_program),
        cmocka_unit_test(a_hang_has_its_program),
        cmocka_unit_test(an_idle_read_has_its_program),
    };
    return harness_has_gpu() || getenv("SCANSCOPE_TEST_LONG") != NULL ? RUN_TESTS(tests) : EXIT_SKIPPED;
}

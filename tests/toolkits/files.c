/* Compiles files as --source would, with the real nvcc, and loads them. Some also become the program that finds the
 * line of a hang. No GPU is needed.
 *   files STRIDE      a stride of 1 takes every sample */
#include "engine/engines/source/parts.h"
#include "engine/repro/locate.h"
#include "tests/toolkits/samples.h"
#include "tuning/problem/sm.h"
#include "util/pool.h"

#include <stdio.h>

#define EXAMPLE(name) SOURCE_DIR "/examples/kernels/" name ".cu"
#define LOOPS SOURCE_DIR "/tests/data/one_thread.cu"

/* With a stride of 3, each example is taken. */
static const struct {
    const char *path;
    Problem problem;
    const char *type, *out_type; /* NULL leaves the problem's */
    CallForm form;
} samples[] = {
    {EXAMPLE("lookback"), PROBLEM(SCAN, I64, .op = OP_SUM, .inclusive = true)},
    {EXAMPLE("lookback"), PROBLEM(SCAN, F32, .op = OP_MAX), .form = CALL_WATCHED_OPERATOR},
    {EXAMPLE("lookback"), PROBLEM(SCAN, U8, .op = OP_LAST)},
    {EXAMPLE("three_pass"), PROBLEM(SCAN, I8, .op = OP_FILE), "f32+i32"},
    {EXAMPLE("three_pass"), PROBLEM(SCAN, F16, .op = OP_SUM)},
    {EXAMPLE("three_pass"), PROBLEM(SCAN, BOOL, .op = OP_SUM)},
    {EXAMPLE("thrust"), PROBLEM(SCAN, I64, .op = OP_SUM, .inclusive = true)},
    {LOOPS, PROBLEM(REDUCE_BY_KEY, C32, .op = OP_PROD)},
    {LOOPS, PROBLEM(SCAN_BY_KEY, U8, .op = OP_MAX), NULL, "i64"},
    {LOOPS, PROBLEM(PARTITION, BF16, .has_where = true, .where = {"x < 2.5"}), .form = CALL_WATCHED_PREDICATE},
    {LOOPS, PROBLEM(SELECT, I8, .op = OP_SUM), "u8+f64"},
    {LOOPS, PROBLEM(RLE, F16, .op = OP_SUM)},
    {LOOPS, PROBLEM(UNIQUE, I64, .op = OP_SUM)},
    {LOOPS, PROBLEM(UNIQUE_BY_KEY, F16, .op = OP_SUM)},
    {LOOPS, PROBLEM(SEGMENTED_SCAN, F16, .op = OP_SUM)},
    {LOOPS, PROBLEM(THREE_WAY_PARTITION, F16, .op = OP_SUM)},
    {LOOPS, PROBLEM(NON_TRIVIAL_RUNS, I8, .op = OP_SUM)},
    {LOOPS, PROBLEM(SCAN_BY_KEY, I8, .op = OP_SUM), "i32+f64"},
};

typedef struct {
    Sources sources;
    uint64_t stride;
    Plan plans[COUNT_OF(samples)];
    bool has_failed[COUNT_OF(samples)];
} Trials;

static bool make_plan(size_t index, Plan *plan, Error *error) {
    KernelFile file;
    const bool ok = kernel_file_read(samples[index].path, &file, error);
    *plan = (Plan){samples[index].problem, .device_sm = SM_DEFAULT, .engine = ENGINE_SOURCE,
                   .form = samples[index].form, .stated = file.stated};
    kernel_file_free(&file);
    return ok && complete_problem(&plan->problem, samples[index].type, samples[index].out_type, error);
}

static void ignore_watch(bool is_on) {
    (void)is_on;
}

static bool load_object(const Trials *trials, size_t index, Error *error) {
    Device device = {.info.limits.sm = SM_DEFAULT, .sources = &trials->sources, .watch = ignore_watch};
    const Object *object = NULL;
    void *const objects = objects_open(&device, samples[index].path, false);
    const bool ok = objects_expect(objects, &trials->plans[index], 0, error) && objects_start(objects, error) &&
                    objects_get(objects, &trials->plans[index], &object, error);
    objects_close(objects);
    return ok;
}

static bool build_program(const Trials *trials, size_t index, Error *error) {
    Repro repro = {{trials->plans[index], .name = "random", .rounds = 1},
                   .outcome = {STATUS_HANG},
                   .device.limits = sm_limits(SM_DEFAULT)};
    Program program = {{""}};
    Path folder;
    FORMAT(repro.source.text, "%s", samples[index].path);
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const bool is_written = repro_write(&repro, &trials->sources, &program, error);
    const bool ok = is_written ? locate_build(&repro, &program, &trials->sources, folder.text, error)
                               : error->kind == ERROR_UNAVAILABLE; /* some problems have no program */
    folder_remove(folder.text);
    program_free(&program);
    return ok;
}

static void try_sample(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Trials *const trials = context;
    const size_t index = number * trials->stride;
    Error error = {ERROR_NONE, ""};
    trials->has_failed[index] = !load_object(trials, index, &error) || !build_program(trials, index, &error);
    (void)printf("%s, %s: %s %s\n", path_name(samples[index].path), problem_text(&trials->plans[index].problem).text,
                 trials->has_failed[index] ? "FAILED" : "compiled", error.message);
}

int main(int argc, char **argv) {
    static Trials trials;
    Error error = {ERROR_NONE, "usage: files STRIDE"};
    bool ok = argc == 2 && text_to_u64(argv[1], &trials.stride) && trials.stride > 0 &&
              sources_load(&trials.sources, NULL, &error);
    for (size_t i = 0; ok && i < COUNT_OF(samples); ++i) {
        ok = make_plan(i, &trials.plans[i], &error);
    }
    if (!ok) {
        (void)fprintf(stderr, "files: %s\n", error.message);
        return 2;
    }
    pool_run((COUNT_OF(samples) - 1) / trials.stride + 1, try_sample, &trials);
    sources_free(&trials.sources);
    return memchr(trials.has_failed, true, sizeof trials.has_failed) != NULL;
}

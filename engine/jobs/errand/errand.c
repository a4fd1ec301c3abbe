#include "engine/jobs/errand/errand.h"

#include "engine/worker/worker.h"
#include "util/clock.h"

enum { PART_OUTPUT, PART_PLANS, MOST_OUTPUT_BYTES = 64 << 20 };

typedef struct {
    size_t plan_count; /* 0 to ask the tree */
    Axis sms;
} Task;

typedef struct {
    Cccl cccl;
    size_t output_bytes;
} Result;

static bool run(Worker *worker, void *untyped, size_t number, void *result, Error *error) {
    (void)number;
    const Task *const task = untyped;
    const List plans = {job_part(worker->job, PART_PLANS), task->plan_count};
    Result *const own = result;
    Sources sources = {0};
    Text output = {0};
    const bool ok =
        cccl_open(&own->cccl, worker->job->trees[0].text, error) &&
        sources_load(&sources, worker->job->kernels.text, error) &&
        (plans.count == 0 ? tree_ask(&own->cccl, &sources, &output, error)
                          : code_compile(&own->cccl, &sources, &plans, &task->sms, &output, error)) &&
        (output.length <= MOST_OUTPUT_BYTES ||
         FAIL(error, ERROR_INPUT, "the tree's answers take more than %s", bytes_text(MOST_OUTPUT_BYTES).text));
    own->output_bytes = ok ? output.length : 0;
    memcpy(job_part(worker->job, PART_OUTPUT), text_string(&output), own->output_bytes);
    text_free(&output);
    sources_free(&sources);
    return ok;
}

const JobType ERRAND_JOB = {"errand", sizeof(Task), sizeof(Result), .needs_no_device = true, .run = run};

void errand_compile(Errand *errand, const char *folder, const char *kernels, const List *plans, const Axis *sms) {
    const Task task = {plans->count, *sms};
    const Blob parts[JOB_PARTS] = {[PART_OUTPUT] = {NULL, MOST_OUTPUT_BYTES},
                                   [PART_PLANS] = {plans->items, plans->count * sizeof(Plan)},
                                   [JOB_TASKS] = {&task, sizeof task}};
    Job settings = {0};
    FORMAT(settings.trees[0].text, "%s", folder);
    FORMAT(settings.kernels.text, "%s", kernels != NULL ? kernels : "");
    *errand = (Errand){.started = clock_seconds()};
    errand->state = runner_open(&errand->runner, &ERRAND_JOB, &settings, parts, true, &errand->error) ? ERRAND_RUNNING
                                                                                                      : ERRAND_FAILED;
    errand_pump(errand, 0);
}

void errand_ask(Errand *errand, const char *folder, const char *kernels) {
    errand_compile(errand, folder, kernels, &(List){0}, &(Axis){0});
}

static bool take_result(Errand *errand) {
    const Result *const result = errand->runner.result;
    const Task *const task = job_task(errand->runner.job, 0);
    text_add(&errand->kernels, job_part(errand->runner.job, PART_OUTPUT), result->output_bytes);
    return (!errand->kernels.failed || FAIL_NO_MEMORY(&errand->error)) &&
           (task->plan_count > 0 || tree_read(&errand->tree, &result->cccl, &errand->kernels, &errand->error));
}

void errand_pump(Errand *errand, int32_t wait_ms) {
    const RunnerEvent event = errand->state == ERRAND_RUNNING ? runner_next(&errand->runner, wait_ms) : EVENT_NOTHING;
    if (event != EVENT_NOTHING) {
        errand->error = errand->runner.error;
        errand->state = event == EVENT_RESULT && take_result(errand) ? ERRAND_DONE : ERRAND_FAILED;
        runner_close(&errand->runner);
    }
}

void errand_free(Errand *errand) {
    runner_close(&errand->runner);
    tree_free(&errand->tree);
    text_free(&errand->kernels);
    *errand = (Errand){0};
}

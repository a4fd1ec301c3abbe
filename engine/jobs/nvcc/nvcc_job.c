#include "engine/jobs/nvcc/nvcc_job.h"

#include "engine/worker/worker.h"
#include "util/clock.h"

enum { PART_OUTPUT, PART_ITEMS, PART_TEXT, MOST_OUTPUT_BYTES = 64 << 20 };

typedef enum { NVCC_JOB_ASK, NVCC_JOB_COMPILE, NVCC_JOB_PROVE } NvccJobKind;

typedef struct {
    NvccJobKind kind;
    size_t count; /* of problems, plans, or a selector's uses */
    Axis sms;
} Task;

typedef struct {
    Cccl cccl;
    size_t output_bytes;
} Result;

static bool work(Job *job, const Task *task, const Cccl *cccl, const Sources *sources, Text *output, Error *error) {
    const List items = {job_part(job, PART_ITEMS), task->count};
    switch (task->kind) {
    case NVCC_JOB_ASK:
        return tree_ask(cccl, sources, &items, output, error);
    case NVCC_JOB_COMPILE:
        return code_compile(cccl, sources, &items, &task->sms, output, error);
    case NVCC_JOB_PROVE:
        break;
    }
    return selectors_compile(cccl, sources, job_part(job, PART_TEXT), &items, error);
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    Result *const own = result;
    Sources sources = {0};
    Text output = {0};
    const bool ok =
        cccl_open(&own->cccl, worker->job->trees[0].text, error) &&
        sources_load(&sources, worker->job->kernels.text, error) &&
        work(worker->job, task, &own->cccl, &sources, &output, error) &&
        (output.length <= MOST_OUTPUT_BYTES ||
         FAIL(error, ERROR_INPUT, "the tree's answers take more than %s", bytes_text(MOST_OUTPUT_BYTES).text));
    own->output_bytes = ok ? output.length : 0;
    memcpy(job_part(worker->job, PART_OUTPUT), text_string(&output), own->output_bytes);
    text_free(&output);
    sources_free(&sources);
    return ok;
}

const JobType NVCC_JOB = {"nvcc_job", sizeof(Task), sizeof(Result), .needs_no_device = true, .run = run};

static void start(NvccJob *nvcc_job, const char *folder, const char *kernels, const Task *task, Blob items, Blob text) {
    const Blob parts[JOB_PARTS] = {[PART_OUTPUT] = {NULL, MOST_OUTPUT_BYTES},
                                   [PART_ITEMS] = items,
                                   [PART_TEXT] = text,
                                   [JOB_TASKS] = {task, sizeof *task}};
    Job settings = {0};
    FORMAT(settings.trees[0].text, "%s", folder);
    FORMAT(settings.kernels.text, "%s", kernels != NULL ? kernels : "");
    *nvcc_job = (NvccJob){.started = clock_seconds()};
    nvcc_job->state = runner_open(&nvcc_job->runner, &NVCC_JOB, &settings, parts, true, &nvcc_job->error)
                          ? NVCC_JOB_RUNNING
                          : NVCC_JOB_FAILED;
    nvcc_job_pump(nvcc_job, 0);
}

void nvcc_job_ask(NvccJob *nvcc_job, const char *folder, const char *kernels, const Axes *axes) {
    List subjects = {0};
    *nvcc_job = (NvccJob){NVCC_JOB_FAILED};
    if (subjects_of_axes(axes, &subjects, &nvcc_job->error)) {
        start(nvcc_job, folder, kernels, &(Task){NVCC_JOB_ASK, subjects.count},
              (Blob){subjects.items, subjects.count * sizeof(Problem)}, (Blob){0});
    }
    list_free(&subjects);
}

void nvcc_job_compile(NvccJob *nvcc_job, const char *folder, const char *kernels, const List *plans, const Axis *sms) {
    start(nvcc_job, folder, kernels, &(Task){NVCC_JOB_COMPILE, plans->count, *sms},
          (Blob){plans->items, plans->count * sizeof(Plan)}, (Blob){0});
}

void nvcc_job_prove(NvccJob *nvcc_job, const char *folder, const char *kernels, const Selectors *selectors) {
    const List *const uses = &selectors->uses;
    start(nvcc_job, folder, kernels, &(Task){NVCC_JOB_PROVE, uses->count},
          (Blob){uses->items, uses->count * sizeof(SelectorUse)},
          (Blob){text_string(&selectors->text), selectors->text.length + 1});
}

static bool take_result(NvccJob *nvcc_job) {
    const Result *const result = nvcc_job->runner.result;
    const Task *const task = job_task(nvcc_job->runner.job, 0);
    nvcc_job->tree.cccl = result->cccl;
    text_add(&nvcc_job->kernels, job_part(nvcc_job->runner.job, PART_OUTPUT), result->output_bytes);
    return (!nvcc_job->kernels.failed || FAIL_NO_MEMORY(&nvcc_job->error)) &&
           (task->kind != NVCC_JOB_ASK ||
            tree_read(&nvcc_job->tree, &result->cccl, &nvcc_job->kernels, &nvcc_job->error));
}

void nvcc_job_pump(NvccJob *nvcc_job, int32_t wait_ms) {
    const RunnerEvent event =
        nvcc_job->state == NVCC_JOB_RUNNING ? runner_next(&nvcc_job->runner, wait_ms) : EVENT_NOTHING;
    if (event != EVENT_NOTHING) {
        nvcc_job->error = nvcc_job->runner.error;
        nvcc_job->state = event == EVENT_RESULT && take_result(nvcc_job) ? NVCC_JOB_DONE : NVCC_JOB_FAILED;
        runner_close(&nvcc_job->runner);
    }
}

void nvcc_job_free(NvccJob *nvcc_job) {
    runner_close(&nvcc_job->runner);
    tree_free(&nvcc_job->tree);
    text_free(&nvcc_job->kernels);
    *nvcc_job = (NvccJob){0};
}

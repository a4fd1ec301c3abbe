#include "engine/jobs/errand/errand.h"

#include "engine/worker/worker.h"
#include "util/clock.h"

enum { PART_OUTPUT, PART_ITEMS, PART_TEXT, MOST_OUTPUT_BYTES = 64 << 20 };

typedef enum { ERRAND_ASK, ERRAND_COMPILE, ERRAND_PROVE } ErrandKind;

typedef struct {
    ErrandKind kind;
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
    case ERRAND_ASK:
        return tree_ask(cccl, sources, &items, output, error);
    case ERRAND_COMPILE:
        return code_compile(cccl, sources, &items, &task->sms, output, error);
    case ERRAND_PROVE:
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

const JobType ERRAND_JOB = {"errand", sizeof(Task), sizeof(Result), .needs_no_device = true, .run = run};

static void start(Errand *errand, const char *folder, const char *kernels, const Task *task, Blob items, Blob text) {
    const Blob parts[JOB_PARTS] = {[PART_OUTPUT] = {NULL, MOST_OUTPUT_BYTES},
                                   [PART_ITEMS] = items,
                                   [PART_TEXT] = text,
                                   [JOB_TASKS] = {task, sizeof *task}};
    Job settings = {0};
    FORMAT(settings.trees[0].text, "%s", folder);
    FORMAT(settings.kernels.text, "%s", kernels != NULL ? kernels : "");
    *errand = (Errand){.started = clock_seconds()};
    errand->state = runner_open(&errand->runner, &ERRAND_JOB, &settings, parts, true, &errand->error) ? ERRAND_RUNNING
                                                                                                      : ERRAND_FAILED;
    errand_pump(errand, 0);
}

void errand_ask(Errand *errand, const char *folder, const char *kernels, const Axes *axes) {
    List subjects = {0};
    *errand = (Errand){ERRAND_FAILED};
    if (subjects_of_axes(axes, &subjects, &errand->error)) {
        start(errand, folder, kernels, &(Task){ERRAND_ASK, subjects.count},
              (Blob){subjects.items, subjects.count * sizeof(Problem)}, (Blob){0});
    }
    list_free(&subjects);
}

void errand_compile(Errand *errand, const char *folder, const char *kernels, const List *plans, const Axis *sms) {
    start(errand, folder, kernels, &(Task){ERRAND_COMPILE, plans->count, *sms},
          (Blob){plans->items, plans->count * sizeof(Plan)}, (Blob){0});
}

void errand_prove(Errand *errand, const char *folder, const char *kernels, const Selectors *selectors) {
    const List *const uses = &selectors->uses;
    start(errand, folder, kernels, &(Task){ERRAND_PROVE, uses->count},
          (Blob){uses->items, uses->count * sizeof(SelectorUse)},
          (Blob){text_string(&selectors->text), selectors->text.length + 1});
}

static bool take_result(Errand *errand) {
    const Result *const result = errand->runner.result;
    const Task *const task = job_task(errand->runner.job, 0);
    errand->tree.cccl = result->cccl;
    text_add(&errand->kernels, job_part(errand->runner.job, PART_OUTPUT), result->output_bytes);
    return (!errand->kernels.failed || FAIL_NO_MEMORY(&errand->error)) &&
           (task->kind != ERRAND_ASK || tree_read(&errand->tree, &result->cccl, &errand->kernels, &errand->error));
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

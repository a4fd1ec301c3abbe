#include "engine/jobs/source/source_job.h"

#include "engine/worker/worker.h"
#include "util/clock.h"

enum { PART_OUTPUT, PART_ITEMS, PART_TEXT, MOST_OUTPUT_BYTES = 256 << 20 };

typedef enum { WORK_ASK, WORK_ASK_WHAT_ANSWERS, WORK_SURVEY, WORK_SURVEY_FILE, WORK_PROVE } WorkKind;

typedef struct {
    EngineId engine;
    WorkKind kind;
    size_t item_bytes;
    Axis sms;
    uint32_t threads;
} Task;

/* The result is the output's length. */
static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    const Task *const own = task;
    const SourceOps *const ops = ENGINES[own->engine]->source;
    SourceWorker *const workers[] = {[WORK_ASK] = ops->ask,
                                     [WORK_ASK_WHAT_ANSWERS] = ops->ask_what_answers,
                                     [WORK_SURVEY] = ops->survey,
                                     [WORK_SURVEY_FILE] = ops->survey_file,
                                     [WORK_PROVE] = ops->prove};
    Job *const job = worker->job;
    Sources sources = {0};
    Text output = {0};
    const SourceWork work = {job->sources[0].text, &sources,  job_part(job, PART_ITEMS),
                             own->item_bytes,      &own->sms, job_part(job, PART_TEXT),
                             own->threads};
    const bool ok =
        sources_load(&sources, job->kernels.text, error) && workers[own->kind](&work, &output, error) &&
        (!output.failed || FAIL_NO_MEMORY(error)) &&
        (output.length <= MOST_OUTPUT_BYTES ||
         FAIL(error, ERROR_INPUT, "the tree's answers take more than %s", bytes_text(MOST_OUTPUT_BYTES).text));
    *(size_t *)result = ok ? output.length : 0;
    memcpy(job_part(job, PART_OUTPUT), text_string(&output), *(size_t *)result);
    text_free(&output);
    sources_free(&sources);
    return ok;
}

const JobType SOURCE_JOB = {"source", sizeof(Task), sizeof(size_t), .needs_no_device = true, .run = run};

static void start(SourceJob *job, const Subject *subject, const char *kernels, Task task, Blob items, Blob text) {
    task.engine = subject->engine;
    task.item_bytes = items.length;
    const Blob parts[JOB_PARTS] = {[PART_OUTPUT] = {NULL, MOST_OUTPUT_BYTES},
                                   [PART_ITEMS] = items,
                                   [PART_TEXT] = text,
                                   [JOB_TASKS] = {&task, sizeof task}};
    Job settings = {0};
    FORMAT(settings.sources[0].text, "%s", subject_source(subject));
    FORMAT(settings.kernels.text, "%s", kernels != NULL ? kernels : "");
    *job = (SourceJob){.started = clock_seconds()};
    job->state =
        runner_open(&job->runner, &SOURCE_JOB, &settings, parts, true, &job->error) ? SOURCE_RUNNING : SOURCE_FAILED;
    source_job_pump(job, 0);
}

void source_job_open(SourceJob *job, const Subject *subject, const char *kernels, const Axes *axes) {
    List problems = {0};
    *job = (SourceJob){SOURCE_FAILED};
    if (subject_engine(subject)->source->list_questions(axes, &problems, &job->error)) {
        start(job, subject, kernels, (Task){.kind = WORK_ASK}, (Blob){problems.items, problems.count * sizeof(Problem)},
              (Blob){0});
    }
    list_free(&problems);
}

void source_job_open_for(SourceJob *job, const Subject *subject, const Axes *given, uint32_t primitives) {
    Axes axes = *given;
    List problems = {0};
    axes.axis[FIELD_PRIMITIVE] = axis_of_bits(primitives);
    *job = (SourceJob){SOURCE_FAILED};
    if (primitives == 0 || subject_engine(subject)->source->list_questions(&axes, &problems, &job->error)) {
        start(job, subject, NULL, (Task){.kind = WORK_ASK_WHAT_ANSWERS},
              (Blob){problems.items, problems.count * sizeof(Problem)}, (Blob){0});
    }
    list_free(&problems);
}

void source_job_survey(SourceJob *job, const Subject *subject, const List *specimens, const char *file, const Axis *sms,
                       uint32_t threads, const char *folder) {
    start(job, subject, NULL, (Task){.kind = file != NULL ? WORK_SURVEY_FILE : WORK_SURVEY, .sms = *sms, threads},
          file != NULL ? (Blob){file, strlen(file) + 1} : (Blob){specimens->items, specimens->count * sizeof(Specimen)},
          (Blob){folder, strlen(folder) + 1});
}

void source_job_prove(SourceJob *job, const Subject *subject, const char *kernels, const Selectors *selectors) {
    start(job, subject, kernels, (Task){.kind = WORK_PROVE}, (Blob){selectors->uses.bytes, selectors->uses.length},
          (Blob){text_string(&selectors->text), selectors->text.length + 1});
}

static bool take_result(SourceJob *job) {
    Job *const shared = job->runner.job;
    const Task *const task = job_task(shared, 0);
    text_add(&job->output, job_part(shared, PART_OUTPUT), *(const size_t *)job->runner.result);
    if (job->output.failed || task->kind > WORK_ASK_WHAT_ANSWERS) {
        return !job->output.failed || FAIL_NO_MEMORY(&job->error);
    }
    job->opened = ENGINES[task->engine]->source->open(&job->output, &job->error);
    if (job->opened != NULL) {
        job->opened->engine = task->engine;
        job->opened->source = job->opened->source.text[0] != '\0' ? job->opened->source : shared->sources[0];
    }
    return job->opened != NULL;
}

void source_job_pump(SourceJob *job, int32_t wait_ms) {
    const RunnerEvent event = job->state == SOURCE_RUNNING ? runner_next(&job->runner, wait_ms) : EVENT_NOTHING;
    if (event != EVENT_NOTHING) {
        job->error = job->runner.error;
        job->state = event == EVENT_RESULT && take_result(job) ? SOURCE_DONE : SOURCE_FAILED;
        runner_close(&job->runner);
    }
}

void source_job_free(SourceJob *job) {
    runner_close(&job->runner);
    if (job->opened != NULL) {
        ENGINES[job->opened->engine]->source->close(job->opened);
    }
    text_free(&job->output);
    *job = (SourceJob){0};
}

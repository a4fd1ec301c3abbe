#include "engine/jobs/verify/programs.h"

#include "engine/jobs/verify/causes.h"
#include "engine/jobs/verify/verify.h"
#include "engine/repro/locate.h"
#include "engine/worker/worker.h"
#include "util/memory.h"
#include "util/printable.h"

typedef struct {
    Example example;
    Path folder; /* empty if the program is only to find a line */
} ProgramTask;

typedef struct {
    ShortText name; /* empty unless it was handed over */
    char note[ERROR_MESSAGE_BYTES];
    char build[3 * sizeof(Path)];
    bool is_located; /* the note has the line */
} ProgramResult;

typedef struct {
    Program program;
    Path folder; /* a temporary one */
    bool is_built;
    Error error;
} Built;

/* All are compiled at once, and run one by one. */
typedef struct {
    Job *job;
    Sources sources;
    Built *built;
    Pool pool;
} Building;

static bool is_locating(const ProgramTask *task) {
    return task->folder.text[0] == '\0';
}

static void build(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Building *const building = context;
    const ProgramTask *const task = job_task(building->job, number);
    Built *const built = &building->built[number];
    Repro repro = task->example.repro;
    repro.timeout_seconds = is_locating(task) ? LOCATE_PATIENCE_SECONDS : repro.timeout_seconds;
    built->is_built =
        repro_write(&repro, &building->sources, &built->program, &built->error) &&
        folder_create_temporary(&built->folder, &built->error) &&
        (is_locating(task) ? locate_build(&task->example.repro, &built->program, &building->sources, built->folder.text,
                                          &built->error)
                           : program_build(&built->program, &building->sources, built->folder.text, &built->error));
}

static bool start_building(Building *building, Job *job, Error *error) {
    building->job = job;
    building->built = NEW_ARRAY(Built, job->task_count);
    return sources_load(&building->sources, job->kernels.text, error) &&
           pool_start(&building->pool, job->task_count, build, building, error);
}

static void hand_over(const Built *built, const Sources *sources, const char *folder, ProgramResult *result) {
    const Program *const program = &built->program;
    char said[256];
    Error error;
    if (!program_run(program, built->folder.text, said, sizeof said) || !program_fails_alike(program, said)) {
        FORMAT(result->note, "the one that was written did not fail in this way, and printed: %s", said);
    } else if (!program_save(program, sources, folder, &error)) {
        FORMAT(result->note, "%s", error.message);
    } else {
        result->name = program->name;
        FORMAT(result->note, "%s", said);
        FORMAT(result->build, "%s", text_string(&program->build));
    }
}

static void locate(const Built *built, const Repro *repro, ProgramResult *result) {
    Error error;
    result->is_located =
        locate_run(repro, &built->program, built->folder.text, result->note, sizeof result->note, &error);
    if (!result->is_located) {
        FORMAT(result->note, "%s", error.message);
    }
}

static bool run(Worker *worker, void *task, size_t number, void *shared, Error *error) {
    Building *const building = worker->state;
    ProgramResult *const result = memset(shared, 0, sizeof *result);
    if (building->job == NULL && !start_building(building, worker->job, error)) {
        return false;
    }
    pool_wait(&building->pool, number);
    const Built *const built = &building->built[number];
    if (built->is_built && is_locating(task)) {
        locate(built, &((const ProgramTask *)task)->example.repro, result);
    } else if (built->is_built) {
        hand_over(built, &building->sources, ((const ProgramTask *)task)->folder.text, result);
    } else {
        FORMAT(result->note, "%s", built->error.message);
    }
    return true;
}

/* The parent removes a worker's temporary folders. */
static void close_building(Worker *worker) {
    Building *const building = worker->state;
    pool_stop(&building->pool);
    for (size_t i = 0; building->built != NULL && i < worker->job->task_count; ++i) {
        program_free(&building->built[i].program);
    }
    free(building->built);
    sources_free(&building->sources);
}

const JobType PROGRAMS_JOB = {
    "programs", sizeof(ProgramTask),    sizeof(ProgramResult), sizeof(Building), .needs_no_device = true,
    .run = run, .close = close_building};

static void write_cells(Table *table, const ProgramTask *task, const ProgramResult *result) {
    const char *const name = result->name.text;
    const size_t row = task->example.row;
    Text command = {0};
    if (is_locating(task)) {
        text_printf(&command, "%s%s", result->is_located ? "" : "no line was found: ", result->note);
        table_set(table, row, COLUMN_LOCATION, text_string(&command));
        text_free(&command);
        return;
    }
    if (*name != '\0') {
        text_put(&command, task->folder.text[0] == '/' ? "cd " : "cd ./"); /* so that it is no option, nor in $CDPATH */
        text_put_quoted(&command, task->folder.text);
        text_printf(&command, " && %s && ./%s", result->build, name);
    }
    table_set(table, row, COLUMN_REPRO,
              *name != '\0' ? path_join(task->folder.text, short_printf("%s.cu", name).text).text : "");
    table_set(table, row, COLUMN_REPRO_COMMAND, text_string(&command));
    table_set(table, row, COLUMN_REPRO_NOTE, result->note);
    text_free(&command);
}

bool programs_begin(Runner *runner, Sweep *sweep, const Shrinking *shrinking, const char *folder, Error *error) {
    Causes causes = causes_of(&sweep->table);
    List tasks = {0};
    for (size_t i = 0; i < shrinking->examples.count; ++i) {
        ProgramTask task = {*LIST_AT(&shrinking->examples, const Example, i)};
        const FailureGroup *const group = causes_group_of(&causes, &sweep->table, task.example.row);
        FORMAT(task.folder.text, "%s", folder);
        if (causes_example(&causes, group->cause) == task.example.row &&
            (*folder != '\0' || locate_is_wanted(&task.example.repro))) {
            LIST_PUSH(&tasks, task);
            write_cells(&sweep->table, &task, &(ProgramResult){.note = "the run was stopped before it was tried"});
        }
    }
    const Blob parts[JOB_PARTS] = {[JOB_TASKS] = {tasks.items, tasks.count * sizeof(ProgramTask)}};
    const bool ok = tasks.count == 0 || runner_open(runner, &PROGRAMS_JOB, &shrinking->settings, parts, true, error);
    list_free(&tasks);
    causes_free(&causes);
    return ok;
}

bool programs_pump(Runner *runner, Sweep *sweep, int32_t wait_ms) {
    if (runner->job == NULL) {
        return false;
    }
    const bool locates = is_locating(job_task(runner->job, 0));
    FORMAT(sweep->activity, "%s %zu of %zu", locates ? "finding the line of failure" : "building and running program",
           MIN(runner->next_task + 1, runner->job->task_count), runner->job->task_count);
    const RunnerEvent event = runner_next(runner, wait_ms);
    if (event == EVENT_RESULT) {
        write_cells(&sweep->table, job_task(runner->job, runner->task), runner->result);
    } else if (event != EVENT_NOTHING) {
        for (size_t task = runner->next_task; event != EVENT_DONE && task < runner->job->task_count; ++task) {
            ProgramResult result = {{""}};
            FORMAT(result.note, "%s", runner->error.message);
            write_cells(&sweep->table, job_task(runner->job, task), &result);
        }
        if (!locates) {
            FORMAT(sweep->notice, "programs that were seen to fail: %zu of %zu, in %s",
                   table_count_filled(&sweep->table, COLUMN_REPRO), runner->job->task_count,
                   ((const ProgramTask *)job_task(runner->job, 0))->folder.text);
        }
        runner_close(runner);
    }
    return runner->job != NULL;
}

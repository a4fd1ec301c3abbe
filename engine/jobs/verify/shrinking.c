#include "engine/jobs/verify/shrinking.h"

#include "engine/jobs/verify/verify.h"
#include "engine/verify/mistakes.h"
#include "engine/worker/worker.h"
#include "util/clock.h"
#include "util/memory.h"

#include <inttypes.h>

/* An attempt that has begun is not cut short, so each limit may be passed by one attempt. */
enum {
    SEARCH_SECONDS = 10, /* for one row; its repeats get half as much again */
    SEARCH_TIMEOUTS = 2, /* for a HANG, if that is less */
    ALL_SECONDS = 60,    /* after these no further row is begun */
    REPEATS = 8,
    REPEATS_OF_BREAKDOWN = 3 /* each costs a new worker */
};

/* A worker runs one stage of it. So the repeats begin in a new process, as a replay does. */
typedef struct {
    Shrink shrink;
    Symptom symptom;
    _Atomic ShrinkStage first_in_time; /* the parent keeps the clock; earlier stages are to stop */
    bool only_builds, is_attempting;
    CaseNotes notes; /* its round tells the parent where a worker died */
} ShrinkTask;

/* Another symptom may have another cause, so it does not count; but on zeroed scratch only a pass tells anything. */
static void note_outcome(ShrinkTask *task, const Outcome *outcome) {
    const Symptom symptom = symptom_of(names_at(&STATUS_NAMES, outcome->status), outcome->detail);
    const bool counts = task->shrink.stage == SHRINK_ZEROING ? outcome->status != STATUS_PASS
                                                             : strcmp(symptom.text, task->symptom.text) == 0;
    shrink_note(&task->shrink, counts ? outcome->detail : NULL, task->notes.round);
    task->is_attempting = false;
}

/* Some edits call for another kernel. Each mixture of those is announced, and an engine compiles those that differ. */
static const EditId choosing[] = {EDIT_N, EDIT_OUTPUT, EDIT_INIT};
enum { MIXTURES = 1 << COUNT_OF(choosing) };

static bool mix(const ShrinkTask *task, uint32_t mixture, Case *item) {
    Edits edits = {{false}};
    for (size_t i = 0; i < COUNT_OF(choosing); ++i) {
        edits = (mixture >> i & 1) != 0 ? edits_with(edits, choosing[i], choosing[i] == EDIT_N) : edits;
    }
    *item = task->shrink.original;
    return edits_apply(&edits, item, &(Error){0});
}

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    bool ok = true;
    for (uint32_t mixture = 0; ok && mixture < MIXTURES; ++mixture) {
        Case item;
        ok = !mix(task, mixture, &item) || case_expect_kernels(&item, &worker->engines, number, error);
    }
    return ok;
}

/* Binding a call waits for its kernel, and launches nothing. */
static void await_kernels(Worker *worker, const ShrinkTask *task) {
    for (uint32_t mixture = 0; mixture < MIXTURES; ++mixture) {
        Case item;
        Call call = {0};
        if (mix(task, mixture, &item)) {
            const Round round = case_round(&item, 0);
            (void)call_bind(&worker->engines, &round.plan, &(Buffers){{0}}, &(Workspace){0}, &call, &(Error){0});
        }
        call_release(&call);
    }
}

static bool run(Worker *worker, void *shared, size_t number, void *result, Error *error) {
    (void)number;
    (void)result;
    ShrinkTask *const task = shared;
    if (task->only_builds) {
        await_kernels(worker, task);
        return true;
    }
    for (Case item; shrink_next(&task->shrink, &item) && task->shrink.stage >= task->first_in_time;) {
        task->notes = (CaseNotes){0};
        task->is_attempting = true;
        const bool passed = verify_run_case(worker, &item, &task->notes, error);
        if (!passed && error_spoils_device(error)) {
            return false;
        }
        const Outcome outcome = passed ? (Outcome){STATUS_PASS, ""} : outcome_of(error);
        note_outcome(task, &outcome);
    }
    return true;
}

const JobType SHRINK_JOB = {"shrink", sizeof(ShrinkTask), 1, .expect = expect, .run = run};

/* Our kernels and CUB's have no beginner's mistakes, so only a file's failures get one named. */
static void name_mistake(const Example *example, const Shrink *shrink, Table *table) {
    const Repro *const repro = &example->repro;
    if (plan_is_of_file(&repro->item.plan)) {
        const bool was_repeated = shrink != NULL && shrink->same.runs > 0;
        const Clues clues = {
            &repro->item, &repro->outcome,
            was_repeated && (shrink->same.failures < shrink->same.runs || shrink->same.vary || shrink->stepped_back),
            shrink != NULL && shrink->zeroed.runs > 0 && shrink->zeroed.failures == 0};
        table_set(table, example->row, COLUMN_MISTAKE, mistake_of(&clues));
    }
}

/* A tree's kernels take far longer to compile than to shrink, so those of several examples compile side by side.
 * Whatever goes wrong here is met again, and reported, in the example's own turn. */
static void start_builders(Shrinking *shrinking) {
    const size_t count = MIN(shrinking->examples.count, MIN(pool_threads(), MOST_BUILDERS));
    ShrinkTask *const task = NEW(ShrinkTask);
    const Blob parts[JOB_PARTS] = {[JOB_TASKS] = {task, sizeof *task}};
    task->only_builds = true;
    for (size_t i = 0; count > 1 && i < count; ++i) {
        task->shrink.original = LIST_AT(&shrinking->examples, const Example, i)->repro.item;
        if (ENGINES[task->shrink.original.plan.engine]->source != NULL) {
            (void)runner_open(&shrinking->builders[i], &SHRINK_JOB, &shrinking->settings, parts, true, &(Error){0});
        }
    }
    free(task);
}

/* Returns whether any was still at work. */
static bool pump_builders(Shrinking *shrinking, int32_t wait_ms) {
    bool any = false;
    for (Runner *builder = shrinking->builders; builder < shrinking->builders + MOST_BUILDERS; ++builder) {
        if (builder->job != NULL) {
            if (runner_next(builder, any ? 0 : wait_ms) != EVENT_NOTHING) {
                runner_close(builder);
            }
            any = true;
        }
    }
    return any;
}

void shrinking_begin(Shrinking *shrinking, Sweep *sweep, bool searches) {
    Causes causes = causes_of(&sweep->table);
    for (size_t i = 0; i < causes.groups.count; ++i) {
        const size_t row = LIST_AT(&causes.groups, const FailureGroup, i)->example;
        Example example = {row,
                           {*(const Case *)job_task(sweep->runner.job, row),
                            .outcome = {row_status(&sweep->table, row)}, sweep->provenance.device,
                            .timeout_seconds = shrinking->settings.timeout_seconds}};
        example.repro.round = example.repro.item.failed_round;
        example.repro.source = shrinking->settings.sources[example.repro.item.plan.source];
        FORMAT(example.repro.outcome.detail, "%s", table_get(&sweep->table, row, COLUMN_DETAIL));
        LIST_PUSH(&shrinking->examples, example);
        name_mistake(&example, NULL, &sweep->table);
    }
    shrinking->next = searches ? 0 : shrinking->examples.count;
    causes_free(&causes);
    if (searches) {
        FORMAT(sweep->activity, "compiling for the shrinking of failures");
        start_builders(shrinking);
    }
}

static Example *example_in_hand(const Shrinking *shrinking) {
    return LIST_AT(&shrinking->examples, Example, shrinking->next);
}

static void put_note(const Shrink *shrink, bool is_edited, Text *note) {
    const Repeats *const same = &shrink->same;
    if (same->runs == 0) {
        text_put(note, "it failed once, and there was no time to repeat it");
    } else {
        text_printf(note, "%sit failed in %u of %u repeats", same->failures < same->runs ? "it comes and goes: " : "",
                    same->failures, same->runs);
    }
    if (shrink->reseeded.runs > 0) {
        text_printf(note, ", and with %u of %u other seeds", shrink->reseeded.failures, shrink->reseeded.runs);
    }
    if (shrink->stepped_back) {
        text_put(note, "; a smaller or plainer case failed too, but seldom");
    } else if (shrink->was_cut_short) {
        text_put(note, "; the search reached its limit, so a smaller case may fail too");
    } else if (!is_edited) {
        text_put(note, "; nothing smaller or plainer that was tried failed alike");
    }
}

/* A case that failed in none of its repeats is no example, so its row gets only the note. */
static void write_cells(const Shrinking *shrinking, const Shrink *shrink, Sweep *sweep) {
    Table *const table = &sweep->table;
    const size_t row = example_in_hand(shrinking)->row;
    const Attempt *const best = &shrink->attempts[shrink->best];
    const Case item = shrink_example(shrink);
    const uint64_t n = case_largest_size(&item);
    const bool knows_tile = !item.plan.own_choice || item.plan.form == CALL_PLAIN;
    const uint64_t tile = knows_tile ? item.plan.geometry.tile_items : 0;
    Text note = {0};
    Text data = {0};
    Text command = {0};
    put_note(shrink, edits_text(&best->edits).text[0] != '\0', &note);
    case_describe(&item, &data);
    shrinking->put_replay(sweep, &shrink->original, &best->edits, &command);
    table_set(table, row, COLUMN_SHRUNK_NOTE, text_string(&note));
    if (shrink->same.failures > 0 || (shrink->same.runs == 0 && shrink->best > 0)) {
        Repro *const repro = &example_in_hand(shrinking)->repro;
        repro->item = item;
        repro->round = best->round;
        repro->is_steady = shrink->same.failures == shrink->same.runs;
        FORMAT(repro->outcome.detail, "%s", best->detail);
        table_set(table, row, COLUMN_SHRUNK_N, short_printf("%" PRIu64, n).text);
        table_set(table, row, COLUMN_SHRUNK_TILES,
                  tile != 0 ? short_printf("%" PRIu64, (n + tile - 1) / tile).text : "");
        table_set(table, row, COLUMN_SHRUNK_DATA, text_string(&data));
        table_set(table, row, COLUMN_SHRUNK_DETAIL, best->detail);
        table_set(table, row, COLUMN_SHRUNK_REPLAY, text_string(&command));
    }
    name_mistake(example_in_hand(shrinking), shrink, table);
    text_free(&note);
    text_free(&data);
    text_free(&command);
}

static void give_up(Shrinking *shrinking, Sweep *sweep, const char *reason) {
    char note[ERROR_MESSAGE_BYTES];
    FORMAT(note, "it was not shrunk or repeated: %s", reason);
    table_set(&sweep->table, example_in_hand(shrinking)->row, COLUMN_SHRUNK_NOTE, note);
    runner_close(&shrinking->runner);
    ++shrinking->next;
}

/* Frees the task. */
static void open_stage(Shrinking *shrinking, Sweep *sweep, ShrinkTask *task) {
    const Blob parts[JOB_PARTS] = {[JOB_TASKS] = {task, sizeof *task}};
    Error error;
    runner_close(&shrinking->runner);
    if (!runner_open(&shrinking->runner, &SHRINK_JOB, &shrinking->settings, parts, true, &error)) {
        give_up(shrinking, sweep, error.message);
    }
    free(task);
}

static void open_example(Shrinking *shrinking, Sweep *sweep) {
    const Example *const example = example_in_hand(shrinking);
    const Status status = row_status(&sweep->table, example->row);
    const char *const detail = table_get(&sweep->table, example->row, COLUMN_DETAIL);
    if (shrinking->spent_on_all > ALL_SECONDS) {
        give_up(shrinking, sweep, "earlier causes took all the time; its replay command shrinks it");
        return;
    }
    ShrinkTask *const task = NEW(ShrinkTask);
    shrink_begin(&task->shrink, &example->repro.item, detail, status == STATUS_FAIL ? REPEATS : REPEATS_OF_BREAKDOWN);
    task->symptom = symptom_of(names_at(&STATUS_NAMES, status), detail);
    FORMAT(sweep->activity, "shrinking failure %zu of %zu", shrinking->next + 1, shrinking->examples.count);
    shrinking->spent = 0;
    shrinking->last_look = clock_seconds();
    open_stage(shrinking, sweep, task);
}

/* A gap of over a second means that the program was suspended. */
static void keep_time(Shrinking *shrinking, const Sweep *sweep, ShrinkTask *task) {
    const double now = clock_seconds();
    const double passed = MIN(now - shrinking->last_look, 1);
    const bool hangs = row_status(&sweep->table, example_in_hand(shrinking)->row) == STATUS_HANG;
    const double limit =
        hangs ? MIN(SEARCH_TIMEOUTS * shrinking->settings.timeout_seconds, SEARCH_SECONDS) : SEARCH_SECONDS;
    shrinking->last_look = now;
    shrinking->spent += runner_is_compiling(&shrinking->runner) || task->shrink.stage == SHRINK_ZEROING ? 0 : passed;
    shrinking->spent_on_all += passed;
    task->first_in_time = shrinking->spent > 1.5 * limit ? SHRINK_DONE
                          : shrinking->spent > limit     ? SHRINK_REPEATING
                                                         : SHRINK_ZEROING;
}

static void end_stage(Shrinking *shrinking, Sweep *sweep, ShrinkTask *task) {
    do {
        shrink_advance(&task->shrink);
    } while (task->shrink.stage < task->first_in_time);
    if (task->shrink.stage == SHRINK_DONE) {
        write_cells(shrinking, &task->shrink, sweep);
        runner_close(&shrinking->runner);
        ++shrinking->next;
    } else {
        open_stage(shrinking, sweep, memcpy(NEW(ShrinkTask), task, sizeof *task));
    }
}

bool shrinking_pump(Shrinking *shrinking, Sweep *sweep, int32_t wait_ms) {
    Runner *const runner = &shrinking->runner;
    if (shrinking->next == shrinking->examples.count) {
        return false;
    }
    if (pump_builders(shrinking, wait_ms)) {
        return true;
    }
    if (runner->job == NULL) {
        open_example(shrinking, sweep);
        return true;
    }
    ShrinkTask *const task = job_task(runner->job, 0);
    const RunnerEvent event = runner_next(runner, wait_ms);
    keep_time(shrinking, sweep, task);
    if (event == EVENT_RESULT) {
        end_stage(shrinking, sweep, task);
    } else if (event == EVENT_BROKEN && task->is_attempting) {
        const Outcome outcome = outcome_of(&runner->error);
        note_outcome(task, &outcome);
    } else if (event == EVENT_BROKEN || event == EVENT_FATAL) {
        const Error error = runner->error;
        give_up(shrinking, sweep, error.message);
    }
    return true;
}

void shrinking_end(Shrinking *shrinking) {
    for (size_t i = 0; i < MOST_BUILDERS; ++i) {
        runner_close(&shrinking->builders[i]);
    }
    runner_close(&shrinking->runner);
    shrinking->next = shrinking->examples.count;
}

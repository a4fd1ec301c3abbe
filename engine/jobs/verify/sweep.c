/* Runs a verification, and writes its rows. */
#include "engine/jobs/sweep.h"
#include "engine/jobs/verify/plan.h"

#include <inttypes.h>

/* Each fault costs a new worker and each hang the timeout, so a broken kernel is not put through all of its cases. */
enum { FAULT_WEIGHT = 1, HANG_WEIGHT = 2, MOST_BROKEN = 4 };

static Case *case_at(Job *job, size_t task) {
    return (Case *)job_array(job, ARRAY_TASKS) + task;
}

static bool same_kernel(const Case *a, const Case *b) {
    const Problem *const problem = &a->plan.problem;
    return strcmp(problem_text(problem).text, problem_text(&b->plan.problem).text) == 0 && a->sm == b->sm &&
           policy_same(&a->plan.policy, &b->plan.policy, problem->primitive);
}

static void put_shell_word(Text *out, const char *word) {
    text_put(out, "'");
    for (; *word != '\0'; ++word) {
        text_add(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    }
    text_put(out, "'");
}

static void put_replay(const Sweep *sweep, const Case *item, Table *table) {
    const Problem *const problem = &item->plan.problem;
    Text command = {0};
    text_printf(&command, "scanscope verify --primitive %s --type %s", names_at(&PRIMITIVE_NAMES, problem->primitive),
                TYPES[problem->type].name);
    if (problem->primitive == PRIMITIVE_SCAN_BY_KEY) {
        text_printf(&command, " --key-type %s", TYPES[problem->key_type].name);
    }
    if (problem_has_values(problem)) {
        text_printf(&command, " --op %s%s", names_at(&OP_NAMES, problem->op),
                    problem->deterministic ? " --deterministic" : "");
    } else {
        text_printf(&command, " --length-type %s", TYPES[problem->length_type].name);
    }
    if (sweep->formed && problem->inclusive) {
        text_put(&command, " --inclusive");
    }
    if (sweep->formed && problem->has_init) {
        text_printf(&command, " --init %s", scalar_text(problem->type, problem->init).text);
    }
    if (sweep->sized) {
        text_printf(&command, " --n %" PRIu64, problem->n);
    }
    if (item->recipe.max_run != 0) {
        text_printf(&command, " --max-run %" PRIu64, item->recipe.max_run);
    }
    text_printf(&command, " --sm %u --policy %s --case %s%s", item->sm,
                policy_text(&item->plan.policy, problem->primitive).text, item->name, text_string(&sweep->note));
    table_put(table, COLUMN_REPLAY, text_string(&command));
    text_free(&command);
}

static void add_row(const Sweep *sweep, const Case *item, const Outcome *outcome, Table *table) {
    const Plan *const plan = &item->plan;
    row_begin(table, &plan->problem, item->sm);
    if (item->recipe.max_run != 0 && problem_has_keys(&plan->problem)) {
        table_put_count(table, COLUMN_MAX_RUN, item->recipe.max_run);
    }
    table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, plan->policy.algorithm));
    if (policy_has_part(&plan->policy, plan->policy.algorithm)) {
        table_put(table, COLUMN_POLICY, policy_text(&plan->policy, plan->problem.primitive).text);
    }
    table_put(table, COLUMN_CASE, item->name);
    table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, outcome->status));
    table_put(table, COLUMN_DETAIL, outcome->detail);
    if (item->rounds > 0) {
        put_replay(sweep, item, table);
    } else if (!sweep->sized) { /* the row stands for every case of a policy that cannot run */
        table_put(table, COLUMN_N, "");
    }
    table_put(table, COLUMN_LEVEL, names_at(&LEVEL_NAMES, sweep->level));
    row_put_provenance(table, &sweep->provenance, plan->device_sm);
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    const Outcome outcome = outcome_skip(reason);
    add_row(sweep, case_at(sweep->runner.job, task), &outcome, table);
}

static void record(Sweep *sweep, const Outcome *outcome) {
    const Case *const item = case_at(sweep->runner.job, sweep->runner.task);
    if (sweep->broken_in_kernel > 0 && !same_kernel(item, item - 1)) {
        sweep->broken_in_kernel = 0;
    }
    add_row(sweep, item, outcome, &sweep->table);
    if (sweep->fail_fast && status_is_bad(outcome->status)) {
        sweep_stop(sweep, STOP_FAIL_FAST);
    }
}

static void on_result(Sweep *sweep) {
    record(sweep, &sweep->runner.payload.outcome);
}

static void on_broken(Sweep *sweep) {
    const Outcome outcome = outcome_of(&sweep->runner.payload.error);
    runner_skip(&sweep->runner);
    record(sweep, &outcome);
    if (sweep->state != SWEEP_RUNNING) {
        return;
    }
    Job *const job = sweep->runner.job;
    const Case *const item = case_at(job, sweep->runner.task);
    sweep->broken_in_kernel += outcome.status == STATUS_HANG ? HANG_WEIGHT : FAULT_WEIGHT;
    for (size_t task = sweep->runner.next_task;
         sweep->broken_in_kernel >= MOST_BROKEN && task < job->task_count && same_kernel(item, case_at(job, task));
         ++task) {
        FORMAT(case_at(job, task)->skip, "this kernel has already faulted or hung in several cases");
    }
}

static double cost_of(Job *job, size_t task) {
    const Case *const item = case_at(job, task);
    const double per_item = job->device.emulated ? 5e-8 : 1e-9;
    return item->skip[0] != '\0' ? 1e-6 : item->rounds * (3e-4 + (double)item->plan.problem.n * per_item);
}

static void note_common_flags(Text *note, const Request *request) {
    text_printf(note, " --seed %" PRIu64, request->seed);
    if (request->device.emulated) {
        text_put(note, " --device emu");
    } else if (request->device.index != 0) {
        text_printf(note, " --device %u", request->device.index);
    }
    if (request->timeout_seconds > 0) {
        text_printf(note, " --timeout %g", request->timeout_seconds);
    }
    if (request->kernels != NULL) {
        text_put(note, " --kernels ");
        put_shell_word(note, request->kernels);
    }
}

bool sweep_verify(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error) {
    *sweep = (Sweep){.table = table_new(TABLE_VERIFY),
                     .sized = request->axes.axis[AXIS_N].count > 0,
                     .formed = request->axes.inclusive || request->axes.init != NULL,
                     .level = request->level,
                     .fail_fast = request->fail_fast,
                     .add_skipped = add_skipped,
                     .on_result = on_result,
                     .on_broken = on_broken};
    note_common_flags(&sweep->note, request);
    List cases = {0};
    bool ok = verify_plan(request, device, &cases, &sweep->warnings, error);
    const Job settings = job_settings(JOB_VERIFY, request, cases.count);
    const Blob arrays[ARRAY_COUNT] = {[ARRAY_TASKS] = {cases.items, cases.count * sizeof(Case)}};
    ok = ok && sweep_begin(sweep, request, device, &settings, arrays, cost_of, error);
    list_free(&cases);
    return ok;
}

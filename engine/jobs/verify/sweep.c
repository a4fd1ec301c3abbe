/* Runs a verification, and writes its rows. */
#include "engine/compile/nvcc_path.h"
#include "engine/jobs/verify/observing.h"
#include "engine/jobs/verify/programs.h"
#include "engine/jobs/verify/verify.h"
#include "engine/request/replay.h"
#include "util/memory.h"
#include "util/printable.h"

#include <inttypes.h>

/* Each fault costs a new worker and each hang the timeout, so a broken kernel is not put through all of its cases. */
enum { FAULT_WEIGHT = 1, HANG_WEIGHT = 2, MOST_BROKEN = 4 };

typedef struct {
    bool sized, formed; /* whether sizes, and the form, were given */
    bool fail_fast;
    Level level;
    Subject subject;           /* only its engine and opened source outlast the request */
    bool policy_is_noted;      /* the sweep's `replay` has it as it was given */
    uint32_t broken_in_kernel; /* faults and hangs of the kernel in hand */
    bool shrinks;
    Edits edits;   /* those of --case */
    List unedited; /* each Case before them, if there are any */
    Shrinking shrinking;
    bool has_examples;
    Path folder; /* for programs that are yet to be begun */
    Runner programs;
    bool has_located;
    Observing *observing; /* NULL unless the kernels are a file's */
} Verifying;

static Verifying *own(const Sweep *sweep) {
    return sweep->own;
}

static Case *case_at(Job *job, size_t task) {
    return job_task(job, task);
}

/* A case chooses its own form and size, unless they were given. The sweep's `replay` has the flags that every replay
 * needs. */
static void put_replay(const Sweep *sweep, const Case *item, const Edits *edits, Text *command) {
    const Problem *const problem = &item->plan.problem;
    text_put(command, "scanscope verify");
    replay_put_problem(command, problem,
                       ROLE_KIND | (own(sweep)->formed ? ROLE_FORM : 0U) | (own(sweep)->sized ? ROLE_SIZE : 0U));
    replay_put_density(command, data_spec_density_field(problem, &item->data_spec), item->data_spec.density);
    if (!plan_is_of_file(&item->plan)) {
        text_printf(command, " --sm %u", item->sm);
    }
    if (!item->plan.own_choice && !plan_is_of_file(&item->plan) && !own(sweep)->policy_is_noted) {
        const OwnKnobs *const knobs = ENGINES[item->plan.engine]->own_knobs;
        const FullPolicy whole = full_policy(knobs, item->plan.policy, item->plan.extra.text);
        text_printf(command, " --policy %s", full_policy_text(knobs, &whole, problem->primitive).text);
    }
    text_printf(command, " --case %s%s%s", item->name, edits_text(edits).text, text_string(&sweep->replay));
}

static void add_row(const Sweep *sweep, size_t task, const Outcome *outcome, Table *table) {
    const Case *const item = case_at(sweep->runner.job, task);
    const List *const unedited = &own(sweep)->unedited;
    const Plan *const plan = &item->plan;
    row_begin(table, &plan->problem, item->sm);
    row_put_density(table, data_spec_density_field(&plan->problem, &item->data_spec), item->data_spec.density);
    const bool is_known = !plan_is_of_file(plan) && (!plan->own_choice || plan->form == CALL_PLAIN);
    const bool is_two_forms = plan->wide_offsets && plan->form != CALL_PLAIN && plan->form != CALL_WIDE_OFFSETS;
    table_printf(table, COLUMN_FORM, "%s%s%s", plan_form_name(plan), is_two_forms ? " " : "",
                 is_two_forms ? call_form_name(CALL_WIDE_OFFSETS) : "");
    table_put(table, COLUMN_ALGORITHM, is_known ? names_at(&ALGORITHM_NAMES, plan->policy.algorithm) : "");
    if (is_known && plan_has_policy(plan)) {
        table_put(table, COLUMN_POLICY, policy_text(&plan->policy, plan->problem.primitive).text);
    }
    Description description = subject_describe(&own(sweep)->subject, plan);
    if (plan_is_of_file(plan)) {
        description.compiler = LIST_AT(&own(sweep)->observing->observed, const Observed, 0)->compiler;
        table_put(table, COLUMN_TILE_ITEMS, short_printf("%u", plan->geometry.tile_items).text);
    }
    row_put_engine(table, plan->engine, &description);
    table_printf(table, COLUMN_CASE, "%s%s", item->name, edits_text(&own(sweep)->edits).text);
    row_put_outcome(table, outcome);
    if (item->rounds > 0) {
        Text command = {0};
        put_replay(sweep, unedited->count > 0 ? LIST_AT(unedited, const Case, task) : item, &own(sweep)->edits,
                   &command);
        table_put_text(table, COLUMN_REPLAY, &command);
    } else if (!own(sweep)->sized) { /* the row stands for every case of a policy that cannot run */
        table_put(table, COLUMN_N, "");
    }
    table_put(table, COLUMN_LEVEL, names_at(&LEVEL_NAMES, own(sweep)->level));
    row_put_provenance(table, &sweep->provenance, plan->device_sm);
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    const Outcome outcome = outcome_skip(reason);
    add_row(sweep, task, &outcome, table);
}

static void put_values(Table *table, const Neighbours *values) {
    if (values->count > 0) {
        table_put_count(table, COLUMN_BAD_INDEX, values->index);
        table_put(table, COLUMN_BAD_ACTUAL, values->bad_actual.text);
        table_put(table, COLUMN_BAD_EXPECTED, values->bad_expected.text);
        table_put_count(table, COLUMN_BAD_COUNT, values->count);
    }
    if (values->actual[0] != '\0') {
        table_put_count(table, COLUMN_AROUND_FIRST, values->first);
        table_put(table, COLUMN_AROUND_ACTUAL, values->actual);
        table_put(table, COLUMN_AROUND_EXPECTED, values->expected);
    }
}

static void record(Sweep *sweep, const CaseResult *result) {
    const Outcome *const outcome = &result->outcome;
    Case *const item = case_at(sweep->runner.job, sweep->runner.task);
    item->failed_round = result->round;
    if (own(sweep)->broken_in_kernel > 0 && !case_same_kernel(item, item - 1)) {
        own(sweep)->broken_in_kernel = 0;
    }
    add_row(sweep, sweep->runner.task, outcome, &sweep->table);
    put_values(&sweep->table, &result->around);
    if (own(sweep)->fail_fast && status_is_bad(outcome->status)) {
        sweep_stop(sweep, STOP_FAIL_FAST);
    }
}

static void on_result(Sweep *sweep) {
    record(sweep, sweep->runner.result);
}

static void on_broken(Sweep *sweep) {
    const Outcome outcome = outcome_of(&sweep->runner.error);
    runner_skip(&sweep->runner);
    record(sweep, &(CaseResult){outcome});
    if (sweep->state != SWEEP_RUNNING) {
        return;
    }
    Job *const job = sweep->runner.job;
    const Case *const item = case_at(job, sweep->runner.task);
    own(sweep)->broken_in_kernel += outcome.status == STATUS_HANG ? HANG_WEIGHT : FAULT_WEIGHT;
    for (size_t task = sweep->runner.next_task; own(sweep)->broken_in_kernel >= MOST_BROKEN && task < job->task_count &&
                                                case_same_kernel(item, case_at(job, task));
         ++task) {
        FORMAT(case_at(job, task)->skip, "this kernel has already faulted or hung in several cases");
    }
}

static double cost_of(const Job *job, const void *task) {
    const Case *const item = task;
    const double per_item = job->device.emulated ? 5e-8 : 1e-9;
    return item->skip[0] != '\0' ? 1e-6 : item->rounds * (3e-4 + (double)item->plan.problem.n * per_item);
}

static void note_common_flags(Text *note, const Request *request) {
    replay_put_setup(note, request);
    const Engine *const engine = subject_engine(&request->subject);
    if (engine->file != NULL) {
        replay_put_flag(note, engine->file->flag, request->subject.source);
    }
    if (engine->source == NULL) {
        return;
    }
    text_printf(note, " --engine %s", engine->name);
    const char *const flags[][2] = {{engine->source->flag, request->subject.source},
                                    {"--policy", request->subject.policy}};
    for (size_t i = 0; i < COUNT_OF(flags) + request->subject.profiles.count; ++i) {
        const char *const value =
            i < COUNT_OF(flags) ? flags[i][1] : request->subject.profiles.names[i - COUNT_OF(flags)];
        if (value != NULL) {
            replay_put_flag(note, i < COUNT_OF(flags) ? flags[i][0] : "--profile", value);
        }
    }
}

/* A case that the edits do not suit is skipped, with the reason. */
static bool plan_edited(Sweep *sweep, Request request, const DeviceInfo *device, List *cases, Error *error) {
    const char *const colon = strchr(request.only_case, ':');
    const ShortText name = short_printf("%.*s", (int32_t)(colon - request.only_case), request.only_case);
    request.only_case = name.text;
    if (!edits_parse(colon + 1, &own(sweep)->edits, error) ||
        !verify_plan(&request, device, cases, &sweep->warnings, error)) {
        return false;
    }
    for (size_t i = 0; i < cases->count; ++i) {
        Case *const item = LIST_AT(cases, Case, i);
        Case edited = *item;
        Error reason;
        LIST_PUSH(&own(sweep)->unedited, edited);
        if (edits_apply(&own(sweep)->edits, &edited, &reason) &&
            request_fits(&edited.plan.problem, &edited.placement, device, &reason)) {
            *item = edited;
        } else if (item->skip[0] == '\0') {
            FORMAT(item->skip, "%s", reason.message);
        }
    }
    return true;
}

static bool can_write_programs(const Sweep *sweep, Error *error) {
    Path nvcc;
    if (own(sweep)->fail_fast) {
        return FAIL(error, ERROR_INPUT, "a program is written from a shrunk failure, and --fail-fast shrinks none");
    }
    if (sweep->provenance.device.choice.emulated) {
        return FAIL(error, ERROR_INPUT, "a program must be seen to fail on a GPU, so none is written for the emulator");
    }
    return nvcc_find(&nvcc, error);
}

/* The folder is part of a command that is printed. */
static bool want_programs(Sweep *sweep, const char *folder, Error *error) {
    Text printed = {0};
    (void)text_put_printable(&printed, folder);
    const bool ok =
        can_write_programs(sweep, error) &&
        ((*folder != '\0' && strcmp(folder, text_string(&printed)) == 0) ||
         FAIL(error, ERROR_INPUT, "the programs' folder needs a name, with no control character in it")) &&
        (!file_exists(folder) || folder_exists(folder) || FAIL(error, ERROR_INPUT, "%s is no folder", folder)) &&
        folder_create(folder, error) && file_check_writable(path_join(folder, "program.cu").text, error);
    FORMAT(own(sweep)->folder.text, "%s", ok ? folder : "");
    text_free(&printed);
    return ok;
}

static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *cases, Input *input,
                 Error *error) {
    (void)input;
    Observing *const observing = own(sweep)->observing;
    text_free(&sweep->replay);
    *own(sweep) = (Verifying){axes_given(&request->axes, FIELD_N),
                              axes_give_role(&request->axes, FIELD_ROLE_FORM),
                              request->fail_fast,
                              request->level,
                              request->subject,
                              subject_engine(&request->subject)->source != NULL && request->subject.policy != NULL,
                              .observing = observing};
    note_common_flags(&sweep->replay, request);
    own(sweep)->shrinking = (Shrinking){job_settings(request), put_replay};
    if (request->repro != NULL && !want_programs(sweep, request->repro, error)) {
        return false;
    }
    if (subject_engine(&request->subject)->file != NULL && observing == NULL) {
        FORMAT(sweep->activity, "compiling %s", path_name(request->subject.source));
        own(sweep)->observing = NEW(Observing);
        return observing_begin(own(sweep)->observing, request, device, error);
    }
    if (request->only_case != NULL && strchr(request->only_case, ':') != NULL) {
        return plan_edited(sweep, *request, device, cases, error);
    }
    own(sweep)->shrinks = request->shrinks;
    return verify_plan(request, device, cases, &sweep->warnings, error);
}

static bool may_run(Sweep *sweep) {
    Observing *const observing = own(sweep)->observing;
    Error error;
    if (observing == NULL || observing->runner.job == NULL) {
        return true;
    }
    const RunnerEvent event = observing_pump(observing, &error);
    if (event == EVENT_DONE && sweep_plan(sweep, &observing->request, &observing->device, &error)) {
        sweep->activity[0] = '\0';
        return true;
    }
    if (event != EVENT_NOTHING) {
        sweep_fail(sweep, &error);
    }
    return false;
}

/* The worker that ran the cases ends first, since it may hold most of the device's memory. */
static bool follow_up(Sweep *sweep, int32_t wait_ms) {
    Verifying *const verifying = own(sweep);
    if (!verifying->has_examples) {
        verifying->has_examples = true;
        shrinking_begin(&verifying->shrinking, sweep, verifying->shrinks);
        runner_close(&sweep->runner);
    }
    if (shrinking_pump(&verifying->shrinking, sweep, wait_ms)) {
        return true;
    }
    if (!verifying->has_located && verifying->shrinks) {
        (void)programs_begin(&verifying->programs, sweep, &verifying->shrinking, "", &(Error){0});
    }
    verifying->has_located = true;
    if (programs_pump(&verifying->programs, sweep, wait_ms)) {
        return true;
    }
    Error error = {ERROR_NONE, "nothing failed"};
    if (verifying->folder.text[0] != '\0' &&
        (!programs_begin(&verifying->programs, sweep, &verifying->shrinking, verifying->folder.text, &error) ||
         verifying->programs.job == NULL)) {
        FORMAT(sweep->notice, "no program was written: %s", error.message);
    }
    verifying->folder.text[0] = '\0';
    return verifying->programs.job != NULL;
}

bool verify_can_write_programs(const Sweep *sweep, Error *error) {
    return ((sweep->state == SWEEP_DONE && own(sweep)->has_examples) ||
            FAIL(error, ERROR_INPUT, "programs are written for a verification that has run to its end here")) &&
           can_write_programs(sweep, error);
}

bool verify_write_programs(Sweep *sweep, const char *folder, Error *error) {
    if (!verify_can_write_programs(sweep, error)) {
        return false;
    }
    sweep->is_following_up = want_programs(sweep, folder, error);
    sweep->state = sweep->is_following_up ? SWEEP_RUNNING : SWEEP_DONE;
    return sweep->is_following_up;
}

static void number_causes(Table *table) {
    Causes causes = causes_of(table);
    for (size_t row = 0; causes.groups.count > 0 && row < table->rows; ++row) {
        if (summary_row_is_bad(table, row)) {
            table_set(table, row, COLUMN_CAUSE,
                      short_printf("%zu", causes_group_of(&causes, table, row)->cause + 1).text);
        }
    }
    causes_free(&causes);
}

/* A sign-off joins the tables of several runs, whose numbers would clash. So only a run that may shrink has them. */
static void on_stop(Sweep *sweep) {
    if (own(sweep)->shrinks) {
        number_causes(&sweep->table);
    }
    own(sweep)->shrinks = false;
    shrinking_end(&own(sweep)->shrinking);
    runner_close(&own(sweep)->programs);
    if (own(sweep)->observing != NULL) {
        runner_close(&own(sweep)->observing->runner);
    }
}

static void release(Sweep *sweep) {
    list_free(&own(sweep)->shrinking.examples);
    list_free(&own(sweep)->unedited);
    if (own(sweep)->observing != NULL) {
        list_free(&own(sweep)->observing->observed);
    }
    free(own(sweep)->observing);
}

const SweepOps VERIFY_SWEEP = {&VERIFY_JOB,
                               &VERIFY_TABLE,
                               "Verifying",
                               "checked",
                               .state_bytes = sizeof(Verifying),
                               .plan = plan,
                               .cost = cost_of,
                               .on_result = on_result,
                               .on_broken = on_broken,
                               .add_skipped = add_skipped,
                               .may_run = may_run,
                               .on_stop = on_stop,
                               .release = release,
                               .follow_up = follow_up};

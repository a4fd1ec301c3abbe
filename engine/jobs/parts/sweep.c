/* The tests of a card's parts, as the parent sees them: a row for each, and the search for an SM that faults or hangs.
 */
#include "engine/jobs/parts/parts.h"
#include "engine/jobs/parts/table.h"
#include "engine/request/replay.h"

#include <inttypes.h>

/* Each costs a worker, and a hang the timeout too. */
enum { MOST_BREAKERS = 3 };

/* What the test that is under way has shown so far: who was running alone when a worker broke, and wrong results. */
typedef struct {
    Outcome outcome;
    SmSet sms;
    uint32_t count; /* in all the tests so far */
    Table wrong;    /* a row that stands for the test if it never ends */
} Findings;

static const char *method_of(const PartTest *test) {
    static const char *const mechanisms[SS_MECHANISMS] = {"tagged word",     "tagged vector", "tickets",    "fences",
                                                          "release-acquire", "next launch",   PARTS_CONTROL};
    const LookbackPolicy *const lookback = &test->plan.policy.lookback;
    if (test->kind == TEST_ORDERING) {
        return mechanisms[test->mechanism];
    }
    if (test->plan.policy.algorithm == ALGORITHM_LOOKAHEAD) {
        return names_at(KNOBS[KNOB_LA_COPY].choices, test->plan.geometry.copy);
    }
    return lookback->load_modifier != MODIFIER_DEFAULT
               ? names_at(KNOBS[KNOB_LOAD_MODIFIER].choices, lookback->load_modifier)
               : names_at(KNOBS[KNOB_LOAD].choices, lookback->load);
}

static void begin_row(const Sweep *sweep, size_t task, const Outcome *outcome, Table *table) {
    const PartTest *const test = job_task(sweep->runner.job, task);
    if (test->kind == TEST_ORDERING) {
        table_add_row(table);
        table_put_count(table, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
    } else {
        row_begin(table, &test->plan.problem, test->plan.device_sm);
        table_put(table, COLUMN_POLICY, policy_text(&test->plan.policy, test->plan.problem.primitive).text);
    }
    if (test->kind == TEST_MEMORY) {
        table_put(table, COLUMN_N, "");
    }
    row_put_provenance(table, &sweep->provenance, test->plan.device_sm);
    table_put(table, COLUMN_TEST, names_at(&TEST_NAMES, test->kind));
    table_put(table, COLUMN_METHOD, method_of(test));
    row_put_outcome(table, outcome);
    table_put(table, COLUMN_REPLAY, status_is_bad(outcome->status) ? text_string(&sweep->replay) : "");
}

static void put_bits(const SsSighting *seen, Text *out) {
    enum { FEW = 4 };
    const uint64_t bits = seen->raised | seen->lowered;
    if (__builtin_popcountll(bits) > FEW) {
        text_printf(out, "; the lowest wrong bit is %d", __builtin_ctzll(bits));
        return;
    }
    for (uint32_t bit = 0; bit < 64; ++bit) {
        if ((bits >> bit & 1) != 0) {
            text_printf(out, "; bit %u was wrong%s", bit,
                        (seen->lowered >> bit & 1) == 0  ? ", always as 1"
                        : (seen->raised >> bit & 1) == 0 ? ", always as 0"
                                                         : " both ways");
        }
    }
}

static void put_evidence(const PartResult *result, Text *out) {
    const bool has_sms = sms_count(&result->suspects) > 0;
    text_printf(out, "%" PRIu64 " of %" PRIu64 " tries were wrong", result->wrong_tries, result->tries);
    if (result->blame == BLAME_PARTS) {
        text_put(out, result->unexplained == 0 ? ", all of them with "
                                               : short_printf(", all but %" PRIu64 " with ", result->unexplained).text);
        if (has_sms) {
            sms_put_words(&result->suspects, out);
            text_put(out, result->are_paired ? ", which fail only together, so either may be sound" : "");
            put_bits(&result->seen, out);
        }
        if (result->ranges.count > 0) {
            text_put(out, has_sms ? "; or with " : "");
            ranges_put_words(&result->ranges, 0, out);
            text_printf(out, "%s", has_sms ? "" : short_printf(", under %u SMs", sms_count(&result->wrong)).text);
            put_bits(&result->seen_at, out);
        }
        return;
    }
    if (result->blame == BLAME_EVERYWHERE) {
        text_printf(out, ", on %u of the %u SMs", sms_count(&result->wrong), sms_count(&result->checked));
    } else if (result->blame == BLAME_UNCLEAR) {
        text_put(out, ", on ");
        sms_put_words(&result->wrong, out);
        if (result->seen.end != 0) {
            text_printf(out, ", from address %#" PRIx64, ~result->seen.inverted_begin);
        }
    }
    put_bits(&result->seen, out);
}

/* Reorderings are what the control is for. */
static Outcome outcome_of_control(const PartResult *result) {
    Outcome outcome = outcome_skip("without fences no message was out of order either, so the tests with fences show "
                                   "only that messages arrive");
    if (result->wrong_tries > 0) {
        outcome.status = STATUS_PASS;
        FORMAT(outcome.detail, "without fences, %" PRIu64 " messages were out of order, between %" PRIu64 " pairs",
               result->seen.count, result->wrong_tries);
    }
    return outcome;
}

static Outcome outcome_of_result(const PartResult *result, const Findings *found) {
    Outcome outcome = result->outcome;
    Text detail = {0};
    if (result->wrong_tries > 0) {
        put_evidence(result, &detail);
        text_printf(&detail, "%s%s", outcome.detail[0] != '\0' ? "; " : "", outcome.detail);
        outcome.status = STATUS_FAIL;
    } else if (result->tries == 0 && outcome.status == STATUS_PASS) {
        outcome = outcome_skip("no SM took its work");
    }
    if (sms_count(&found->sms) > 0) {
        text_put(&detail, detail.length > 0 ? "; " : "");
        sms_put_words(&found->sms, &detail);
        text_printf(&detail, " broke down when running alone, and no other did: %s", found->outcome.detail);
        outcome.status = found->outcome.status;
    }
    if (detail.length > 0) {
        FORMAT(outcome.detail, "%s", text_string(&detail));
    }
    text_free(&detail);
    return outcome;
}

static void put_blame(const PartResult *result, SmSet suspects, Table *table) {
    sms_join(&suspects, &result->suspects);
    Text sms = sms_cell(&suspects);
    Text addresses = ranges_cell(&result->ranges);
    const uint64_t bits = result->seen.raised | result->seen.lowered | result->seen_at.raised | result->seen_at.lowered;
    table_put(table, COLUMN_DIAGNOSIS,
              diagnosis_word(sms.length > 0, addresses.length > 0, result->blame == BLAME_EVERYWHERE));
    table_put_text(table, COLUMN_SUSPECT_SMS, &sms);
    table_put_text(table, COLUMN_SUSPECT_ADDRESSES, &addresses);
    table_put(table, COLUMN_WRONG_BITS, bits != 0 ? short_printf("%#" PRIx64, bits).text : "");
}

static void put_coverage(const PartResult *result, const DeviceInfo *device, Table *table) {
    SmSet unchecked = {{0}};
    for (uint32_t sm = 0; sms_count(&result->checked) < device->sm_count && sm < MIN(device->sm_count, SS_MOST_SMS);
         ++sm) {
        unchecked.has[sm] = !result->checked.has[sm];
    }
    Text cell = sms_cell(&unchecked);
    table_put_text(table, COLUMN_UNCHECKED_SMS, &cell);
    table_put_count(table, COLUMN_SMS_CHECKED, sms_count(&result->checked));
    table_put_count(table, COLUMN_TRIES, result->tries);
    table_put_count(table, COLUMN_WRONG_TRIES, result->wrong_tries);
    table_printf(table, COLUMN_MEMORY_START, "%#" PRIx64, result->start);
    if (table_is(table, table->rows - 1, COLUMN_TEST, names_at(&TEST_NAMES, TEST_MEMORY))) {
        row_put_share_of_memory(table, COLUMN_MEMORY_CHECKED, result->checked_bytes, device);
        row_put_share_of_memory(table, COLUMN_MEMORY_FREE, result->free_bytes, device);
    }
}

static void on_result(Sweep *sweep) {
    const PartTest *const test = job_task(sweep->runner.job, sweep->runner.task);
    const PartResult *const result = sweep->runner.result;
    Findings *const found = sweep->own;
    const bool is_control = test->kind == TEST_ORDERING && test->mechanism == SS_BY_NOTHING && result->tries > 0;
    const Outcome outcome = is_control ? outcome_of_control(result) : outcome_of_result(result, found);
    begin_row(sweep, sweep->runner.task, &outcome, &sweep->table);
    if (result->tries > 0) {
        put_coverage(result, &sweep->provenance.device, &sweep->table);
    }
    if (status_is_bad(outcome.status)) {
        put_blame(result, found->sms, &sweep->table);
        table_free(&found->wrong);
    }
    found->sms = (SmSet){{0}};
}

static void on_progress(Sweep *sweep) {
    const Outcome outcome = {STATUS_FAIL, "a result was wrong, and the test was cut short before it could tell why"};
    Table *const wrong = &((Findings *)sweep->own)->wrong;
    table_free(wrong);
    *wrong = table_new(&PARTS_TABLE);
    begin_row(sweep, sweep->runner.task, &outcome, wrong);
    table_put(wrong, COLUMN_DIAGNOSIS, diagnosis_word(false, false, false));
}

static void on_stop(Sweep *sweep) {
    Table *const wrong = &((Findings *)sweep->own)->wrong;
    if (wrong->rows > 0) {
        table_append(&sweep->table, wrong);
    }
    table_free(wrong);
}

static void give_up(Sweep *sweep, const Outcome *outcome, bool is_everywhere) {
    Error reason;
    begin_row(sweep, sweep->runner.task, outcome, &sweep->table);
    table_put(&sweep->table, COLUMN_DIAGNOSIS, diagnosis_word(false, false, is_everywhere));
    runner_skip(&sweep->runner);
    error_set(&reason, sweep->runner.error.kind, "the tests of its parts were given up after a fault or a hang");
    sweep_fail(sweep, &reason);
}

/* A fault or a hang ends all SMs' work, so the test is repeated on one SM at a time. One that breaks down then sits out
 * the rest. Messages need all at once. */
static void on_broken(Sweep *sweep) {
    Job *const job = sweep->runner.job;
    PartTest *const test = job_task(job, sweep->runner.task);
    Findings *const found = sweep->own;
    const uint32_t blamed = sweep->runner.blamed;
    found->outcome = outcome_of(&sweep->runner.error);
    if (!test->one_by_one && test->kind != TEST_ORDERING) {
        test->one_by_one = true;
        return;
    }
    if (blamed >= SS_MOST_SMS) {
        give_up(sweep, &found->outcome, false);
        return;
    }
    found->sms.has[blamed] = true;
    ++found->count;
    test->one_by_one = false;
    for (size_t task = sweep->runner.task; task < job->task_count; ++task) {
        ((PartTest *)job_task(job, task))->left_out.has[blamed] = true;
    }
    if (found->count == MIN(MOST_BREAKERS, sweep->provenance.device.sm_count)) {
        APPEND(found->outcome.detail, "; %u SMs in turn broke down when running alone", found->count);
        give_up(sweep, &found->outcome, true);
    }
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    const Outcome outcome = outcome_skip(reason);
    begin_row(sweep, task, &outcome, table);
}

static double cost_of(const Job *job, const void *task) {
    (void)job;
    return ((const PartTest *)task)->kind == TEST_MEMORY ? 0.5 : 0.1;
}

static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *tests, Input *input,
                 Error *error) {
    (void)input;
    text_put(&sweep->replay, "scanscope signoff");
    replay_put_axes(&sweep->replay, &request->axes);
    replay_put_signoff(&sweep->replay, request);
    return parts_plan(request, device, tests, error);
}

static const SweepOps PARTS_SWEEP = {&PARTS_JOB,
                                     &PARTS_TABLE,
                                     "Testing its parts",
                                     "tested",
                                     .state_bytes = sizeof(Findings),
                                     .plan = plan,
                                     .cost = cost_of,
                                     .on_result = on_result,
                                     .on_broken = on_broken,
                                     .add_skipped = add_skipped,
                                     .on_progress = on_progress,
                                     .on_stop = on_stop};

bool parts_start(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error) {
    const bool ok = sweep_start(sweep, &PARTS_SWEEP, request, device, error);
    if (ok) {
        sweep->tasks = sweep->runner.job->task_count -= PARTS_MOST_FOLLOWED;
    }
    return ok;
}

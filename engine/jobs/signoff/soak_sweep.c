/* Runs a soak, and writes a row for each of its reports. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/signoff/signoff.h"
#include "engine/jobs/signoff/table.h"
#include "engine/request/replay.h"

typedef struct {
    const Monitor *monitor;
    SoakReport latest;
} SoakProgress;

static SoakProgress *own(const Sweep *sweep) {
    return sweep->own;
}

void soak_follow(Sweep *sweep, const Monitor *monitor) {
    own(sweep)->monitor = monitor;
}

static void begin_row(const Sweep *sweep, const Outcome *outcome, Table *table) {
    const Match *const match = &((const Soak *)job_task(sweep->runner.job, 0))->match;
    match_begin_row(table, match, match->sm, &sweep->provenance);
    table_put(table, COLUMN_POLICY, policy_text(&match->contestants[0].plan.policy, match->problem.primitive).text);
    row_put_outcome(table, outcome);
    table_put(table, COLUMN_REPLAY, status_is_bad(outcome->status) ? text_string(&sweep->replay) : "");
}

static void add_report(Sweep *sweep, const SoakReport *report) {
    Table *const table = &sweep->table;
    const Monitor *const monitor = own(sweep)->monitor;
    own(sweep)->latest = *report;
    begin_row(sweep, &report->outcome, table);
    table_put_real(table, COLUMN_SECONDS, report->seconds, 2);
    table_put_count(table, COLUMN_ROUND, report->round);
    if (report->outcome.status == STATUS_PASS) {
        table_put_count(table, COLUMN_LAUNCHES, report->launches);
        table_put_real(table, COLUMN_SOAK_GBPS, report->gbps, 1);
        table_put(table, COLUMN_DISTURBED, names_at(&DISTURBANCE_NAMES, report->disturbance.kind));
        table_put(table, COLUMN_DETAIL, report->disturbance.detail);
    }
    if (monitor != NULL && monitor_is_running(monitor)) {
        const Health *const health = &monitor->latest.health;
        table_put_real(table, COLUMN_CELSIUS, health->gauges[GAUGE_CELSIUS], 0);
        table_put_real(table, COLUMN_WATTS, health->gauges[GAUGE_WATTS], 0);
        table_put_real(table, COLUMN_CLOCK_MHZ, health->gauges[GAUGE_SM_MHZ], 0);
        table_put(table, COLUMN_THROTTLE, health->has_reasons ? health_reasons_text(health->reasons).text : "");
    }
    FORMAT(sweep->activity, "%.0f s", report->seconds);
}

static void on_report(Sweep *sweep) {
    add_report(sweep, sweep->runner.result);
}

static void on_broken(Sweep *sweep) {
    SoakReport report = own(sweep)->latest;
    report.outcome = outcome_of(&sweep->runner.error);
    add_report(sweep, &report);
    runner_skip(&sweep->runner);
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    (void)task;
    const Outcome outcome = outcome_skip(reason);
    begin_row(sweep, &outcome, table);
}

static double cost_of(const Job *job, const void *task) {
    (void)job;
    return ((const Soak *)task)->seconds;
}

static void note_replay(Sweep *sweep, const Request *request, const Match *match) {
    Text *const command = &sweep->replay;
    text_put(command, "scanscope signoff");
    replay_put_problem(command, &match->problem, ROLES_OF_PROBLEM);
    replay_put_density(command, data_spec_density_field(&match->problem, &match->data_spec), match->data_spec.density);
    text_printf(command, " --soak %g", request->soak_seconds);
    text_put(command, request->device.index == 0 ? " --device 0" : ""); /* without it, a sign-off takes every GPU */
    replay_put_setup(command, request);
    for (uint32_t i = 0; i < request->subject.profiles.count; ++i) {
        replay_put_flag(command, "--profile", request->subject.profiles.names[i]);
    }
}

static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *soaks, Input *input,
                 Error *error) {
    (void)input;
    Request one = *request;
    List matches = {0};
    one.sides[SIDE_REF].contestants = one.sides[SIDE_CMP].contestants = "selected";
    axes_default(&one.axes, FIELD_TYPE, "i32");
    bool ok = compare_plan(&one, device, NULL, &matches, &sweep->warnings, error);
    const Match *chosen = NULL;
    for (size_t i = 0; ok && i < matches.count; ++i) {
        const Match *const match = LIST_AT(&matches, const Match, i);
        const bool runs = match->contestants[0].ruled_out.status == STATUS_PASS;
        chosen = runs && (chosen == NULL || match->problem.n > chosen->problem.n) ? match : chosen;
    }
    ok = ok && (chosen != NULL || FAIL(error, ERROR_UNAVAILABLE, "none of these problems can run on this GPU"));
    if (ok) {
        Soak soak = {*chosen, request->soak_seconds};
        soak.match.count = 1;
        note_replay(sweep, request, chosen);
        ok = LIST_ADD(soaks, soak, error);
    }
    list_free(&matches);
    return ok;
}

const SweepOps SOAK_SWEEP = {&SOAK_JOB,
                             &SOAK_TABLE,
                             "Soaking",
                             "soaked",
                             .state_bytes = sizeof(SoakProgress),
                             .plan = plan,
                             .cost = cost_of,
                             .on_result = on_report,
                             .on_broken = on_broken,
                             .add_skipped = add_skipped,
                             .on_progress = on_report};

/* A soak: its work in the worker, and then its sweep, which writes a row for each report. */
#include "engine/jobs/parts/table.h"
#include "engine/jobs/signoff/signoff.h"
#include "engine/request/replay.h"
#include "util/clock.h"

#include <inttypes.h>

/* The GPU rests while the host makes and checks a round's data, so a round lasts ten times as long as that. */
enum { LOAD_FOR_EACH_REST = 9, LAUNCHES_AT_ONCE = 32, MOST_REPORTS = 600 };

enum { SEAT_ALIGNMENT = 256, MOST_SEATS = 1 << 14 };

/* Host memory that the matching kernel writes. The stamps are those of a batch's first and last launch. */
typedef struct {
    uint64_t differences[LAUNCHES_AT_ONCE], stamps[2];
} Tallies;

/* The free memory is cut into seats, each laid out as the fixture is, and every launch takes the next. The fixture
 * keeps the result that was right. */
typedef struct {
    GpuWatch watch;
    FreeMemory memory;
    uint64_t seat_bytes, seats, launched;
    Tallies *tallies;
    Call call;
    const Plan *plan;
    uint64_t traffic_bytes;
} Soaking;

static uint64_t seat_of(const Soaking *soaking, uint64_t launch) {
    return soaking->memory.address + launch % soaking->seats * soaking->seat_bytes;
}

static bool take_seats(Soaking *soaking, const Fixture *fixture, Error *error) {
    if (soaking->seats > 0) {
        return true;
    }
    if (!gpu_take_free_memory(gpu_of(fixture->device), &soaking->memory, error)) {
        return false;
    }
    soaking->seat_bytes = (fixture_areas_bytes(fixture) + SEAT_ALIGNMENT - 1) / SEAT_ALIGNMENT * SEAT_ALIGNMENT;
    soaking->seats = MIN(soaking->memory.bytes / soaking->seat_bytes, MOST_SEATS);
    return soaking->seats > 0 || FAIL(error, ERROR_TOO_LARGE, "the soak needs room for its arrays twice");
}

static bool begin_round(Worker *worker, const Match *match, Error *error) {
    Soaking *const soaking = worker->state;
    Device *const device = worker->device;
    Fixture *const fixture = &worker->fixture;
    uint64_t selected = 0;
    call_release(&soaking->call);
    soaking->plan = &match->contestants[0].plan;
    bool ok = match_set_up(match, fixture, error) &&
              match_check(worker, match, 0, soaking->plan, &soaking->call, &selected, error) &&
              gpu_load_support(gpu_of(device), error) && take_seats(soaking, fixture, error);
    soaking->traffic_bytes = problem_traffic(&match->problem, selected);
    for (uint64_t seat = 0; ok && seat < soaking->seats; ++seat) {
        const Region inputs = fixture->input_area;
        ok = gpu_copy(gpu_of(device), seat_of(soaking, seat), inputs.address, inputs.bytes, error) &&
             device->ops->fill(device, seat_of(soaking, seat) + inputs.bytes, fixture->poison,
                               fixture->output_area.bytes, error);
    }
    return ok;
}

static bool launch_in_next_seat(Worker *worker, uint32_t number, Error *error) {
    Soaking *const soaking = worker->state;
    const Fixture *const fixture = &worker->fixture;
    const uint64_t shift = seat_of(soaking, soaking->launched++) - fixture->input_area.address;
    const GpuMatch match = {.spent = fixture->output_area.address + shift,
                            .kept = fixture->output_area.address,
                            .bytes = fixture->output_area.bytes,
                            .differences = (uintptr_t)&soaking->tallies->differences[number],
                            .stamp = (uintptr_t)&soaking->tallies->stamps[number > 0],
                            .poison = fixture->poison};
    Buffers buffers = fixture_buffers(fixture);
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        buffers.at[id] += buffers.at[id] != 0 ? shift : 0;
    }
    call_release(&soaking->call);
    return call_prepare(&worker->engines, soaking->plan, &buffers, &fixture->workspace, &soaking->call, error) &&
           call_queue(&soaking->call, error) && gpu_match(gpu_of(worker->device), match, error);
}

static bool launch_some(Worker *worker, Error *error) {
    Soaking *const soaking = worker->state;
    const uint64_t first = soaking->launched;
    bool ok = true;
    for (uint32_t i = 0; ok && i < LAUNCHES_AT_ONCE; ++i) {
        ok = launch_in_next_seat(worker, i, error);
    }
    ok = ok && worker->device->ops->finish(worker->device, error);
    for (uint32_t i = 0; ok && i < LAUNCHES_AT_ONCE; ++i) {
        const uint64_t seat = seat_of(soaking, first + i);
        ok = soaking->tallies->differences[i] == 0 ||
             FAIL(error, ERROR_WRONG,
                  "under load, %" PRIu64
                  " vectors of output differed from a result that was right; the arrays were at %#" PRIx64
                  " to %#" PRIx64,
                  soaking->tallies->differences[i], seat, seat + soaking->seat_bytes - 1);
    }
    return ok;
}

/* The speed is by the GPU's clock, which a busy host cannot spoil. A pause by Ctrl-Z does not count. */
static bool load_for(Worker *worker, double seconds, SoakReport *report, Error *error) {
    Soaking *const soaking = worker->state;
    double spent = 0;
    double gpu_ns = 0;
    double timed = 0;
    bool ok = true;
    Signs signs = {0};
    for (report->launches = 0; ok && spent < seconds;) {
        const double start = clock_seconds();
        ok = launch_some(worker, error);
        const double took = clock_seconds() - start;
        if (took < worker->job->timeout_seconds) {
            spent += took;
            report->launches += LAUNCHES_AT_ONCE;
            gpu_ns += (double)(soaking->tallies->stamps[1] - soaking->tallies->stamps[0]);
            timed += LAUNCHES_AT_ONCE - 1;
        }
    }
    report->seconds += spent;
    report->gbps = timed * (double)(soaking->traffic_bytes + 3 * worker->fixture.output_area.bytes) / gpu_ns;
    report->visited_bytes = (MIN(soaking->launched, soaking->seats) + 1) * soaking->seat_bytes;
    ok = ok && gpu_watch_look(&soaking->watch, &signs, error);
    report->disturbance = gpu_watch_judge(&soaking->watch, &signs, 0);
    return ok;
}

static bool run_round(Worker *worker, const Soak *soak, SoakReport *report, Error *error) {
    const double period = MAX(soak->seconds / MOST_REPORTS, MIN(soak->seconds / 4, 1));
    const double start = clock_seconds();
    Match match = soak->match;
    match.data_spec.seed += report->round++;
    *report = (SoakReport){report->seconds, .round = report->round};
    bool ok = begin_round(worker, &match, error);
    const double rest = MIN(clock_seconds() - start, worker->job->timeout_seconds);
    const double end = report->seconds + rest * (1 + LOAD_FOR_EACH_REST);
    report->seconds += rest;
    for (bool last = !ok; !last;) {
        ok = load_for(worker, period, report, error);
        last = !ok || report->seconds >= MIN(end, soak->seconds);
        if (ok && report->seconds < soak->seconds) {
            worker_report(worker, report);
        }
    }
    return ok;
}

/* The last report is the result. */
static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    const Soak *const soak = task;
    Soaking *const soaking = worker->state;
    SoakReport *const report = result;
    void *tallies = NULL;
    bool ok = gpu_watch_open(&soaking->watch, gpu_of(worker->device), error) &&
              worker->device->ops->allocate_staging(worker->device, sizeof(Tallies), &tallies, error);
    soaking->tallies = tallies;
    if (ok) {
        *soaking->tallies = (Tallies){0};
    }
    while (ok && report->seconds < soak->seconds) {
        ok = run_round(worker, soak, report, error);
    }
    if (!ok) {
        report->outcome = outcome_of(error);
    }
    return ok || error->kind == ERROR_WRONG;
}

static void close_soak(Worker *worker) {
    Soaking *const soaking = worker->state;
    call_release(&soaking->call);
    gpu_watch_close(&soaking->watch);
    worker->device->ops->release_staging(worker->device, soaking->tallies);
    if (soaking->memory.bytes != 0) {
        worker->device->ops->release(worker->device, soaking->memory.address, soaking->memory.bytes);
    }
}

const JobType SOAK_JOB = {"soak",     sizeof(Soak),       sizeof(SoakReport), sizeof(Soaking), .expect = match_expect,
                          .run = run, .close = close_soak};

typedef struct {
    const Monitor *monitor;
    SoakReport latest;
} SoakProgress;

void soak_follow(Sweep *sweep, const Monitor *monitor) {
    ((SoakProgress *)sweep->own)->monitor = monitor;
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
    SoakProgress *const progress = sweep->own;
    const Monitor *const monitor = progress->monitor;
    progress->latest = *report;
    begin_row(sweep, &report->outcome, table);
    table_put_real(table, COLUMN_SECONDS, report->seconds, 2);
    table_put_count(table, COLUMN_ROUND, report->round);
    if (report->outcome.status == STATUS_PASS) {
        table_put_count(table, COLUMN_LAUNCHES, report->launches);
        table_put_real(table, COLUMN_SOAK_GBPS, report->gbps, 1);
        row_put_share_of_memory(table, COLUMN_MEMORY_CHECKED, report->visited_bytes, &sweep->provenance.device);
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
    SoakReport report = ((const SoakProgress *)sweep->own)->latest;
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
    replay_put_signoff(command, request);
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

/* A soak's side in the worker. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/signoff/signoff.h"
#include "util/clock.h"

#include <inttypes.h>

/* The GPU rests while the host makes and checks a round's data, so a round lasts ten times as long as that. */
enum { LOAD_FOR_EACH_REST = 9, LAUNCHES_AT_ONCE = 32, MOST_REPORTS = 600, VECTOR_BYTES = 16, THREADS = 256 };

/* Host memory that the matching kernel writes. The stamps are those of a batch's first and last launch. */
typedef struct {
    uint64_t differences, stamps[2];
} Tallies;

typedef struct {
    GpuWatch watch;
    Region expected;
    Tallies *tallies;
    Call call;
    uint64_t traffic_bytes;
} Soaking;

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    return match_expect(worker, &((const Soak *)task)->match, number, error);
}

static bool begin_round(Worker *worker, const Match *match, Error *error) {
    Soaking *const soaking = worker->state;
    Device *const device = worker->device;
    Fixture *const fixture = &worker->fixture;
    Gpu *const gpu = gpu_of(device);
    uint64_t selected = 0;
    call_release(&soaking->call);
    if (!match_set_up(match, fixture, error) ||
        !match_check(worker, match, 0, &match->contestants[0].plan, &soaking->call, &selected, error) ||
        (soaking->expected.bytes == 0 &&
         !device->ops->allocate(device, fixture->output_area.bytes, &soaking->expected.address, error))) {
        return false;
    }
    soaking->traffic_bytes = problem_traffic(&match->problem, selected);
    soaking->expected.bytes = fixture->output_area.bytes;
    return gpu_copy(gpu, soaking->expected.address, fixture->output_area.address, soaking->expected.bytes, error) &&
           fixture_poison_outputs(fixture, fixture->poison, error);
}

static bool launch_some(Worker *worker, Error *error) {
    Soaking *const soaking = worker->state;
    Gpu *const gpu = gpu_of(worker->device);
    uint64_t vectors = soaking->expected.bytes / VECTOR_BYTES;
    uint32_t poison = worker->fixture.poison * 0x01010101U;
    uint64_t *differences = &soaking->tallies->differences;
    uint64_t *stamp = NULL;
    void *arguments[] = {
        &worker->fixture.output_area.address, &soaking->expected.address, &vectors, &poison, &differences, &stamp};
    const SupportLaunch compare = {SUPPORT_MATCH, (uint32_t)(vectors / THREADS + 1), THREADS, gpu->stream};
    bool ok = true;
    for (uint32_t i = 0; ok && i < LAUNCHES_AT_ONCE; ++i) {
        stamp = &soaking->tallies->stamps[i > 0];
        ok = call_queue(&soaking->call, error) && gpu_launch_support(gpu, compare, arguments, error);
    }
    return ok && worker->device->ops->finish(worker->device, error) &&
           (*differences == 0 ||
            FAIL(error, ERROR_WRONG, "under load, %" PRIu64 " vectors of output differed from a result that was right",
                 *differences));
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
    report->gbps = timed * (double)(soaking->traffic_bytes + 3 * soaking->expected.bytes) / gpu_ns;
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
    if (soaking->expected.bytes != 0) {
        worker->device->ops->release(worker->device, soaking->expected.address, soaking->expected.bytes);
    }
}

const JobType SOAK_JOB = {"soak",           sizeof(Soak), sizeof(SoakReport), sizeof(Soaking),
                          .expect = expect, .run = run,   .close = close_soak};

#include "engine/jobs/verify/observing.h"

#include "engine/jobs/verify/verify.h"
#include "engine/worker/worker.h"
#include "util/memory.h"

enum { MOST_PROBLEMS = 256 };

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    return engines_expect(&worker->engines, task, number, error);
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    return engines_observe(&worker->engines, task, result, error);
}

const JobType OBSERVE_JOB = {"observe", sizeof(Plan), sizeof(Observed), .expect = expect, .run = run};

static bool list_plans(const Request *request, const DeviceInfo *device, List *plans, Error *error) {
    Request sizeless = *request;
    List problems = {0};
    sizeless.axes.axis[FIELD_N].count = 0;
    bool ok = presets_problems(&sizeless, &problems, NULL, error) &&
              (problems.count <= MOST_PROBLEMS ||
               FAIL(error, ERROR_INPUT, "each problem is a compile of the file, and these flags name more than %d",
                    MOST_PROBLEMS));
    for (size_t i = 0; ok && i < problems.count; ++i) {
        const Question question = {&request->subject, NULL, LIST_AT(&problems, const Problem, i), FORCE_NOTHING,
                                   device};
        Choice choice;
        ok = subject_select(&question, &choice, error);
        LIST_PUSH(plans, choice.plan);
    }
    list_free(&problems);
    return ok;
}

bool observing_begin(Observing *observing, const Request *request, const DeviceInfo *device, Error *error) {
    const Job settings = job_settings(request);
    List plans = {0};
    *observing = (Observing){*request, *device};
    observing->request.observed = &observing->observed;
    if (request->first != NULL) {
        observing->first = *request->first;
        observing->request.first = &observing->first;
    }
    bool ok = request_check_engine(request, device, error) && list_plans(request, device, &plans, error);
    const Blob parts[JOB_PARTS] = {[JOB_TASKS] = {plans.items, plans.count * sizeof(Plan)}};
    ok = ok && runner_open(&observing->runner, &OBSERVE_JOB, &settings, parts, request->quiet, error);
    list_free(&plans);
    return ok;
}

/* Host code that breaks down here will do so in a case too, where it can be shrunk. So it only loses its tile. */
RunnerEvent observing_pump(Observing *observing, Error *error) {
    Runner *const runner = &observing->runner;
    RunnerEvent event = EVENT_NOTHING;
    while ((event = runner_next(runner, 0)) == EVENT_RESULT || event == EVENT_BROKEN) {
        const Plan *const plan = job_task(runner->job, runner->task);
        Observed observed = event == EVENT_RESULT ? *(const Observed *)runner->result : (Observed){plan->problem};
        observed.file = plan->stated.label;
        LIST_PUSH(&observing->observed, observed);
        if (event == EVENT_BROKEN) {
            runner_skip(runner);
        }
    }
    *error = runner->error;
    if (event != EVENT_NOTHING) {
        runner_close(runner);
    }
    return event;
}

/* A verification's side in the worker. */
#include "engine/emu/emulator.h"
#include "engine/jobs/verify/verify.h"
#include "engine/worker/worker.h"

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    const Case *const item = task;
    return item->skip[0] != '\0' || case_expect_kernels(item, &worker->engines, number, error);
}

/* A PASS on the emulator claims that there was no race, so it says where none was looked for. */
static Outcome passed(const Device *device, const Case *item, const CaseNotes *notes) {
    Outcome outcome = {STATUS_PASS, ""};
    FORMAT(outcome.detail, "%s", notes->lacking.message);
    if (device->info.choice.emulated && !emulator_tracked_all(device)) {
        FORMAT(outcome.detail, "too large to be checked for races");
    } else if (device->info.choice.emulated && item->placement.in_place) {
        FORMAT(outcome.detail, "reads of the overwritten input were not checked for races");
    }
    return outcome;
}

bool verify_run_case(Worker *worker, const Case *item, CaseNotes *notes, Error *error) {
    if (worker->device->info.choice.emulated) {
        emulator_find_races(worker->device);
    }
    return case_run(item, &worker->fixture, &worker->engines, notes, error);
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    const Case *const item = task;
    CaseNotes notes = {.missed = item->skip[0] != '\0' ? item->skip : NULL};
    if (notes.missed == NULL && !verify_run_case(worker, item, &notes, error)) {
        *(CaseResult *)result = (CaseResult){outcome_of(error), notes.around, notes.round};
        return error->kind == ERROR_WRONG || error->kind == ERROR_TOO_LARGE ||
               (error->kind != ERROR_SOURCE && outcome_of(error).status == STATUS_SKIP &&
                ENGINES[item->plan.engine]->launches_itself);
    }
    *(CaseResult *)result =
        (CaseResult){notes.missed != NULL ? outcome_skip(notes.missed) : passed(worker->device, item, &notes)};
    return true;
}

const JobType VERIFY_JOB = {"verify", sizeof(Case), sizeof(CaseResult), .expect = expect, .run = run};

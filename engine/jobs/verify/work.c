/* A verification's side in the worker. */
#include "engine/jobs/verify/verify.h"
#include "engine/worker/worker.h"

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    const Case *const item = task;
    return item->skip[0] != '\0' || case_expect_kernels(item, &worker->engines, number, error);
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    const Case *const item = task;
    CaseNotes notes = {.missed = item->skip[0] != '\0' ? item->skip : NULL};
    if (notes.missed == NULL && !case_run(item, &worker->fixture, &worker->engines, &notes, error)) {
        *(CaseResult *)result = (CaseResult){outcome_of(error), notes.around};
        return error->kind == ERROR_WRONG || error->kind == ERROR_TOO_LARGE ||
               (error->kind != ERROR_SOURCE && outcome_of(error).status == STATUS_SKIP &&
                ENGINES[item->plan.engine]->launches_itself);
    }
    *(CaseResult *)result =
        (CaseResult){notes.missed != NULL ? outcome_skip(notes.missed) : (Outcome){STATUS_PASS, ""}};
    return true;
}

const JobType VERIFY_JOB = {"verify", sizeof(Case), sizeof(CaseResult), .expect = expect, .run = run};

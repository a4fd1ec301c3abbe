#include "tui/cli/reviewing.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/verify/verify.h"

/* The request may point into the jobs that these replace. */
static bool open_sources(Request *request, SourceJob jobs[SIDE_COUNT], uint32_t primitives, Error *error) {
    SourceJob opening[SIDE_COUNT] = {{0}};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Subject subject = request_source(request, side);
        source_job_open_for(&opening[side], &subject, &request->axes, primitives);
    }
    const bool ok = wait_for_sources(opening, SIDE_COUNT,
                                     primitives != 0 ? "compiling both trees' selectors" : "reading both trees", error);
    if (ok) {
        request_take_opened(request, opening[SIDE_REF].opened, opening[SIDE_CMP].opened);
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        source_job_free(ok ? &jobs[side] : &opening[side]);
        jobs[side] = ok ? opening[side] : jobs[side];
    }
    return ok;
}

static bool open_review(Reviewing *reviewing, const Options *options, Request request, Error *error) {
    const bool ok = request_compares_sources(&request) ? open_sources(&request, reviewing->jobs, 0, error)
                                                       : wait_for_opening(options, &request, reviewing->jobs, error);
    return ok && subject_check_tunable(&request.subject, error) && review_open(&reviewing->review, &request, error);
}

static bool run_surveys(Review *review, Depth depth, Error *error) {
    const bool host_only = depth < DEPTH_CODE;
    Path folder;
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    bool ok = true;
    for (ReviewSurvey which = 0; ok && which < SURVEY_COUNT; ++which) {
        ok = review_choose_survey(review, which, host_only, error) &&
             wait_for_survey(&review->surveys[which], folder.text, error);
        review->surveys[which].specimens.count *= ok;
    }
    review_take_surveys(review, depth == DEPTH_ALL && ok ? folder.text : NULL);
    folder_remove(folder.text);
    return ok;
}

/* The table has what was done, even after a failure. */
static bool run_sweep(const SweepOps *ops, const Request *request, const DeviceInfo *device, Table *table,
                      Error *error) {
    Sweep sweep = {0};
    bool ok = sweep_start(&sweep, ops, request, device, error);
    if (ok) {
        ok = wait_for_sweep(&sweep)
                 ? sweep.state != SWEEP_FAILED || FAIL(error, sweep.error.kind, "%s", sweep.error.message)
                 : FAIL(error, ERROR_NONE, "interrupted");
        table_free(table);
        *table = sweep_report(&sweep);
    }
    sweep_free(&sweep);
    return ok;
}

static bool check_old_tree(Review *review, const DeviceInfo *device, Error *error) {
    List targets = {0};
    Table old = table_bare(&VERIFY_TABLE);
    const Request request = review_request_of_old(review, &targets);
    const bool ok = targets.count == 0 || run_sweep(&VERIFY_SWEEP, &request, device, &old, error);
    review_mark_old_failures(review, &old);
    table_free(&old);
    list_free(&targets);
    return ok;
}

/* A device that is merely absent is no error, unless it was asked for. */
static bool run_part(Review *review, ReviewPart part, const Inventory *inventory, bool device_given, Error *error) {
    const SweepOps *const ops = part == REVIEW_CHECKS ? &VERIFY_SWEEP : &COMPARE_SWEEP;
    DeviceInfo device;
    if (!inventory_choose(inventory, review->request.device, ops->job->times, &device, error)) {
        error_set(&review->not_run[part], ERROR_NONE, "%s",
                  inventory->gpu_count == 0 && !device_given ? "there is no GPU" : error->message);
        return !device_given || review->request.device.emulated;
    }
    if (part == REVIEW_CHECKS) {
        review_choose_targets(review, device.limits.sm);
    }
    if (review->targets.count == 0) {
        error_set(&review->not_run[part], ERROR_NONE, "nothing that changed can be run on this GPU with this nvcc");
        return true;
    }
    const Request request = review_request(review, part);
    return run_sweep(ops, &request, &device, &review->tables[part], error) &&
           (part != REVIEW_CHECKS || check_old_tree(review, &device, error));
}

static bool run_on_device(const Options *options, Review *review, Depth depth, bool ok, Error *error) {
    Inventory inventory = {0};
    for (ReviewPart part = REVIEW_CHECKS; part <= (depth == DEPTH_ALL ? REVIEW_SPEED : REVIEW_CHECKS); ++part) {
        if (ok && !review_found_change(review) && review->touched == 0) {
            error_set(&review->not_run[part], ERROR_NONE, "%s",
                      review->headers.count > 0 ? "no call under review includes a header that differs"
                                                : "nothing changed");
        } else if (ok) {
            ok = (part != REVIEW_CHECKS || probe(&inventory, error)) &&
                 run_part(review, part, &inventory, options->device_given, error);
        }
        review->not_run[part] = ok ? review->not_run[part] : *error;
    }
    return ok;
}

bool reviewing_run(Reviewing *reviewing, const Options *options, const Request *request, Depth depth,
                   const Axis *code_sms, Error *error) {
    Review *const review = &reviewing->review;
    const bool of_sources = request_compares_sources(request);
    const bool asks = depth == DEPTH_SELECTION || depth >= DEPTH_CHECKS;
    if (!open_review(reviewing, options, *request, error)) {
        return false;
    }
    const uint32_t primitives = review->touched & PRIMITIVE_FAMILIES;
    review->code_sms = code_sms != NULL ? *code_sms : (Axis){0};
    if (asks && !((primitives == 0 || open_sources(&review->request, reviewing->jobs, primitives, error)) &&
                  review_compare_selections(review, error))) {
        return false;
    }
    reviewing->is_open = true;
    bool ok = !of_sources || (depth == DEPTH_SELECTION && review->answered == review->touched) ||
              run_surveys(review, depth, error);
    for (ReviewPart part = REVIEW_CODE; !ok && part <= REVIEW_FIT; ++part) {
        review->not_run[part] = *error;
    }
    if (ok && request->also != NULL && review->headers.count == 0) {
        error_set(&review->not_run[REVIEW_CODE], ERROR_NONE,
                  "no header differs, so the file of --also was not compiled");
    }
    ok = depth < DEPTH_CHECKS ? ok : run_on_device(options, review, depth, ok, error);
    review->is_whole = ok;
    return ok;
}

void reviewing_free(Reviewing *reviewing) {
    review_free(&reviewing->review);
    source_job_free(&reviewing->jobs[SIDE_REF]);
    source_job_free(&reviewing->jobs[SIDE_CMP]);
    memset(reviewing, 0, sizeof *reviewing);
}

/* The review command: it runs the parts in turn, and reports those that it could not. */
#include "engine/jobs/review/review.h"
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/verify/verify.h"
#include "engine/report/report.h"
#include "engine/saved/saved.h"
#include "tui/cli/commands.h"

_Static_assert(COUNT_OF(REVIEW_FILES) == REVIEW_PARTS + 2, "each part of a review needs a file");

static bool check_folder(const Options *options, Error *error) {
    return options->folder == NULL ||
           (folder_check_kind(options->folder, FOLDER_REVIEW, error) &&
            request_prepare_folder(&options->request, options->folder, REVIEW_FILES, COUNT_OF(REVIEW_FILES), error)) ||
           FAIL_IN(error, "--output");
}

static bool compare_code(Review *review, Error *error) {
    const Request *const request = &review->request;
    SourceJob jobs[SIDE_COUNT] = {{0}};
    if (!review_choose_code(review, error)) {
        return false;
    }
    if (review->code_sms.count == 0 || review->plans.count == 0) {
        error_set(&review->not_run[REVIEW_CODE], ERROR_NONE, "%s",
                  review->plans.count == 0 ? "deterministic sums are not compiled"
                                           : "this nvcc compiles for none of these SMs");
        return true;
    }
    const size_t count =
        request->sides[SIDE_REF].subject.opened->hash == request->sides[SIDE_CMP].subject.opened->hash ? 1 : SIDE_COUNT;
    for (size_t side = 0; side < count; ++side) {
        const Subject subject = request_source(request, (Side)side);
        source_job_compile(&jobs[side], &subject, &review->plans, &review->code_sms);
    }
    char doing[160];
    FORMAT(doing,
           "compiling both trees' kernels (problems: %zu, SMs: %u), for up to half a minute of one core for each tree "
           "and SM",
           review->plans.count, review->code_sms.count);
    const bool ok = wait_for_sources(jobs, count, doing, error);
    if (ok) {
        review_compare_code(review, (Text[]){jobs[SIDE_REF].output, jobs[count - 1].output});
    }
    source_job_free(&jobs[SIDE_REF]);
    source_job_free(&jobs[SIDE_CMP]);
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
    Sweep sweep = {0};
    bool ok = sweep_start(&sweep, ops, &request, &device, error);
    if (ok) {
        ok = wait_for_sweep(&sweep)
                 ? sweep.state != SWEEP_FAILED || FAIL(error, sweep.error.kind, "%s", sweep.error.message)
                 : FAIL(error, ERROR_NONE, "interrupted");
        table_free(&review->tables[part]);
        review->tables[part] = sweep_report(&sweep);
    }
    sweep_free(&sweep);
    return ok;
}

/* After a failure, that part and the later ones say why they are missing. */
static bool run_parts(const Options *options, Review *review, Error *error) {
    Inventory inventory = {0};
    bool ok = true;
    for (ReviewPart part = REVIEW_CODE; part < REVIEW_PARTS; ++part) {
        if (ok && part == REVIEW_CODE) {
            ok = !request_compares_sources(&review->request) || compare_code(review, error);
        } else if (ok && !review_found_change(review) && review->touched == 0) {
            error_set(&review->not_run[part], ERROR_NONE, "%s",
                      review->headers.count > 0 ? "no primitive under review includes a header that differs"
                                                : "nothing changed");
        } else if (ok) {
            ok = (part != REVIEW_CHECKS || probe(&inventory, error)) &&
                 run_part(review, part, &inventory, options->device_given, error);
        }
        review->not_run[part] = ok ? review->not_run[part] : *error;
    }
    return ok;
}

/* Every file is written, even an empty table, so that none is left over from an earlier review. */
static bool write_review(const Options *options, const Review *review, Error *error) {
    Text text = {0};
    Text page = {0};
    Text verdicts = {0};
    bool ok = true;
    review_write(review, &MARKDOWN_PRINTER, &text);
    review_write(review, &HTML_PRINTER, &page);
    for (ReviewPart part = 0; ok && options->folder != NULL && part < REVIEW_PARTS; ++part) {
        ok = table_save(&review->tables[part], FORMAT_CSV, path_join(options->folder, REVIEW_FILES[part]).text, error);
    }
    ok =
        ok && (!(text.failed || page.failed) || FAIL_NO_MEMORY(error)) &&
        (options->folder == NULL ||
         (file_write(path_join(options->folder, REVIEW_FILES[REVIEW_PARTS]).text, text.bytes, text.length, error) &&
          file_write(path_join(options->folder, REVIEW_FILES[REVIEW_PARTS + 1]).text, page.bytes, page.length, error)));
    if (options->folder == NULL || !ok) {
        ok = console_write(options, &text, ok ? error : &(Error){0}) && ok;
    } else {
        review_list_verdicts(review, &verdicts);
        for (char *cursor = verdicts.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
            console_say("%s", line);
        }
        console_say("wrote review.md, report.html and their tables to %s", options->folder);
    }
    text_free(&text);
    text_free(&page);
    text_free(&verdicts);
    return ok;
}

/* The kernels that were compared are a sample, so only the headers can show that nothing else changed. Unless
 * --primitive narrows the question, that includes the headers of algorithms which scanscope does not call. */
static ExitStatus vouch_for_no_change(const Review *review) {
    const bool narrowed = axes_given(&review->request.axes, FIELD_PRIMITIVE);
    if (narrowed ? review->touched != 0 : review->headers.count > 0) {
        console_say("--fail-on-change cannot vouch for what was not compared, since headers differ beyond comments");
        return EXIT_MACHINE_LACKS;
    }
    if (review->not_run[REVIEW_CODE].message[0] != '\0') {
        console_say("--fail-on-change cannot vouch for the machine code: %s", review->not_run[REVIEW_CODE].message);
        return EXIT_MACHINE_LACKS;
    }
    return EXIT_FINE;
}

static ExitStatus vouch_for_speed(const Review *review) {
    if (!review_found_change(review) && review->touched == 0) {
        return EXIT_FINE;
    }
    if (summary_tally(&review->tables[REVIEW_SPEED]).done == 0) {
        console_say("--fail-on-slow has nothing to judge, since nothing was timed");
        return EXIT_MACHINE_LACKS;
    }
    if (review->changes_run < review->changes) {
        console_say("--fail-on-slow cannot vouch for the changes of policy that were not timed: %zu of %zu",
                    review->changes - review->changes_run, review->changes);
        return EXIT_MACHINE_LACKS;
    }
    return gate_comparison(&review->tables[REVIEW_SPEED]);
}

static ExitStatus judge(const Options *options, const Review *review) {
    const Tally checks = summary_tally(&review->tables[REVIEW_CHECKS]);
    const Tally times = summary_tally(&review->tables[REVIEW_SPEED]);
    if (checks.bad + times.bad > 0 || (options->fail_on_change && review_found_change(review)) ||
        (options->fail_on_slow && times.slow > 0)) {
        return EXIT_CHECK_FAILED;
    }
    const ExitStatus speed = options->fail_on_slow ? vouch_for_speed(review) : EXIT_FINE;
    return speed == EXIT_FINE && options->fail_on_change ? vouch_for_no_change(review) : speed;
}

ExitStatus command_review(const Options *options) {
    Request request = options->request;
    const bool trees = options_need_sources(options);
    SourceJob jobs[SIDE_COUNT] = {{0}};
    Review review = {0};
    Error error = {0};
    Error unwritten;
    ExitStatus status = EXIT_FINE;
    if (!(!trees || !request.device.emulated ||
          FAIL(&error, ERROR_INPUT, "CUB's kernels need a GPU; leave out --device emu")) ||
        !check_folder(options, &error) || !wait_for_opening(options, &request, jobs, &error) ||
        !subject_check_tunable(&request.subject, &error) || !review_open(&review, &request, &error)) {
        status = console_fail(&error);
    } else {
        review.is_whole = run_parts(options, &review, &error);
        if (!write_review(options, &review, &unwritten)) {
            status = console_fail(&unwritten);
        } else {
            status = review.is_whole ? judge(options, &review) : console_fail(&error);
        }
    }
    review_free(&review);
    source_job_free(&jobs[SIDE_REF]);
    source_job_free(&jobs[SIDE_CMP]);
    return status;
}

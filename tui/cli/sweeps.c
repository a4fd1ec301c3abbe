/* The commands whose work is a sweep: verify, compare, why and tune. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/tune/table.h"
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/verify/verify.h"
#include "engine/jobs/why/why.h"
#include "engine/report/report.h"
#include "tui/cli/commands.h"
#include "util/printable.h"

static ExitStatus judge(const Options *options, const Sweep *sweep) {
    const Tally tally = summary_tally(&sweep->table);
    if (sweep->state == SWEEP_FAILED) {
        const ExitStatus status = console_fail(&sweep->error);
        return tally.bad > 0 ? EXIT_CHECK_FAILED : status;
    }
    if (tally.bad > 0 || (options->fail_on_slow && tally.slow > 0)) {
        return EXIT_CHECK_FAILED;
    }
    if (options->fail_on_slow && sweep->was_disturbed) {
        return console_cannot_vouch();
    }
    if (tally.done == 0) {
        console_say("nothing was %s: %s", sweep->ops->done, table_get(&sweep->table, 0, COLUMN_DETAIL));
        return EXIT_MACHINE_LACKS;
    }
    return options->fail_on_slow ? gate_comparison(&sweep->table) : EXIT_FINE;
}

/* If the C++ is not compiled, the table is printed in its place, as comments, so that the search is not lost. */
static bool write_picks_as_cpp(const Options *options, const Table *report, Error *error) {
    Selectors selectors = {{0}};
    subject_engine(&options->request.subject)->source->write_picks(report, &selectors);
    const bool ok = cpp_write(options, &selectors, error);
    selectors_free(&selectors);
    if (!ok) {
        Text lines = {0};
        Text comments = {0};
        (void)table_write(report, FORMAT_TABLE, &lines, &(Error){0});
        text_put_comments(&comments, &lines);
        (void)console_write(options, &comments, &(Error){0});
        text_free(&comments);
    }
    return ok;
}

/* The forms for people have these warnings in their summary. */
static bool write_report(const Options *options, const Table *report, Error *error) {
    const bool summarised = options->format == FORMAT_TABLE || options->format == FORMAT_MARKDOWN;
    Text warnings = {0};
    for (size_t first = 0; !summarised && tune_is_ranking(report) && first < report->rows;
         first = tune_end_of_problem(report, first)) {
        ranking_warn(report, first, &warnings);
    }
    console_warn(&warnings);
    return (options->format == FORMAT_CPP ? write_picks_as_cpp : console_write_table)(options, report, error);
}

static ExitStatus finish_sweep(const Options *options, Sweep *sweep) {
    const bool cut_short = !wait_for_sweep(sweep);
    Error error;
    Table report = sweep_report(sweep);
    ExitStatus status = EXIT_INTERRUPTED;
    const bool written = report.rows == 0 || (!cut_short && sweep->table.rows + rows_disturbed(&report) == 0) ||
                         write_report(options, &report, &error);
    if (!written && !(cut_short && error.kind == ERROR_NONE)) { /* the interrupt stops a compile too */
        status = console_fail(&error);
    } else if (cut_short) {
        console_say("interrupted after %zu of %zu%s", sweep->finished, sweep->tasks,
                    sweep->ops->resumes ? "; the same command goes on from here" : "");
    } else {
        status = judge(options, sweep);
    }
    table_free(&report);
    return status;
}

ExitStatus command_sweep(const Options *options) {
    static const SweepOps *const sweeps[COMMAND_COUNT] = {[COMMAND_VERIFY] = &VERIFY_SWEEP,
                                                          [COMMAND_COMPARE] = &COMPARE_SWEEP,
                                                          [COMMAND_WHY] = &WHY_SWEEP,
                                                          [COMMAND_TUNE] = &TUNE_SWEEP};
    const SweepOps *const ops = sweeps[options->command];
    Request request = options->request;
    SourceJob jobs[SIDE_COUNT] = {{0}};
    DeviceInfo device;
    Sweep sweep = {0};
    Error error;
    request.shrinks = true;
    const bool started =
        (options->command != COMMAND_TUNE || subject_check_tunable(&request.subject, &error)) &&
        choose_device(options, ops->job->times, &device, &error) && request_check_engine(&request, &device, &error) &&
        wait_for_opening(options, &request, jobs, &error) && sweep_start(&sweep, ops, &request, &device, &error);
    const ExitStatus status = started ? finish_sweep(options, &sweep) : console_fail(&error);
    sweep_free(&sweep);
    source_job_free(&jobs[SIDE_REF]);
    source_job_free(&jobs[SIDE_CMP]);
    return status;
}

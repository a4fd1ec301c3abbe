/* The diff command. */
#include "engine/jobs/diff/table.h"
#include "engine/jobs/jobs.h"
#include "engine/jobs/policy/table.h"
#include "engine/jobs/verify/verify.h"
#include "engine/report/report.h"
#include "engine/table/formats.h"
#include "engine/table/rows.h"
#include "tui/cli/commands.h"

#include <math.h>

static void find_times_without_spread(const Table *saved, Unjudged *unjudged) {
    for (size_t row = 0; row < saved->rows; ++row) {
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            Statistics times;
            if (row_median(saved, row, side, &times) && !isfinite(times.high)) {
                unjudged_add(unjudged, saved, row, "its time was saved without an interval or its noise");
            }
        }
    }
}

static ExitStatus gate_times(const Table saved[2], const Table *diff) {
    Unjudged unjudged = {0};
    for (size_t row = 0; row < diff->rows; ++row) {
        const bool has_old = table_filled(diff, row, COLUMN_OLD_US);
        if (!has_old || !table_filled(diff, row, COLUMN_NEW_US)) {
            unjudged_add(&unjudged, diff, row, has_old ? "the new file has no time" : "the old file has no time");
        }
    }
    if (unjudged.count == diff->rows && rows_not_run(&saved[0]) + rows_not_run(&saved[1]) == 0) {
        console_say("--fail-on-slow has nothing to judge: no case has a time in both files");
        return EXIT_BAD_INPUT;
    }
    if (rows_disturbed(&saved[0]) + rows_disturbed(&saved[1]) > 0) {
        return console_cannot_vouch();
    }
    find_times_without_spread(&saved[0], &unjudged);
    find_times_without_spread(&saved[1], &unjudged);
    gate_weigh_unsure(diff, &unjudged);
    return unjudged_status(&unjudged, "--fail-on-slow");
}

/* Judges a diff that shows no change. Two runs that stopped at the same row agree, and prove nothing beyond it. */
static ExitStatus gate_changes(const Table saved[2], const Table *diff) {
    Unjudged unjudged = {0};
    for (size_t row = 0; row < diff->rows; ++row) {
        if (table_filled(diff, row, COLUMN_STOPPED)) {
            unjudged_add(&unjudged, diff, row, "the new run stopped before it");
        } else if (!table_filled(diff, row, COLUMN_OLD_POLICY) != !table_filled(diff, row, COLUMN_NEW_POLICY)) {
            unjudged_add(&unjudged, diff, row, "only one file records its policy");
        }
    }
    if (unjudged.count == 0 && saved[1].kind == &VERIFY_TABLE && summary_tally(&saved[1]).done == 0) {
        console_say("--fail-on-change has nothing to judge: every check was skipped");
        return EXIT_MACHINE_LACKS;
    }
    const bool only_old_stopped = rows_not_run(diff) == 0;
    for (size_t row = 0; only_old_stopped && row < saved[0].rows; ++row) {
        if (table_filled(&saved[0], row, COLUMN_STOPPED)) {
            unjudged_add(&unjudged, &saved[0], row, "the old run stopped before it");
        }
    }
    return unjudged_status(&unjudged, "--fail-on-change");
}

static ExitStatus judge(const Options *options, const Table saved[2], const Table *diff) {
    const Tally tally = summary_tally(diff);
    const size_t changes = diff_count_changes(diff, CHANGED_POLICY | CHANGED_ONLY_OLD | CHANGED_ONLY_NEW) +
                           diff_count_checks_changed(diff);
    if (tally.bad > 0 || (options->fail_on_slow && tally.slow > 0) || (options->fail_on_change && changes > 0)) {
        return EXIT_CHECK_FAILED;
    }
    const ExitStatus status = options->fail_on_slow ? gate_times(saved, diff) : EXIT_FINE;
    return status == EXIT_FINE && options->fail_on_change ? gate_changes(saved, diff) : status;
}

ExitStatus command_diff(const Options *options) {
    Table saved[2] = {{0}};
    Table diff = {0};
    Text warnings = {0};
    Error error;
    const bool ok = table_read(&saved[0], options->files[0], TABLE_KINDS, &error) &&
                    table_read(&saved[1], options->files[1], TABLE_KINDS, &error) &&
                    table_diff(&saved[0], &saved[1], options->request.threshold_percent, &diff, &warnings, &error) &&
                    console_write_table(options, &diff, &error);
    console_warn(&warnings);
    if (ok && saved[1].kind == &POLICY_TABLE && !table_filled(&saved[1], 0, COLUMN_CCCL_REVISION) &&
        !file_same(options->files[0], options->files[1])) {
        console_say(
            "only the SMs and sizes in these files were compared; `scanscope policy --cmp-profile FILE` compares all");
    }
    const ExitStatus status = ok ? judge(options, saved, &diff) : console_fail(&error);
    table_free(&saved[0]);
    table_free(&saved[1]);
    table_free(&diff);
    return status;
}

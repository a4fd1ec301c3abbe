/* The diff command. */
#include "engine/table/diff.h"
#include "engine/table/reader.h"
#include "engine/table/rows.h"
#include "engine/table/summary.h"
#include "tui/cli/commands.h"

ExitStatus command_diff(const Options *options) {
    Table saved[2] = {table_bare(TABLE_COMPARE), table_bare(TABLE_COMPARE)};
    Table diff = table_bare(TABLE_DIFF);
    Text warnings = {0};
    Error error;
    const bool ok = table_read(&saved[0], options->files[0], &error) &&
                    table_read(&saved[1], options->files[1], &error) &&
                    table_diff(&saved[0], &saved[1], options->request.threshold_percent, &diff, &warnings, &error) &&
                    console_write_table(options, &diff, &error);
    console_warn(&warnings);
    if (ok && saved[1].kind == TABLE_POLICY && table_is(&saved[1], 0, COLUMN_CCCL_REVISION, "") &&
        !file_same(options->files[0], options->files[1])) {
        console_say(
            "only the SMs and sizes in these files were compared; `scanscope policy --cmp-profile FILE` compares all");
    }
    const Tally tally = summary_tally(&diff);
    bool timed = false;
    const size_t alone = summary_count_changes(&diff, CHANGED_ONLY_OLD | CHANGED_ONLY_NEW);
    const bool changed = summary_count_changes(&diff, CHANGED_POLICY) + alone + summary_count_checks_changed(&diff) > 0;
    for (size_t row = 0; row < diff.rows; ++row) {
        timed |= !table_is(&diff, row, COLUMN_DIFF_PCT, "");
    }
    const bool disturbed = rows_disturbed(&saved[0]) + rows_disturbed(&saved[1]) > 0;
    table_free(&saved[0]);
    table_free(&saved[1]);
    table_free(&diff);
    if (!ok) {
        return console_fail(&error);
    }
    if (options->fail_on_slow && !timed && tally.bad == 0) {
        console_say("--fail-on-slow has nothing to judge: no case has a time in both files");
        return EXIT_BAD_INPUT;
    }
    if (options->fail_on_slow && alone > 0) {
        console_say("warning: %zu rows have no partner in the other file, and were not judged", alone);
    }
    if (tally.bad > 0 || (options->fail_on_slow && tally.slow > 0) || (options->fail_on_change && changed)) {
        return EXIT_CHECK_FAILED;
    }
    return options->fail_on_slow && disturbed ? console_cannot_vouch() : EXIT_FINE;
}

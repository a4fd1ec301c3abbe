/* The show command. */
#include "engine/jobs/jobs.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/jobs/summary/summary.h"
#include "engine/saved/saved.h"
#include "engine/table/formats.h"
#include "tui/cli/commands.h"

static bool write_summary(const Options *options, const SignoffTables *record, Error *error) {
    Table summary;
    const bool ok =
        signoff_summarise(&record->tables[SIGNOFF_CHECKS], &record->tables[SIGNOFF_CARDS], &summary, error) &&
        console_write_table(options, &summary, error);
    table_free(&summary);
    return ok;
}

static ExitStatus show_folders(const Options *options, Error *error) {
    SignoffTables record = signoff_tables_new();
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->file_count; ++i) {
        const char *const folder = options->files[i];
        ok = !folder_is_review(folder) ||
             FAIL(error, ERROR_INPUT, "%s is a review; name one of its tables, such as " SUMMARY_FILE, folder);
        for (SignoffTable part = 0; ok && part < SIGNOFF_TABLES; ++part) {
            ok = !file_same(options->output, path_join(folder, SIGNOFF_FILES[part]).text) ||
                 FAIL(error, ERROR_INPUT, "--output: that would overwrite %s, which this command reads",
                      options->output);
        }
    }
    ok = ok && signoff_tables_read(&record, options->files, options->file_count, TABLE_KINDS, error) &&
         (options->summary ? write_summary : console_write_signoff)(options, &record, error);
    if (ok && options->output != NULL && !options->summary) {
        console_say_summary(&record.tables[SIGNOFF_CARDS]);
        console_say("wrote %s", options->output);
    }
    const CardVerdict verdict = cards_verdict(&record.tables[SIGNOFF_CARDS]);
    signoff_tables_free(&record);
    return ok ? console_status_of(verdict) : console_fail(error);
}

ExitStatus command_show(const Options *options) {
    Error error;
    if (options->file_count > 1 || folder_exists(options->files[0])) {
        return show_folders(options, &error);
    }
    Table table;
    Text warnings = {0};
    const bool is_stale = signoff_tables_warn_if_stale(options->files[0], &warnings);
    console_warn(&warnings);
    bool ok = table_read(&table, options->files[0], TABLE_KINDS, &error) &&
              (!table_is_from_nvbench(&table) ||
               FAIL(&error, ERROR_INPUT, "%s is NVBench's, which only scanscope diff takes", options->files[0]));
    if (ok && table.kind == &SIGNOFF_TABLE) {
        cards_reweigh(&table);
    }
    ok = ok && console_write_table(options, &table, &error);
    if (ok && table.rows == 0) {
        console_say("%s has no rows", options->files[0]);
    }
    const CardVerdict verdict = ok && table.kind == &SIGNOFF_TABLE
                                    ? MAX(cards_verdict(&table), is_stale ? CARD_INCOMPLETE : CARD_PASS)
                                    : CARD_PASS;
    table_free(&table);
    return ok ? console_status_of(verdict) : console_fail(&error);
}

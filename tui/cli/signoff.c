/* The signoff command. */
#include "engine/jobs/signoff/signoff.h"
#include "engine/jobs/jobs.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/saved/saved.h"
#include "tui/cli/commands.h"
#include "util/clock.h"

#include <poll.h>
#include <unistd.h>

typedef struct {
    uint32_t phases; /* a bit for each that some card has reached */
    double begun, due;
} Log;

/* A launcher may join many hosts' logs, so a line names its host. It comes when a phase begins, and otherwise ever
 * more seldom, since a soak may last a week. */
static void log_progress(const Signoff *signoff, const char *line, Log *log) {
    enum { LEAST_PAUSE_SECONDS = 15 };
    const double now = clock_seconds();
    uint32_t phases = 0;
    for (const Card *card = signoff->cards; card < signoff->cards + signoff->count; ++card) {
        phases |= card->phase < CARD_SWEEPS ? 1U << card->phase : 0;
    }
    if ((phases & ~log->phases) != 0 || now >= log->due) {
        console_say("%s, %.0f s: %s", signoff->cards[0].provenance.host, now - log->begun, line);
        log->phases |= phases;
        log->due = now + MAX(LEAST_PAUSE_SECONDS, (now - log->begun) / 10);
    }
}

static bool wait_for_signoff(Signoff *signoff) {
    enum { PERIOD_MS = 10, PERIODS_FOR_EACH_LINE = 20 };
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    const bool is_logged = !isatty(STDERR_FILENO);
    Log log = {0, clock_seconds(), clock_seconds() + 1};
    console_warn(&signoff->warnings);
    for (uint32_t period = 0; !*interrupted && signoff_pump(signoff); ++period) {
        if (period % PERIODS_FOR_EACH_LINE == 0) {
            char line[512];
            signoff_progress(signoff, line, sizeof line);
            console_progress(line);
            if (is_logged) {
                log_progress(signoff, line, &log);
            }
        }
        (void)poll(NULL, 0, PERIOD_MS);
    }
    signoff_interrupt(signoff);
    console_progress(NULL);
    return !*interrupted;
}

/* If the folder cannot be written, the report is printed, so that the work is not lost. */
static bool deliver(const Options *options, HeldFolder *held, const SignoffTables *saved, Error *error) {
    if (options->folder == NULL) {
        return console_write_signoff(options, saved, error);
    }
    if (!held_folder_save(held, saved, error)) {
        (void)console_write_signoff(options, saved, &(Error){0});
        return false;
    }
    console_say_summary(&saved->tables[SIGNOFF_CARDS]);
    console_say("wrote report.html, report.md and their tables to %s", options->folder);
    if (held->kept.text[0] != '\0') {
        console_say("the earlier sign-off is kept in %s", held->kept.text);
    }
    return true;
}

/* Where the machine is at fault, and not the command, the folder must say so. */
static ExitStatus fail_to_begin(const Options *options, Signoff *signoff, Error *cause) {
    Error error;
    if (cause->kind == ERROR_INPUT || cause->kind == ERROR_SOURCE) {
        held_folder_free(&signoff->folder);
        signoff_tables_mention_pass(options->folder, cause);
        return console_fail(cause);
    }
    (void)console_fail(cause);
    if (options->folder != NULL && signoff_save_unseen(signoff, cause->message, &error)) {
        console_say("wrote an INCOMPLETE sign-off to %s", options->folder);
    } else if (options->folder != NULL) {
        console_say("--output: %s", error.message);
    }
    return EXIT_MACHINE_LACKS;
}

ExitStatus command_signoff(const Options *options) {
    Inventory inventory;
    Signoff signoff = {0};
    Error error;
    if (options->folder != NULL && !(folder_check_kind(options->folder, FOLDER_SIGNOFF, &error) &&
                                     held_folder_take(&signoff.folder, &options->request, options->folder, &error))) {
        signoff_free(&signoff);
        error_prefix(&error, "--output");
        signoff_tables_mention_pass(options->folder, &error);
        return console_fail(&error);
    }
    if (!probe(&inventory, &error) || !signoff_open(&signoff, &options->request, &inventory, TABLE_KINDS, &error)) {
        const ExitStatus status = fail_to_begin(options, &signoff, &error);
        signoff_free(&signoff);
        return status;
    }
    const bool finished = wait_for_signoff(&signoff);
    SignoffTables saved = signoff_tables_of(&signoff);
    const CardVerdict verdict = cards_verdict(&saved.tables[SIGNOFF_CARDS]);
    ExitStatus status = deliver(options, &signoff.folder, &saved, &error) ? EXIT_FINE : console_fail(&error);
    if (!finished) {
        status = EXIT_INTERRUPTED;
    } else if (verdict != CARD_PASS) {
        status = console_status_of(verdict);
    }
    signoff_tables_free(&saved);
    signoff_free(&signoff);
    return status;
}

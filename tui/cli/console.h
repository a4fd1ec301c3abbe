/* What the headless commands print, and how they end. */
#ifndef TUI_CONSOLE_H
#define TUI_CONSOLE_H

#include "engine/jobs/signoff/saved.h"
#include "tui/cli/options.h"

#include <signal.h>

typedef enum {
    EXIT_FINE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_MACHINE_LACKS = 3,
    EXIT_INTERRUPTED = 130
} ExitStatus;

/* From then on SIGINT, SIGTERM and SIGHUP only set the flag that this returns. */
const volatile sig_atomic_t *console_catch_interrupts(void);

/* Lets those signals end the process again, since some long work does not look at that flag. */
void console_release_interrupts(void);

/* One line on standard error. */
void console_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says each line as a warning, and frees them. */
void console_warn(Text *lines);

ExitStatus console_fail(const Error *error);

/* Says that --fail-on-slow cannot pass, since some rows were timed on a busy or throttled GPU. */
ExitStatus console_cannot_vouch(void);

/* Overwrites itself, and prints nothing unless standard error is a terminal. NULL clears it. */
void console_progress(const char *text);

void console_say_summary(const Table *table);

/* Writes to --output or standard output. */
bool console_write(const Options *options, const Text *text, Error *error);

/* With --output, the summary still goes to standard error. If the file cannot be written, the table is printed instead,
 * so that the work is not lost. */
bool console_write_table(const Options *options, const Table *table, Error *error);

/* A sign-off's report, in the format of --format. */
bool console_write_signoff(const Options *options, const SignoffTables *record, Error *error);

ExitStatus console_status_of(CardVerdict verdict);

#endif

#include "tui/cli/console.h"

#include "engine/jobs/signoff/saved.h"
#include "engine/jobs/summary/summary.h"
#include "engine/report/report.h"
#include "util/printable.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal) {
    (void)signal;
    interrupted = 1;
}

void console_release_interrupts(void) {
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
}

const volatile sig_atomic_t *console_catch_interrupts(void) {
    static const int32_t signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_interrupt};
    for (size_t i = 0; i < COUNT_OF(signals); ++i) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 &&
            (signals[i] != SIGHUP || old.sa_handler != SIG_IGN)) { /* as under nohup */
            (void)sigaction(signals[i], &action, NULL);
        }
    }
    return &interrupted;
}

static void say_line(const char *prefix, const char *text) {
    Text line = {0};
    text_put(&line, prefix);
    (void)text_put_printable(&line, text);
    text_put(&line, "\n");
    (void)write_all(STDERR_FILENO, line.bytes, line.length);
    text_free(&line);
}

void console_say(const char *format, ...) {
    char message[2 * ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    say_line("scanscope: ", message);
}

void console_warn(Text *lines) {
    for (char *cursor = lines->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        say_line("scanscope: warning: ", line);
    }
    text_free(lines);
}

ExitStatus console_fail(const Error *error) {
    console_say("%s", error->message);
    if (interrupted) {
        return EXIT_INTERRUPTED;
    }
    if (error->kind == ERROR_INPUT || error->kind == ERROR_SOURCE) {
        return EXIT_BAD_INPUT;
    }
    return error->kind == ERROR_UNAVAILABLE || error->kind == ERROR_TOO_LARGE ? EXIT_MACHINE_LACKS : EXIT_CHECK_FAILED;
}

ExitStatus console_cannot_vouch(void) {
    console_say("--fail-on-slow cannot vouch for rows that were timed on a busy or throttled GPU");
    return EXIT_MACHINE_LACKS;
}

void console_progress(const char *text) {
    if (isatty(STDERR_FILENO)) {
        struct winsize window = {0};
        (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window); /* a line that wrapped could not be overwritten */
        (void)fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, text != NULL ? text : "");
    }
}

static bool print(const Text *text, Error *error) {
    return write_all(STDOUT_FILENO, text->bytes, text->length) ||
           FAIL(error, ERROR_UNAVAILABLE, "cannot write to standard output: %s", strerror(errno));
}

bool console_write(const Options *options, const Text *text, Error *error) {
    if (text->failed) {
        return FAIL_NO_MEMORY(error);
    }
    return options->output != NULL ? file_write(options->output, text->bytes, text->length, error) : print(text, error);
}

void console_say_summary(const Table *table) {
    Text summary = {0};
    summary_write(table, &summary);
    for (char *cursor = summary.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        say_line("", line);
    }
    text_free(&summary);
}

bool console_write_table(const Options *options, const Table *table, Error *error) {
    Text text = {0};
    Table summary = {0};
    const Table *const written = options->summary ? &summary : table;
    const bool rendered = (!options->summary || summary_table_make(table, NULL, &summary, error)) &&
                          table_write(written, options->format, &text, error);
    const bool ok = rendered && console_write(options, &text, error);
    if (ok && options->output != NULL) {
        console_say_summary(table);
        console_say("wrote %zu row%s to %s", written->rows, written->rows == 1 ? "" : "s", options->output);
    } else if (rendered && options->output != NULL) {
        Error ignored;
        (void)print(&text, &ignored);
    }
    table_free(&summary);
    text_free(&text);
    return ok;
}

ExitStatus console_status_of(CardVerdict verdict) {
    static const ExitStatus statuses[] = {
        [CARD_PASS] = EXIT_FINE, [CARD_INCOMPLETE] = EXIT_MACHINE_LACKS, [CARD_FAIL] = EXIT_CHECK_FAILED};
    return statuses[verdict];
}

bool console_write_signoff(const Options *options, const SignoffTables *record, Error *error) {
    Text report = {0};
    const bool ok = signoff_report(record, options->format, &report, error) && console_write(options, &report, error);
    text_free(&report);
    return ok;
}

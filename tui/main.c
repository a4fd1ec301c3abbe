#include "engine/jobs/jobs.h"
#include "engine/worker/worker.h"
#include "tui/cli/commands.h"
#include "tui/screen/screen.h"
#include "tui/views/views.h"

static ExitStatus command_screen(const Options *options) {
    static const ViewOps *const views[] = {VIEW_LIST};
    return screen_run(options, views, COUNT_OF(views));
}

int main(int argc, char **argv) {
    static ExitStatus (*const commands[COMMAND_COUNT])(const Options *) = {
        [COMMAND_SCREEN] = command_screen, [COMMAND_DEVICES] = command_devices, [COMMAND_POLICY] = command_policy,
        [COMMAND_VERIFY] = command_sweep,  [COMMAND_COMPARE] = command_sweep,   [COMMAND_RUN] = command_run,
        [COMMAND_TUNE] = command_sweep,    [COMMAND_DIFF] = command_diff,       [COMMAND_REVIEW] = command_review,
        [COMMAND_WHY] = command_sweep,     [COMMAND_SIGNOFF] = command_signoff, [COMMAND_SHOW] = command_show};
    (void)signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, no worker or compiler could be waited for */
    (void)signal(SIGXFSZ, SIG_IGN); /* a write past `ulimit -f` then fails as on a full disk, in our compilers too */
    if (argc == 3 && strcmp(argv[1], WORKER_ARGUMENT) == 0) {
        return worker_main(JOB_TYPES, argv[2]);
    }
    Options options;
    Error error;
    if (!options_parse(&options, argc, argv, &error) || !compilers_read_limit(&(double){0}, &error)) {
        return (int)console_fail(&error);
    }
    if (!options.help && !options.version) {
        Text warnings = {0};
        options_warnings(&options, &warnings);
        console_warn(&warnings);
        return (int)commands[options.command](&options);
    }
    Text text = {0};
    if (options.help) {
        options_help(options.command, &text);
    } else {
        text_put(&text, "scanscope " SCANSCOPE_VERSION "\n");
    }
    options.output = NULL;
    const bool ok = console_write(&options, &text, &error);
    text_free(&text);
    return ok ? EXIT_FINE : (int)console_fail(&error);
}

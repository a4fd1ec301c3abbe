/* The run command. */
#include "engine/jobs/run/run.h"
#include "engine/input/input.h"
#include "tui/cli/commands.h"

/* A fault in the data is reported before a missing device, unless the data would take long to read. */
static bool load_for_device(const Options *options, Input *input, DeviceInfo *device, Error *error) {
    enum { QUICKLY_READ_BYTES = 128 << 20 };
    const Request *const request = &options->request;
    if (input_least_bytes(request) <= QUICKLY_READ_BYTES) {
        return input_load(input, request, error) && choose_device(options, false, device, error);
    }
    return choose_device(options, false, device, error) && input_may_fit(request, device, error) &&
           input_load(input, request, error);
}

static bool write_run(const Options *options, const RunOutput *output, Error *error) {
    if (output->form == RUN_AS_TABLE) {
        return console_write_table(options, &output->table, error);
    }
    const bool ok = file_write(options->output, text_string(&output->array), output->array.length, error);
    if (ok) {
        console_say("wrote %s to %s", bytes_text(output->array.length).text, options->output);
    }
    return ok;
}

ExitStatus command_run(const Options *options) {
    Input input = {0};
    DeviceInfo device;
    RunOutput output = {options->run_form, table_bare(&RUN_TABLE)};
    Error error;
    bool ok = load_for_device(options, &input, &device, &error) &&
              widen_results(&input, options->run_form != RUN_AS_TABLE, &error);
    console_warn(&input.warnings);
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    ok = ok && run_input(&options->request, &input, &device, interrupted, &output, &error);
    console_warn(&output.warnings);
    ok = ok && (*interrupted || write_run(options, &output, &error));
    table_free(&output.table);
    text_free(&output.array);
    input_free(&input);
    if (*interrupted) {
        return EXIT_INTERRUPTED;
    }
    return ok ? EXIT_FINE : console_fail(&error);
}

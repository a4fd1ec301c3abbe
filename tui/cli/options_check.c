/* Checks the flags together once each has been read, and settles what they imply. */
#include "engine/jobs/signoff/saved.h"
#include "engine/saved/saved.h"
#include "tui/cli/engine_options.h"
#include "tui/cli/problem_options.h"

/* `show DIR --output DIR/report.html` writes a report again from the tables beside it. */
static bool renews_report(const Options *options) {
    const bool is_page = options->format == FORMAT_HTML;
    return options->command == COMMAND_SHOW && options->file_count == 1 &&
           (is_page || options->format == FORMAT_MARKDOWN) && folder_exists(options->files[0]) &&
           path_same(options->output, path_join(options->files[0], SIGNOFF_FILES[SIGNOFF_PARTS + is_page]).text);
}

static bool check_output(const Options *options, Error *error) {
    const char *const output = options->output;
    for (uint32_t i = 0; i < options->file_count; ++i) {
        if (file_same(output, options->files[i])) {
            return FAIL(error, ERROR_INPUT, "--output: that would overwrite %s, which this command reads", output);
        }
    }
    const bool is_free = request_check_output(&options->request, output, error) &&
                         (renews_report(options) || folder_check_file(output, error));
    return (is_free || FAIL_IN(error, "--output")) && file_check_writable(output, error);
}

static bool check_trace(const Options *options, Error *error) {
    const char *const trace = options->request.trace;
    if (options->output != NULL && path_same(trace, options->output)) {
        return FAIL(error, ERROR_INPUT, "--trace and --output name the same file");
    }
    if (!text_same(path_extension(trace), "json") && !file_is_stream(trace)) {
        return FAIL(error, ERROR_INPUT, "--trace writes JSON, so its file's name ends in .json");
    }
    return (request_check_output(&options->request, trace, error) || FAIL_IN(error, "--trace")) &&
           file_check_writable(trace, error);
}

static bool check_inspection(const Options *options, Error *error) {
    if (options->explain && (options->format != FORMAT_TABLE || options->request.differences || options->check)) {
        return FAIL(error, ERROR_INPUT,
                    "--explain writes plain text, and does not go with --format, --differences or --check");
    }
    if (options->command == COMMAND_POLICY && request_compares_profiles(&options->request) &&
        (options->explain || options->check || options->format == FORMAT_CPP || options->request.resources ||
         options->request.differences || options->request.subject.policy != NULL)) {
        return FAIL(error, ERROR_INPUT,
                    "--ref-profile and --cmp-profile do not go with --explain, --check, --resources, --differences, "
                    "--policy or C++");
    }
    if (options->request.model != NULL &&
        (options->check || request_compares_profiles(&options->request) || options->request.subject.source != NULL ||
         engine_chooses_itself(options->engine) || request_compares_sources(&options->request))) {
        return FAIL(error, ERROR_INPUT,
                    "--model does not go with CUB, whose choice depends on none, or with --check and --cmp-profile, "
                    "which cover every model");
    }
    return true;
}

/* Without --format, the extension of --output decides, or else the command. */
static bool settle_format(Options *options, Error *error) {
    options->run_form =
        options->command == COMMAND_RUN && !options->format_given ? run_form_of(options->output) : RUN_AS_TABLE;
    if (!options->format_given && options->run_form == RUN_AS_TABLE) {
        options->format = options->command == COMMAND_RUN       ? FORMAT_CSV
                          : options->command == COMMAND_SIGNOFF ? FORMAT_MARKDOWN
                                                                : FORMAT_TABLE;
        if (options->output != NULL && !format_of_path(options->output, &options->format, error) &&
            !file_is_stream(options->output)) {
            APPEND(error->message, "%s, or give --format",
                   options->command == COMMAND_RUN ? ", or .npy or .bin for an array" : "");
            return false;
        }
    }
    return true;
}

bool options_check(Options *options, Error *error) {
    if (options->command == COMMAND_DIFF && options->file_count != 2) {
        return FAIL(error, ERROR_INPUT, "diff needs two saved results: scanscope diff OLD NEW");
    }
    if (options->command == COMMAND_SHOW && options->file_count == 0) {
        return FAIL(error, ERROR_INPUT, "show needs a saved result, or the folders of sign-offs: scanscope show FILE");
    }
    if (options->folder != NULL && options->format_given) {
        return FAIL(error, ERROR_INPUT, "--output gets the report in every format, so --format does not go with it");
    }
    if (options->folder != NULL && !folder_exists(options->folder) &&
        format_of_path(options->folder, &(Format){0}, &(Error){0})) {
        return FAIL(error, ERROR_INPUT,
                    "--output names a folder here, which gets the report in every format, and %s looks like a file",
                    options->folder);
    }
    if (!settle_format(options, error)) {
        return false;
    }
    if (options->format == FORMAT_CPP &&
        ((options->command != COMMAND_POLICY && options->command != COMMAND_TUNE) || options->check)) {
        return FAIL(
            error, ERROR_INPUT,
            "only the commands `scanscope policy` and `scanscope tune --cccl` write C++, since they compile it");
    }
    if ((options->request.key_column != NULL || options->request.flag_column != NULL ||
         options->request.value_column != NULL) &&
        options->request.input == NULL) {
        return FAIL(error, ERROR_INPUT,
                    "--key-column, --flag-column and --value-column choose columns of --input FILE, which is missing");
    }
    return check_inspection(options, error) && options_settle_problems(options, error) &&
           options_settle_engine(options, error) && (options->output == NULL || check_output(options, error)) &&
           (options->request.trace == NULL || check_trace(options, error));
}

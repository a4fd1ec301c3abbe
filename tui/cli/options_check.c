/* Checks the flags together once each has been read, and settles what they imply. */
#include "engine/jobs/compare/shapes.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/saved/saved.h"
#include "tui/cli/options.h"
#include "tuning/problem/operator_file.h"

static bool read_operator(Request *request, Error *error) {
    Axes *const axes = &request->axes;
    const OperatorFile *file = NULL;
    if (axes_given(axes, FIELD_OP)) {
        return FAIL(error, ERROR_INPUT, "--op-file gives the operator, so --op does not go with it");
    }
    if (!axes_given(axes, FIELD_TYPE) && !axes_given(axes, FIELD_OUT_TYPE) && request->input == NULL) {
        return FAIL(error, ERROR_INPUT, "--op-file needs the type of its items, as in --type f32+f32");
    }
    if (!operator_file_read(request->op_file, request->tolerance, &file, error)) {
        return FAIL_IN(error, "--op-file");
    }
    axes_set(axes, FIELD_OP, OP_FILE);
    return axes_add(axes, FIELD_OP_FILE, file->label.text, error);
}

/* The other commands choose one primitive for themselves. */
static bool sweeps_primitives(const Options *options) {
    return options->request.input == NULL && options->command != COMMAND_SCREEN && options->command != COMMAND_WHY &&
           options->command != COMMAND_RUN;
}

/* Reads --op-file, and refuses types and operators that do not go together. */
static bool settle_problems(Options *options, Error *error) {
    Request *const request = &options->request;
    if (request->tolerance > 0 && request->op_file == NULL) {
        return FAIL(error, ERROR_INPUT,
                    "--tolerance is for the floats of --op-file; the built-in operators have bounds of their own");
    }
    if (request->tolerance >= 1) {
        return FAIL(error, ERROR_INPUT, "--tolerance is a share below 1, such as 1e-3");
    }
    if (request->op_file != NULL && !read_operator(request, error)) {
        return false;
    }
    if (sweeps_primitives(options) && (request->op_file != NULL || axes_given(&request->axes, FIELD_OUT_TYPE))) {
        axes_default(&request->axes, FIELD_PRIMITIVE, "scan,scan_by_key,reduce_by_key");
    }
    return axes_check(&request->axes, error);
}

static bool check_policy_command(const Options *options, Error *error) {
    const Request *const request = &options->request;
    const bool two_trees = request_compares_sources(request);
    const bool of_tree = options_need_sources(options);
    const bool narrowed = request_names_problems(request) || axes_given(&request->axes, FIELD_PRIMITIVE) ||
                          axes_given(&request->axes, FIELD_SM) || axes_given(&request->axes, FIELD_N);
    if (options->side_engine != ENGINE_DEFAULT) {
        return FAIL(error, ERROR_INPUT, "policy runs nothing, so name the profile without cub:");
    }
    if (request->other_families != 0 && !of_tree) {
        return FAIL(error, ERROR_INPUT,
                    "--primitive: only a CCCL tree has such algorithms; give --cccl DIR or --engine cub");
    }
    if (!of_tree) {
        return (options->format != FORMAT_PROFILE && !request->subject.newest_compiler) ||
               FAIL(error, ERROR_INPUT,
                    "--format profile and --newest-nvcc are for a CCCL tree; give --cccl DIR or --engine cub");
    }
    if (request->subject.policy != NULL || request->subject.profiles.count > 0 || request_compares_profiles(request) ||
        axes_given(&request->axes, FIELD_ALGORITHM) || options->format == FORMAT_CPP) {
        return FAIL(error, ERROR_INPUT,
                    "a CCCL tree selects for itself, so it does not go with --algorithm. It takes --policy "
                    "or --profile only with --format cpp, to compile them, and that needs one of the two");
    }
    if ((options->check || request->other_families != 0) &&
        ((options->check && two_trees) || options->explain || request->resources || request->differences ||
         request->subject.newest_compiler || options->format == FORMAT_PROFILE ||
         axes_given(&request->axes, FIELD_N))) {
        return FAIL(
            error, ERROR_INPUT,
            "in a tree, --check and the other algorithms do not go with --n, --explain, --resources, --differences, "
            "--newest-nvcc or --format profile; and `review` checks two trees");
    }
    if (request->other_families != 0 && axes_given(&request->axes, FIELD_PRIMITIVE) && !two_trees && !options->check) {
        return FAIL(error, ERROR_INPUT,
                    "--primitive: the other algorithms have a table of their own, so name them apart from ours");
    }
    if (two_trees && (options->explain || request->resources || request->differences ||
                      request->subject.newest_compiler || options->format == FORMAT_PROFILE)) {
        return FAIL(error, ERROR_INPUT,
                    "--ref-cccl and --cmp-cccl do not go with --explain, --resources, --differences, --newest-nvcc or "
                    "--format profile");
    }
    if (options->format == FORMAT_PROFILE && (narrowed || request->resources || request->differences)) {
        return FAIL(error, ERROR_INPUT,
                    "--format profile writes all of a tree's answers, and takes no flag that narrows them");
    }
    return !(request->subject.newest_compiler && request->resources) ||
           FAIL(error, ERROR_INPUT, "--resources compiles with the nvcc in use, so it does not go with --newest-nvcc");
}

static bool check_review(const Options *options, Error *error) {
    const Request *const request = &options->request;
    const SideRequest *const sides = request->sides;
    if (!request_compares_sources(request) &&
        (request->other_families != 0 || request->also != NULL || options->bisect)) {
        return FAIL(error, ERROR_INPUT,
                    "--also, --bisect and CUB's other algorithms are for two trees, as --ref-cccl OLD --cmp-cccl NEW");
    }
    if (request->also != NULL && (!file_exists(request->also) || folder_exists(request->also))) {
        return FAIL(error, ERROR_INPUT, "--also: there is no file %s", request->also);
    }
    Text commits = {0};
    const bool can_bisect = !options->bisect || ENGINES[engine_of_flag("--cccl")]->source->list_commits(
                                                    subject_source(&sides[SIDE_REF].subject),
                                                    subject_source(&sides[SIDE_CMP].subject), &commits, error);
    const bool has_commits = !options->bisect || commits.length > 0;
    text_free(&commits);
    if (!can_bisect ||
        !(has_commits || FAIL(error, ERROR_INPUT,
                              "the new revision has no commit to a header that the old one lacks; is it the older?"))) {
        return FAIL_IN(error, "--bisect");
    }
    if (subject_engine(&request->subject)->source != NULL &&
        (request_compares_sources(request) || request->sides[SIDE_CMP].subject.profiles.count == 0)) {
        return FAIL(error, ERROR_INPUT,
                    "to review a profile in CUB, give --cccl DIR --cmp-profile NEW, and no other tree");
    }
    return request_compares_sources(request) != request_compares_profiles(request) ||
           FAIL(error, ERROR_INPUT,
                "review takes two trees, as --ref-cccl OLD --cmp-cccl NEW, or else two profiles, as --ref-profile OLD "
                "--cmp-profile NEW");
}

static bool check_sources(const Options *options, Error *error) {
    const Request *const request = &options->request;
    const Subject subjects[] = {{options->source_engine, request->subject.source},
                                request->sides[SIDE_REF].subject,
                                request->sides[SIDE_CMP].subject};
    static const char *const prefixes[] = {"-", "--ref", "--cmp"};
    for (size_t i = 0; i < COUNT_OF(subjects); ++i) {
        const SourceOps *const ops = subject_engine(&subjects[i])->source;
        if (ops != NULL && subjects[i].source != NULL && !ops->check(subjects[i].source, error)) {
            return FAIL_IN(error, "%s%s", prefixes[i], ops->flag + 1);
        }
    }
    return true;
}

/* Returns the engine that a prefix or a source's flag asks for, whatever --engine says. */
static EngineId implied_engine(const Options *options) {
    const Request *const request = &options->request;
    const EngineId named[] = {
        request->subject.engine, options->command != COMMAND_COMPARE ? options->source_engine : ENGINE_DEFAULT,
        options->command == COMMAND_SCREEN ? request_source(request, SIDE_CMP).engine : ENGINE_DEFAULT,
        options->command == COMMAND_REVIEW ? options->side_engine : ENGINE_DEFAULT};
    EngineId engine = ENGINE_DEFAULT;
    for (size_t i = 0; engine == ENGINE_DEFAULT && i < COUNT_OF(named); ++i) {
        engine = named[i];
    }
    return engine;
}

bool options_need_sources(const Options *options) {
    const Request *const request = &options->request;
    const Subject *const subject = &request->subject;
    if (request_compares_sources(request) || options->command == COMMAND_COMPARE || options->command == COMMAND_WHY) {
        return request->borrows_choices || request_compares_sources(request);
    }
    const bool only_compiles = options->command == COMMAND_POLICY && options->format == FORMAT_CPP &&
                               (subject->policy != NULL || subject->profiles.count > 0);
    return subject_engine(subject)->source != NULL && !only_compiles;
}

/* Sets the request's engine, and refuses what does not go with it. */
static bool settle_engine(Options *options, Error *error) {
    Request *const request = &options->request;
    const CommandId command = options->command;
    const EngineId implied = implied_engine(options);
    if (implied != ENGINE_DEFAULT && options->engine_given && options->engine != implied) {
        return FAIL(error, ERROR_INPUT, "--engine scanscope does not go with a CCCL tree or the prefix cub:");
    }
    request->subject.engine = implied != ENGINE_DEFAULT ? implied : options->engine;
    const bool has_source = subject_engine(&request->subject)->source != NULL;
    request->borrows_choices = command == COMMAND_WHY && has_source && axes_given(&request->axes, FIELD_SM) &&
                               !request_compares_sources(request);
    if (command == COMMAND_SIGNOFF && has_source) {
        return FAIL(error, ERROR_INPUT, "signoff runs scanscope's kernels, so name the profile without cub:");
    }
    if (options->format == FORMAT_PROFILE && command != COMMAND_POLICY) {
        return FAIL(error, ERROR_INPUT, "only `scanscope policy` writes a CCCL tree's answers as a profile");
    }
    if (command == COMMAND_TUNE && options->format == FORMAT_CPP && !has_source) {
        return FAIL(error, ERROR_INPUT,
                    "what suits scanscope's kernels does not suit CUB's, so --format cpp needs --cccl DIR");
    }
    return check_sources(options, error) && (command != COMMAND_POLICY || check_policy_command(options, error)) &&
           (command != COMMAND_REVIEW || check_review(options, error));
}

/* `show DIR --output DIR/report.html` writes a report again from the tables beside it. */
static bool renews_report(const Options *options) {
    const bool is_page = options->format == FORMAT_HTML;
    return options->command == COMMAND_SHOW && options->file_count == 1 && !options->summary &&
           (is_page || options->format == FORMAT_MARKDOWN) && folder_exists(options->files[0]) &&
           path_same(options->output, path_join(options->files[0], SIGNOFF_FILES[SIGNOFF_TABLES + is_page]).text);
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
    if (!options_settle_files(options, error) || !settle_format(options, error)) {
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
    return shapes_check(&options->request, error) && check_inspection(options, error) &&
           settle_problems(options, error) && settle_engine(options, error) &&
           (options->output == NULL || check_output(options, error)) &&
           (options->request.trace == NULL || check_trace(options, error));
}

#include "tui/cli/engine_options.h"

static bool check_policy_command(const Options *options, Error *error) {
    const Request *const request = &options->request;
    const bool two_trees = request_compares_sources(request);
    const bool of_tree = options_need_sources(options);
    const bool narrowed = request_names_problems(request) || axes_given(&request->axes, FIELD_PRIMITIVE) ||
                          axes_given(&request->axes, FIELD_SM) || axes_given(&request->axes, FIELD_N);
    if (options->side_engine != ENGINE_DEFAULT) {
        return FAIL(error, ERROR_INPUT, "policy runs nothing, so name the profile without cub:");
    }
    if (!of_tree) {
        return (options->format != FORMAT_PROFILE && !request->subject.newest_compiler) ||
               FAIL(error, ERROR_INPUT,
                    "--format profile and --newest-nvcc are for a CCCL tree; give --cccl DIR or --engine cub");
    }
    if (request->subject.policy != NULL || request->subject.profiles.count > 0 || request_compares_profiles(request) ||
        axes_given(&request->axes, FIELD_ALGORITHM) || options->check || options->format == FORMAT_CPP) {
        return FAIL(error, ERROR_INPUT,
                    "a CCCL tree selects for itself, so it does not go with --algorithm or --check. It takes --policy "
                    "or --profile only with --format cpp, to compile them, and that needs one of the two");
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

static bool check_review(const Request *request, Error *error) {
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
        if (subjects[i].source != NULL && !ops->check(subjects[i].source, error)) {
            return FAIL_IN(error, "%s%s", prefixes[i], ops->flag + 1);
        }
    }
    return true;
}

/* The engine that a prefix or a source's flag asks for, whatever --engine says. */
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

bool options_settle_engine(Options *options, Error *error) {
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
           (command != COMMAND_REVIEW || check_review(request, error));
}

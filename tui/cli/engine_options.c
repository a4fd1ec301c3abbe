#include "tui/cli/engine_options.h"

static bool check_policy_command(const Options *options, Error *error) {
    const Request *const request = &options->request;
    const bool two_trees = request_compares_trees(request);
    const bool of_tree = two_trees || request->engine == ENGINE_CUB;
    const bool narrowed = request_names_problems(request) || axes_given(&request->axes, FIELD_PRIMITIVE) ||
                          axes_given(&request->axes, FIELD_SM) || axes_given(&request->axes, FIELD_N);
    if (request->sides[SIDE_REF].engine == ENGINE_CUB || request->sides[SIDE_CMP].engine == ENGINE_CUB) {
        return FAIL(error, ERROR_INPUT, "policy runs nothing, so name the profile without cub:");
    }
    if (!of_tree) {
        return (options->format != FORMAT_PROFILE && !request->newest_nvcc) ||
               FAIL(error, ERROR_INPUT,
                    "--format profile and --newest-nvcc are for a CCCL tree; give --cccl DIR or --engine cub");
    }
    if (request->policy != NULL || request->profiles.count > 0 || request_compares_profiles(request) ||
        axes_given(&request->axes, FIELD_ALGORITHM) || options->check || options->format == FORMAT_CPP) {
        return FAIL(error, ERROR_INPUT,
                    "a CCCL tree selects for itself, so it does not go with --algorithm or --check. It takes --policy "
                    "or --profile only with --format cpp, to compile them, and that needs one of the two");
    }
    if (two_trees && (options->explain || request->resources || request->differences || request->newest_nvcc ||
                      options->format == FORMAT_PROFILE)) {
        return FAIL(error, ERROR_INPUT,
                    "--ref-cccl and --cmp-cccl do not go with --explain, --resources, --differences, --newest-nvcc or "
                    "--format profile");
    }
    if (options->format == FORMAT_PROFILE && (narrowed || request->resources || request->differences)) {
        return FAIL(error, ERROR_INPUT,
                    "--format profile writes all of a tree's answers, and takes no flag that narrows them");
    }
    return !(request->newest_nvcc && request->resources) ||
           FAIL(error, ERROR_INPUT, "--resources compiles with the nvcc in use, so it does not go with --newest-nvcc");
}

static bool check_review(const Request *request, Error *error) {
    if (request->engine == ENGINE_CUB &&
        (request_compares_trees(request) || request->sides[SIDE_CMP].profiles.count == 0)) {
        return FAIL(error, ERROR_INPUT,
                    "to review a profile in CUB, give --cccl DIR --cmp-profile NEW, and no other tree");
    }
    return request_compares_trees(request) != request_compares_profiles(request) ||
           FAIL(error, ERROR_INPUT,
                "review takes two trees, as --ref-cccl OLD --cmp-cccl NEW, or else two profiles, as --ref-profile OLD "
                "--cmp-profile NEW");
}

static bool check_trees(const Request *request, Error *error) {
    const char *const flags[][2] = {{"--cccl", request->cccl},
                                    {"--ref-cccl", request->sides[SIDE_REF].cccl},
                                    {"--cmp-cccl", request->sides[SIDE_CMP].cccl}};
    Cccl cccl;
    for (size_t i = 0; i < COUNT_OF(flags); ++i) {
        if (flags[i][1] != NULL && !cccl_locate(&cccl, flags[i][1], error)) {
            return FAIL_IN(error, "%s", flags[i][0]);
        }
    }
    return true;
}

bool options_settle_engine(Options *options, Error *error) {
    Request *const request = &options->request;
    const CommandId command = options->command;
    const bool implied = request->engine == ENGINE_CUB || (command != COMMAND_COMPARE && request->cccl != NULL) ||
                         (command == COMMAND_SCREEN && request_compares_trees(request)) ||
                         (command == COMMAND_REVIEW && (request->sides[SIDE_REF].engine == ENGINE_CUB ||
                                                        request->sides[SIDE_CMP].engine == ENGINE_CUB));
    if (implied && options->engine_given && options->engine != ENGINE_CUB) {
        return FAIL(error, ERROR_INPUT, "--engine scanscope does not go with a CCCL tree or the prefix cub:");
    }
    request->engine = implied ? ENGINE_CUB : options->engine;
    request->borrows_choices = command == COMMAND_WHY && request->engine == ENGINE_CUB &&
                               axes_given(&request->axes, FIELD_SM) && !request_compares_trees(request);
    if (command == COMMAND_SIGNOFF && request->engine == ENGINE_CUB) {
        return FAIL(error, ERROR_INPUT, "signoff runs scanscope's kernels, so name the profile without cub:");
    }
    if (options->format == FORMAT_PROFILE && command != COMMAND_POLICY) {
        return FAIL(error, ERROR_INPUT, "only `scanscope policy` writes a CCCL tree's answers as a profile");
    }
    if (command == COMMAND_TUNE && options->format == FORMAT_CPP && request->engine != ENGINE_CUB) {
        return FAIL(error, ERROR_INPUT,
                    "what suits scanscope's kernels does not suit CUB's, so --format cpp needs --cccl DIR");
    }
    if (command == COMMAND_POLICY && options->format == FORMAT_CPP && !request_compares_trees(request) &&
        (request->policy != NULL || request->profiles.count > 0)) {
        request->names_are_cubs = request->engine == ENGINE_CUB;
        request->engine = ENGINE_SCANSCOPE; /* the rules select, and a tree only compiles what they give */
    }
    return check_trees(request, error) && (command != COMMAND_POLICY || check_policy_command(options, error)) &&
           (command != COMMAND_REVIEW || check_review(request, error));
}

#include "tui/cli/problem_options.h"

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

bool options_settle_problems(Options *options, Error *error) {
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

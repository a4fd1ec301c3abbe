#include "tui/cli/cpp.h"

#include "engine/jobs/tune/cub_plan.h"
#include "tui/cli/waiting.h"

static bool prove(const Options *options, const char *folder, const Selectors *selectors, Text *out, Error *error) {
    NvccJob nvcc_job;
    nvcc_job_prove(&nvcc_job, folder, options->request.kernels, selectors);
    const bool ok = wait_for_nvcc_jobs(&nvcc_job, 1, "compiling the C++, for about 25 s and up to 3 s a policy", error);
    if (ok) {
        text_printf(out, "// Compiled by nvcc %s against %s.\n", cccl_nvcc_text(&nvcc_job.tree.cccl).text,
                    tree_name(&nvcc_job.tree.cccl).text);
    }
    nvcc_job_free(&nvcc_job);
    return ok;
}

bool cpp_write(const Options *options, const Selectors *selectors, Error *error) {
    const char *const folder = request_tree_folder(&options->request, SIDE_CMP);
    Cccl cccl;
    Text out = {0};
    const bool found = cccl_find(&cccl, folder, error);
    const bool can_compile = found && cub_plan_check_tree(&cccl, error);
    const bool toolkit_lacks_tree = *folder == '\0' && (found || error->kind == ERROR_INPUT);
    if (!can_compile && cccl.nvcc.text[0] != '\0' && !toolkit_lacks_tree) {
        return false;
    }
    if (!can_compile) {
        console_say("warning: this C++ has not been compiled: %s%s", found ? "the toolkit's " : "", error->message);
    }
    bool ok = !selectors->text.failed || FAIL_NO_MEMORY(error);
    ok = ok && (!can_compile || selectors->uses.count == 0 || prove(options, folder, selectors, &out, error));
    text_put(&out, text_string(&selectors->text));
    ok = ok && console_write(options, &out, error);
    text_free(&out);
    return ok;
}

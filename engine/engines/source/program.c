/* The file's part of a standalone program. It is included where it lies, so the same program tests a mended file. */
#include "engine/engines/source/parts.h"
#include "engine/repro/repro.h"
#include "util/printable.h"

static void set_arguments(const Problem *problem, Values *values) {
    Text arguments = {0};
    for (ArrayId id = 0; primitive_array(problem->primitive, id)->name != NULL; ++id) {
        text_printf(&arguments, "%s(%s *)%s", id > 0 ? ", " : "", prelude_array_type(problem, id),
                    problem_has(problem, id) ? array_identifier(problem, id).text : "nullptr");
    }
    text_put(&arguments, primitive_has_segments(problem->primitive) ? ", segments" : "");
    values_take(values, "file_arguments", &arguments);
}

static bool set_flags(const Repro *repro, const KernelFile *file, Values *values, Error *error) {
    Toolchain toolchain;
    Text flags = {0};
    if (!toolchain_find(&toolchain, repro->device.limits.sm, error)) {
        return false;
    }
    text_printf(&flags, "-arch=sm_%u " USUAL_NVCC_FLAGS, toolchain.target);
    EACH_STRING(flag, &file->compiler_flags) {
        text_put(&flags, " ");
        text_put_quoted(&flags, flag);
    }
    values_take(values, "nvcc_flags", &flags);
    return true;
}

bool users_file_write_call(const Repro *repro, const Sources *sources, Values *values, Error *error) {
    const Plan plan = case_round(&repro->item, repro->round).plan;
    KernelFile file;
    Text both = {0};
    const bool ok = users_file_read(repro->source.text, &file, error) && users_file_is_unchanged(&file, &plan, error) &&
                    set_flags(repro, &file, values, error);
    if (ok) {
        prelude_write(&plan, &file, sources, values);
        text_printf(&both, "%s\n\n%s", values_get(values, "prelude"), values_get(values, "inclusion"));
        values_take(values, "users_file", &both);
        set_arguments(&plan.problem, values);
        values_set_if(values, "watched", plan.form != CALL_PLAIN);
        values_set(values, "watched_array", "%s",
                   array_identifier(&plan.problem, primitive_values(plan.problem.primitive)).text);
        values_set(values, "headers", "#include <cuda_runtime.h>");
        values_set(values, "subject", "%s", plan.stated.label.text);
        template_fill(values, "call", "engines/source/call.cu.in");
    }
    kernel_file_free(&file);
    return ok;
}

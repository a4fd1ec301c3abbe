/* CUB's part of a standalone program: the public call, spelled as a user would. */
#include "engine/engines/cub/cpp.h"
#include "engine/engines/cub/entries.h"
#include "engine/engines/cub/forms.h"
#include "engine/engines/cub/parts.h"
#include "engine/repro/repro.h"
#include "util/printable.h"

#include <stdlib.h>

/* Another SM's policy is written even if it does not fit, since that may be the defect. */
static bool set_selector(const Plan *plan, uint32_t target, Values *values, Error *error) {
    const CppCall call = cpp_call_of(&plan->problem, CALLED_BY_US);
    const FullPolicy whole = full_policy(&CUB_KNOBS, plan->policy, plan->extra.text);
    Text text = {0};
    bool ok = true;
    if (plan->chosen_for_sm != 0) {
        text_printf(&text,
                    "// What this tree selects for sm_%u.\nstruct Selector {\n"
                    "    __host__ __device__ constexpr auto operator()(cuda::compute_capability) const {\n"
                    "        using namespace cub;\n",
                    plan->chosen_for_sm);
        cpp_initialiser(&text, "        ", plan->problem.primitive, &whole,
                        plan->policy.algorithm == ALGORITHM_LOOKAHEAD);
        text_put(&text, "    }\n};\n");
    } else {
        ok = cpp_selector(&text, "Selector", &call, &(CppBranch){target, plan->policy, plan->extra.text}, 1, error);
    }
    text.length -= text.length > 0;
    text_put(&text, "");
    values_take(values, "selector", &text);
    values_set(values, "wish", "cuda::execution::tune(Selector{})");
    return ok;
}

/* CUB has tunings only for operators that it recognises, so these are the adapter's. */
static void set_function(const Plan *plan, Values *values) {
    static const char *const operators[OP_COUNT] = {[OP_SUM] = "cuda::std::plus",
                                                    [OP_MIN] = "cuda::minimum",
                                                    [OP_MAX] = "cuda::maximum",
                                                    [OP_LAST] = "",
                                                    [OP_PROD] = "cuda::std::multiplies"};
    const Problem *const problem = &plan->problem;
    const bool is_watched = plan->form == CALL_WATCHED_OPERATOR || plan->form == CALL_WATCHED_PREDICATE;
    values_set(values, "op", "%s<%s>", operators[problem->op],
               problem_converts(problem) || cub_is_widened(problem) ? "Total" : "");
    values_set_if(values, "last", problem->op == OP_LAST);
    values_set(values, "function", is_watched ? "Watched" : problem->has_where ? "Where" : "Op");
    if (form_is_watched(plan->form)) {
        values_set(values, "watched", "%s", call_form_name(plan->form) + strlen("watched-"));
        values_set(values, "watched_type", plan->form == CALL_WATCHED_EQUALITY ? "Key" : "Value");
        values_set(values, "watched_array", "%s",
                   array_identifier(problem, form_watched_array(problem, plan->form)).text);
        values_set_if(values, "has_start", form_watches_start(plan));
    }
}

/* Each array's argument has the array's number as its name. */
static void set_arguments(const Plan *plan, const Sources *sources, Values *values) {
    const Problem *const problem = &plan->problem;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const ShortText number = short_printf("%u", id);
        const ShortText name = array_identifier(problem, id);
        const char *const type = array_cpp_type(problem, id);
        if (plan->form == CALL_ITERATORS) {
            values_set(values, number.text, "Cursor<%s, %s%s>{%s}", type, type, problem_reads(problem, id) ? "" : " &",
                       name.text);
        } else if (plan->form == CALL_DISTINCT_OUTPUTS && id == primitive_output(problem->primitive, 0)) {
            values_set(values, number.text,
                       "cub::detail::select::partition_distinct_output_t<Value *, "
                       "Cursor<Value, Value &, -1>>{output, {output + n - 1}}");
        } else {
            const bool is_watched = plan->form == CALL_WATCHED_EQUALITY && strcmp(type, "Key") == 0;
            values_set(values, number.text, is_watched ? "reinterpret_cast<Watched *>(%s)" : "%s", name.text);
        }
    }
    const char *const cursor = sources_text(sources, "cub_calls/cursor.h");
    const char *const start = strstr(cursor, "template <");
    const char *const end = start != NULL ? strstr(start, "\n};") : NULL;
    if (end != NULL && (plan->form == CALL_ITERATORS || plan->form == CALL_DISTINCT_OUTPUTS)) {
        Text text = {0};
        text_printf(&text, "// An iterator that is no pointer.\n%.*s\n};", (int32_t)(end - start), start);
        values_take(values, "cursor", &text);
    }
}

static void set_build(const Cccl *cccl, const Plan *plan, uint32_t target, Values *values) {
    Text flags = {0};
    Text headers = {0};
    text_printf(&flags, "-arch=%s", form_architecture(plan->form, target).text);
    for (uint32_t i = 0; i < cccl->include_count; ++i) {
        Path whole = cccl->includes[i];
        text_put(&flags, " -I");
        text_put_quoted(&flags,
                        realpath(cccl->includes[i].text, whole.text) != NULL ? whole.text : cccl->includes[i].text);
    }
    text_printf(&headers, "#include <cub/device/%s.cuh>\n#include <cuda/functional>%s",
                CUB_CALLS[plan->problem.primitive].public_header,
                values_get(values, "wish") != NULL ? "\n#include <cuda/execution>\n#include <cuda/memory_resource>"
                                                   : "");
    if (plan->form == CALL_COMPUTED_FLAGS) {
        text_put(&headers,
                 "\n#include <thrust/iterator/counting_iterator.h>\n#include <thrust/iterator/transform_iterator.h>");
    }
    values_take(values, "nvcc_flags", &flags);
    values_take(values, "headers", &headers);
    values_set(values, "subject", "CCCL %s (%s) with nvcc %s", cccl_version_text(cccl->version).text,
               cccl->revision.text, cccl_nvcc_text(cccl).text);
}

bool cub_write_call(const Repro *repro, const Sources *sources, Values *values, Error *error) {
    const Plan plan = case_round(&repro->item, repro->round).plan;
    const Problem *const problem = &plan.problem;
    Cccl cccl;
    uint32_t target = 0;
    if (!cccl_open(&cccl, repro->source.text, error) ||
        !cccl_nearest_target(&cccl, repro->device.limits.sm, &target, error) ||
        !cub_check_supported(&cccl, target, &plan, error) ||
        ((plan_is_forced(&plan) || plan.chosen_for_sm != 0) && !set_selector(&plan, target, values, error))) {
        return false;
    }
    if (problem_needs_same_bits(problem)) {
        values_set(values, "wish", "cuda::execution::require(cuda::execution::determinism::run_to_run)");
    }
    const bool has_wish = values_get(values, "wish") != NULL;
    values_set(values, "before", "%s", has_wish ? "" : "scratch, scratch_bytes, ");
    values_set(values, "after", has_wish ? "environment" : "stream");
    values_set(values, "offset", "%sint%d_t", CUB_CALLS[problem->primitive].signed_offsets ? "" : "u",
               plan.wide_offsets || cub_offsets_are_wide(problem) ? 64 : 32);
    values_set(values, "selecting", problem->primitive == PRIMITIVE_PARTITION ? "DevicePartition" : "DeviceSelect");
    values_set_if(values, call_form_name(plan.form), true);
    values_set(values, "gap", "%u", one_gap_items(plan.geometry.tile_items));
    set_function(&plan, values);
    set_arguments(&plan, sources, values);
    set_build(&cccl, &plan, target, values);
    template_fill(values, "call", "engines/cub/call.cu.in");
    return true;
}

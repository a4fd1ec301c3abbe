#include "engine/engines/cub/entries.h"

#include "engine/compile/operator_unit.h"
#include "engine/engines/cub/cpp.h"
#include "engine/engines/cub/forms.h"
#include "tuning/problem/operator_file.h"
#include "tuning/problem/predicate.h"

enum { FIRST_UNIQUE_IN_PLACE = 3004000 };

/* Where a forced lookahead would be miscompiled, or CUB would quietly run lookback in its place. */
static bool check_lookahead(const Cccl *cccl, uint32_t target, CubLookahead style, Error *error) {
    if (style == CUB_SCAN_LOOKAHEAD && target == 120 && cccl->nvcc_version < 1304) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "CUB turns its lookahead scan off on sm_120 with nvcc below 13.4, which miscompiles it; this is %s",
                    cccl->nvcc_release);
    }
    if (style == CUB_RLE_LOOKAHEAD && !cccl->has_rle_lookahead) {
        return FAIL(error, ERROR_UNAVAILABLE, "this CCCL, %s, has no lookahead rle; give --cccl with 3.6 or later",
                    cccl_version_text(cccl->version).text);
    }
    return style != CUB_RLE_LOOKAHEAD || cccl->nvcc_version >= 1302 ||
           FAIL(error, ERROR_UNAVAILABLE, "CUB's lookahead rle needs nvcc 13.2 or later, and this is %s",
                cccl->nvcc_release);
}

bool cub_check_supported(const Cccl *cccl, uint32_t target, const Plan *plan, Error *error) {
    const Problem *const problem = &plan->problem;
    const CubCall *const cub = &CUB_CALLS[problem->primitive];
    const ShortText version = cccl_version_text(cccl->version);
    const bool tuned = plan_is_forced(plan) || plan->chosen_for_sm != 0;
    if (cub_lacks_primitive(cccl, problem->primitive)) {
        return FAIL(error, ERROR_UNAVAILABLE, CUB_NO_SEGMENTED_SCAN, version.text);
    }
    if (tuned && cccl->version < CCCL_FIRST_TUNABLE) {
        return FAIL(error, ERROR_UNAVAILABLE, "CCCL %s has no tuning API; give --cccl with 3.5 or later", version.text);
    }
    if (plan->form == CALL_IN_PLACE && problem->primitive == PRIMITIVE_UNIQUE &&
        cccl->version < FIRST_UNIQUE_IN_PLACE) {
        return FAIL(error, ERROR_UNAVAILABLE, "the unique of CCCL %s has no form in place", version.text);
    }
    if (problem_needs_same_bits(problem) && (tuned || !cub_has_call(cccl, problem))) {
        return FAIL(error, ERROR_UNAVAILABLE, CUB_NOT_DETERMINISTIC);
    }
    if (problem_converts(problem) && (cub_is_widened(problem) || (predicate_operand(problem->type) != problem->type &&
                                                                  problem_result_type(problem) != TYPE_F32))) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the CUB adapter converts 2-byte floats only to f32, and nothing to them");
    }
    if (problem->inclusive && problem->has_init && cccl->version < cub->first_inclusive_init_version) {
        return FAIL(error, ERROR_UNAVAILABLE, "the inclusive %s of CCCL %s takes no initial value",
                    names_at(&PRIMITIVE_NAMES, problem->primitive), version.text);
    }
    if (tuned && plan->policy.algorithm == ALGORITHM_LOOKAHEAD &&
        !check_lookahead(cccl, target, cub->lookahead, error)) {
        return false;
    }
    return problem->n <= INT32_MAX || cccl->version >= cub->first_large_version ||
           FAIL(error, ERROR_UNAVAILABLE, "the %s of CCCL %s is only run below 2^31 items",
                names_at(&PRIMITIVE_NAMES, problem->primitive), version.text);
}

uint64_t cub_first_wide_size(Primitive primitive) {
    return (CUB_CALLS[primitive].signed_offsets ? INT32_MAX : UINT32_MAX) + (uint64_t)1;
}

bool cub_offsets_are_wide(const Problem *problem) {
    return problem->n >= cub_first_wide_size(problem->primitive);
}

bool cub_is_widened(const Problem *problem) {
    return problem_joins(problem) && problem_accumulator(problem) != problem_result_type(problem);
}

CppCall cpp_call_of(const Problem *problem, Called called) {
    const bool widened = called == CALLED_BY_US && cub_is_widened(problem);
    return (CppCall){problem,
                     widened ? type_info(problem_accumulator(problem))->bytes : cpp_accumulator_bytes(problem)};
}

bool cub_lacks_primitive(const Cccl *cccl, Primitive primitive) {
    return primitive == PRIMITIVE_SEGMENTED_SCAN && cccl->lacks_segmented_scan;
}

/* CUB grants the same bits only to a sum in f32 or f64, and refuses to compile any other such call. */
bool cub_has_call(const Cccl *cccl, const Problem *problem) {
    const uint32_t first = CUB_CALLS[problem->primitive].first_deterministic_version;
    const Type result = problem_result_type(problem);
    if (cub_lacks_primitive(cccl, problem->primitive)) {
        return false;
    }
    return !problem_needs_same_bits(problem) || (first != 0 && cccl->version >= first && problem->op == OP_SUM &&
                                                 (result == TYPE_F32 || result == TYPE_F64));
}

void cub_put_call(Text *out, const Problem *problem, bool wide_offsets, Called called) {
    static const char *const options[CALLED_COUNT] = {
        [CALLED_SCATTERED] = " | SCATTERED", [CALLED_IN_PLACE] = " | IN_PLACE", [CALLED_DISTINCT] = " | DISTINCT"};
    const bool is_typed =
        problem_converts(problem) || problem->has_op_file || (called == CALLED_BY_US && cub_is_widened(problem));
    const char *const accumulator = type_info(problem_accumulator(problem))->cpp;
    text_printf(out, "%s<Problem<%s, %s, %s, %sint%d_t, %s", names_at(&PRIMITIVE_NAMES, problem->primitive),
                type_info(problem->type)->cpp,
                type_info(problem_array_type(problem, primitive_keys(problem->primitive)))->cpp,
                type_info(field_applies(FIELD_LENGTH_TYPE, problem->primitive) ? problem->length_type : TYPE_I64)->cpp,
                CUB_CALLS[problem->primitive].signed_offsets ? "" : "u", wide_offsets ? 64 : 32,
                problem->has_where ? "Where" : OPERATORS[problem->op].name);
    if (is_typed) {
        text_printf(out, "_of<%s>", accumulator);
    }
    text_printf(out, ", 0%s%s%s%s%s%s", problem->inclusive ? " | INCLUSIVE" : "",
                problem->inclusive && problem->has_init ? " | HAS_INIT" : "",
                problem_needs_same_bits(problem) ? " | STABLE" : "", options[called] != NULL ? options[called] : "",
                problem_has_flags(problem) ? " | FLAGGED" : "",
                problem->has_op_file && !problem->has_init ? " | OWN_START" : "");
    if (is_typed) {
        text_printf(out, ", %s, %s", type_info(problem_result_type(problem))->cpp, accumulator);
    }
    text_put(out, ">>");
}

static void put_operator(Text *out, const OperatorFile *file, const char *item) {
    operator_unit_write_cuda(file, item, "#include \"operators/maths.h\"", out);
    text_put(out, "#line 1 \"entries.h\"\n"
                  "template <class T> struct file_of {\n"
                  "    __host__ __device__ T operator()(T earlier, T later) const {\n"
                  "#ifdef __CUDA_ARCH__\n        return on_device::combine(earlier, later);\n"
                  "#else\n        return on_host::combine(earlier, later);\n#endif\n    }\n"
                  "    static T start() { return on_host::identity(); }\n};\n");
}

static void put_predicate(Text *out, const Problem *problem, const char *expression) {
    text_printf(out, " __host__ __device__ bool operator()(const %s x) const { return (%s) ? true : false; }",
                type_info(predicate_operand(problem->type))->cpp, expression);
}

void cub_put_users_code(Text *out, const Problem *problem) {
    if (problem->has_where) {
        text_put(out, "struct Where {");
        put_predicate(out, problem, problem->where.text);
        if (problem->has_where_second) {
            text_put(out, " struct Second {");
            put_predicate(out, problem, problem->where_second.text);
            text_put(out, " };");
        }
        text_put(out, " };\n");
    }
    const OperatorFile *const file = operator_file_find(problem->op_file.text);
    if (file != NULL) {
        put_operator(out, file, type_info(problem_accumulator(problem))->cpp);
    }
}

void cub_put_settings(Text *out, CubNeeds needs) {
    text_printf(out, "#define SS_ASKS %d\n#define SS_TUNED %d\n#define SS_DISTINCT_OUTPUTS %d\n", needs.asks,
                needs.tuned, (needs.forms >> CALL_DISTINCT_OUTPUTS & 1) != 0);
    text_printf(out, "#define SS_ENVIRONMENT %d\n", needs.tuned || needs.has_environment);
    bool watches = false;
    for (CallForm form = 0; form < CALL_FORM_COUNT; ++form) {
        watches |= (needs.forms >> form & 1) != 0 && form_is_watched(form);
    }
    text_put(out, watches ? "#include \"cub_calls/watch.h\"\n" : "");
    for (Primitive id = 0; id < PRIMITIVE_COUNT; ++id) {
        if ((needs.primitives >> id & 1) != 0) {
            text_printf(out, "#include \"%s\"\n", CUB_CALLS[id].header);
        }
    }
}

bool entry_write(const Cccl *cccl, uint32_t target, const Plan *plan, Called called, Text *out, CubNeeds *needs,
                 Error *error) {
    const Problem *const problem = &plan->problem;
    const CppBranch branch = {target, plan->policy, plan->extra.text};
    const CppCall call = cpp_call_of(problem, called);
    const bool borrowed = plan->chosen_for_sm != 0;
    if (!cub_check_supported(cccl, target, plan, error) ||
        (borrowed && plan->policy.algorithm == ALGORITHM_LOOKAHEAD && !cub_can_run(&call, &branch, error)) ||
        (plan_is_forced(plan) && !cpp_selector(out, "Selector", &call, &branch, 1, error))) {
        return false;
    }
    cub_put_users_code(out, problem);
    text_printf(out, "using %s = ", plan->form == CALL_PLAIN ? "Call" : "Plain");
    cub_put_call(out, problem, plan->wide_offsets || cub_offsets_are_wide(problem), called);
    text_put(out, ";\n");
    if (plan->form != CALL_PLAIN) {
        form_put_call(out, plan);
    }
    if (borrowed) {
        text_printf(out, "using Selector = Pinned<Own<Call>, %u>;\n", plan->chosen_for_sm);
    }
    const bool tuned = borrowed || plan_is_forced(plan);
    const bool stable = problem_needs_same_bits(problem);
    form_put_entry(out, plan,
                   tuned    ? "dispatch_tuned<Call, Selector>"
                   : stable ? "dispatch_stable<Call>"
                            : "dispatch<Call>");
    *needs = (CubNeeds){needs->primitives | 1U << problem->primitive,
                        needs->asks || borrowed,
                        needs->tuned || tuned || stable,
                        needs->has_environment,
                        needs->users_code || problem->has_where || problem->has_op_file,
                        needs->forms | 1U << plan->form};
    return !out->failed || FAIL_NO_MEMORY(error);
}

bool entry_check(const Cccl *cccl, uint32_t target, const Plan *plan, Called called, Error *error) {
    Text entry = {0};
    const bool ok = entry_write(cccl, target, plan, called, &entry, &(CubNeeds){0}, error);
    text_free(&entry);
    return ok;
}

ShortText entry_namespace(size_t number) {
    return short_printf("entry_%zu_", number);
}

void entry_export(Text *entries, const char *entry, size_t number) {
    const ShortText name = entry_namespace(number);
    text_printf(entries, "#line 1 \"%s\"\nnamespace %s {\n%s}\nSS_ENTRY(%zu, %s::entry)\n", name.text, name.text, entry,
                number, name.text);
}

#include "engine/compile/kernel_spec.h"

#include "tuning/problem/predicate.h"

static void define_number(KernelSpec *spec, const char *name, uint32_t value) {
    text_printf(&spec->defines, "-DSS_%s=%u%c", name, value, '\0');
}

static void define_text(KernelSpec *spec, const char *name, const char *text) {
    text_printf(&spec->defines, "-DSS_%s=%s%c", name, text, '\0');
}

static void define_header(KernelSpec *spec, const char *name, const char *header) {
    text_printf(&spec->defines, "-DSS_%s=\"%s\"%c", name, header, '\0');
}

/* kernels/config.h has a macro SS_<family>_<choice> for each choice. */
static void define_choice(KernelSpec *spec, const char *name, const char *family, const char *choice) {
    text_printf(&spec->defines, "-DSS_%s=SS_%s_", name, family);
    for (const char *at = choice; *at != '\0'; ++at) { /* toupper would follow a caller's locale */
        text_printf(&spec->defines, "%c", *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    }
    text_add(&spec->defines, "", 1);
}

static const char *kind_name(Type type, bool sign_matters) {
    return type_is_float(type) || type_is_compound(type) || sign_matters ? type_info(type)->kernel_kind
                                                                         : type_info(TYPE_U8)->kernel_kind;
}

static void define_joining(KernelSpec *spec, const Problem *problem) {
    const OperatorInfo *const op = &OPERATORS[problem->op];
    const Type result = problem_result_type(problem);
    const Parts parts = type_parts(result);
    define_choice(spec, "RESULT_KIND", "KIND",
                  kind_name(op->moves_bits ? TYPE_U8 : result, op->compares || problem->has_op_file));
    define_header(spec, "OPERATOR", op->kernel_header);
    for (uint32_t i = 0; parts.count > 1 && i < parts.count; ++i) {
        define_text(spec, short_printf("MEMBER_%c", 'A' + i).text, type_info(parts.types[i])->cpp);
    }
    if (problem_converts(problem)) {
        define_choice(spec, "CONVERTS_TO", "KIND", kind_name(result, false));
        define_number(spec, "RESULT_BYTES", type_info(result)->bytes);
    }
    if (problem->has_op_file) { /* the label has the text's hash */
        spec->item_type = problem_accumulator(problem);
        spec->operator_file = operator_file_find(problem->op_file.text);
        spec->has_users_code = true;
        define_text(spec, "ITEM_TYPE", parts.count > 1 ? "Result" : type_info(spec->item_type)->cpp);
        define_header(spec, "OPERATOR_LABEL", problem->op_file.text);
    }
}

static void define_problem(KernelSpec *spec, const Problem *problem) {
    const ArrayId keys = primitive_keys(problem->primitive);
    define_header(spec, "PRIMITIVE", PRIMITIVES[problem->primitive]->kernel_header);
    define_number(spec, "KEYS_AT", keys); /* these four are places in SsParams.arrays */
    define_number(spec, "VALUES_AT", primitive_values(problem->primitive));
    define_number(spec, "OUTPUTS_AT", primitive_output(problem->primitive, 0));
    define_number(spec, "COUNTS_AT", primitive_counter(problem->primitive));
    define_number(spec, "COMPACTS", primitive_compacts(problem->primitive));
    define_number(spec, "PACKED_BYTES", geometry_packed_bytes(problem));
    define_number(spec, "KEY_BYTES", problem_key_bytes(problem));
    define_number(spec, "VALUE_BYTES", problem_value_bytes(problem));
    define_number(spec, "TOTAL_BYTES", problem_output_bytes(problem, 1));
    define_number(spec, "KEY_HISTORY", primitive_array(problem->primitive, keys)->history);
    if (problem_has(problem, keys)) {
        define_choice(spec, "KEY_KIND", "KIND",
                      problem_has_flags(problem) ? "flag" : kind_name(problem_array_type(problem, keys), false));
    }
    if (type_is_tuple(problem->type)) {
        define_number(spec, "VALUE_ALIGN", type_alignment(problem->type));
    }
    if (problem->has_where || problem_converts(problem)) {
        define_choice(spec, "VALUE_KIND", "KIND", kind_name(problem->type, true));
        define_text(spec, "OPERAND_TYPE", type_info(predicate_operand(problem->type))->cpp);
    }
    if (problem->has_where) {
        define_text(spec, "WHERE", problem->where.text);
        spec->has_users_code = true;
    }
    if (problem->has_where_second) {
        define_text(spec, "WHERE_SECOND", problem->where_second.text);
    }
    if (primitive_has_segments(problem->primitive)) {
        define_number(spec, "OFFSET_BYTES", type_info(problem->length_type)->bytes);
    }
    if (problem_joins(problem)) {
        define_joining(spec, problem);
    }
}

KernelSpec kernel_spec(const Plan *plan) {
    static const char *const files[ALGORITHM_COUNT] = {"pipelines/lookback.cu", "pipelines/lookahead.cu"};
    static const char *const probes[] = {[APART_WORDS] = "probes/words.cu", [APART_MESSAGES] = "probes/messages.cu"};
    const Policy *const policy = &plan->policy;
    const Geometry *const geometry = &plan->geometry;
    const bool lookahead = policy->algorithm == ALGORITHM_LOOKAHEAD;
    KernelSpec spec = {probes[plan->apart] != NULL ? probes[plan->apart] : files[policy->algorithm], plan->device_sm};
    define_problem(&spec, &plan->problem);
    define_number(&spec, "SM", plan->device_sm);
    define_number(&spec, "LOOKAHEAD", lookahead);
    define_number(&spec, "WARPS", geometry->warps);
    define_number(&spec, "ITEMS", geometry->items);
    define_number(&spec, "STATE_WORDS", geometry->state_words);
    define_number(&spec, "STATE_BYTES", geometry->state_bytes);
    define_number(&spec, "CARRY_SLOT", geometry->carry_slot);
    define_number(&spec, "LEAD_WORDS", geometry->lead_words);
    if (lookahead) {
        define_number(&spec, "WINDOW", policy->lookahead.window);
        define_number(&spec, "STAGES", geometry->stages);
        define_choice(&spec, "COPY", "COPY", names_at(KNOBS[KNOB_LA_COPY].choices, geometry->copy));
        define_choice(&spec, "MODIFIER", "MODIFIER", "default");
    } else {
        define_number(&spec, "DETERMINISTIC", problem_needs_same_bits(&plan->problem));
        define_choice(&spec, "LOAD", "ACCESS", knob_text(policy, KNOB_LOAD).text);
        define_choice(&spec, "STORE", "ACCESS", knob_text(policy, KNOB_STORE).text);
        define_choice(&spec, "GRID", "GRID", knob_text(policy, KNOB_GRID).text);
        define_choice(&spec, "DELAY", "DELAY", knob_text(policy, KNOB_DELAY).text);
        define_choice(&spec, "MODIFIER", "MODIFIER", knob_text(policy, KNOB_LOAD_MODIFIER).text);
    }
    if (plan->form != CALL_PLAIN) { /* ours have only the watched ones */
        define_number(&spec, "WATCHED", 1);
    }
    if (plan->problem.has_where) {
        define_number(&spec, "WHERE_IS_HARMLESS",
                      problem_has_total_predicates(&plan->problem) && plan->form == CALL_PLAIN);
    }
    if (plan->apart != APART_NOT) {
        define_number(&spec, "APART", plan->apart);
    }
    if (plan->traced) {
        spec.traced = *geometry;
        text_add(&spec.defines, KERNEL_SPEC_TRACED, sizeof KERNEL_SPEC_TRACED);
    }
    return spec;
}

bool kernel_spec_same(const KernelSpec *a, const KernelSpec *b) {
    return a->file == b->file && a->sm == b->sm && a->defines.length == b->defines.length &&
           memcmp(text_string(&a->defines), text_string(&b->defines), a->defines.length) == 0;
}

void kernel_spec_free(KernelSpec *spec) {
    text_free(&spec->defines);
}

bool kernel_spec_arguments(const KernelSpec *spec, const char *const *fixed, size_t count, List *arguments,
                           Error *error) {
    const char *const end = NULL;
    bool ok = !spec->defines.failed || FAIL_NO_MEMORY(error);
    for (size_t i = 0; ok && i < count; ++i) {
        ok = list_add(arguments, &fixed[i], sizeof end, error);
    }
    for (size_t at = 0; ok && at < spec->defines.length; at += strlen(spec->defines.bytes + at) + 1) {
        const char *const define = spec->defines.bytes + at;
        ok = list_add(arguments, &define, sizeof end, error);
    }
    return ok && list_add(arguments, &end, sizeof end, error);
}

void kernel_spec_key(const KernelSpec *spec, const char *compiler, const char *sources_hash, Text *key) {
    text_printf(key, "%s\n%s %s sm_%u", compiler, sources_hash, spec->file, spec->sm);
    for (size_t at = 0; at < spec->defines.length; at += strlen(spec->defines.bytes + at) + 1) {
        text_printf(key, " %s", spec->defines.bytes + at);
    }
    key->failed |= spec->defines.failed;
}

#include "engine/compile/kernel_spec.h"

static void define_number(KernelSpec *spec, const char *name, uint32_t value) {
    ShortText *const define = &spec->defines[spec->count++];
    FORMAT(define->text, "-DSS_%s=%u", name, value);
}

/* kernels/config.h has a macro SS_<family>_<choice> for each choice. */
static void define_choice(KernelSpec *spec, const char *name, const char *family, const char *choice) {
    ShortText *const define = &spec->defines[spec->count++];
    FORMAT(define->text, "-DSS_%s=SS_%s_%s", name, family, choice);
    for (char *at = define->text; *at != '\0'; ++at) {
        *at = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at); /* toupper would follow a caller's locale */
    }
}

static const char *kind_name(Type type, bool sign_matters) {
    if (type_is_float(type)) {
        return type == TYPE_BF16 ? "bfloat" : "float";
    }
    return sign_matters && TYPES[type].kind == KIND_SIGNED ? "signed" : "unsigned";
}

static void define_problem(KernelSpec *spec, const Problem *problem) {
    define_number(spec, "KEY_BYTES", problem_key_bytes(problem));
    define_number(spec, "VALUE_BYTES", problem_value_bytes(problem));
    if (problem_has_keys(problem)) {
        define_choice(spec, "KEY_KIND", "KIND", kind_name(problem_key_type(problem), false));
    }
    if (problem_has_values(problem)) { /* `last` only moves bits */
        define_choice(spec, "VALUE_KIND", "KIND",
                      problem->op == OP_LAST ? "unsigned" : kind_name(problem->type, problem->op != OP_SUM));
        define_choice(spec, "OP", "OP", names_at(&OP_NAMES, problem->op));
    } else {
        define_number(spec, "LENGTH_BYTES", problem_length_bytes(problem));
    }
}

KernelSpec kernel_spec(const Plan *plan) {
    const Policy *const policy = &plan->policy;
    const bool lookahead = policy->algorithm == ALGORITHM_LOOKAHEAD;
    KernelSpec spec;
    memset(&spec, 0, sizeof spec);
    spec.sm = plan->device_sm;
    FORMAT(spec.file, "pipelines/%s.cu", names_at(&ALGORITHM_NAMES, policy->algorithm));
    define_problem(&spec, &plan->problem);
    define_number(&spec, "SM", plan->device_sm);
    define_number(&spec, "LOOKAHEAD", lookahead);
    define_number(&spec, "WARPS", plan->geometry.warps);
    define_number(&spec, "ITEMS", plan->geometry.items);
    if (lookahead) {
        define_number(&spec, "WINDOW", policy->lookahead.window);
        define_number(&spec, "STAGES", plan->geometry.stages);
        define_choice(&spec, "COPY", "COPY", names_at(KNOBS[KNOB_LA_COPY].choices, plan->geometry.copy));
        define_choice(&spec, "MODIFIER", "MODIFIER", "default");
    } else {
        define_number(&spec, "DETERMINISTIC", plan->problem.deterministic && problem_rounds(&plan->problem));
        define_choice(&spec, "LOAD", "ACCESS", knob_text(policy, KNOB_LOAD).text);
        define_choice(&spec, "STORE", "ACCESS", knob_text(policy, KNOB_STORE).text);
        define_choice(&spec, "DELAY", "DELAY", knob_text(policy, KNOB_DELAY).text);
        define_choice(&spec, "MODIFIER", "MODIFIER", knob_text(policy, KNOB_LOAD_MODIFIER).text);
    }
    return spec;
}

void kernel_spec_key(const KernelSpec *spec, const char *compiler, const char *sources_hash, Text *key) {
    text_printf(key, "%s\n%s %s sm_%u", compiler, sources_hash, spec->file, spec->sm);
    for (uint32_t i = 0; i < spec->count; ++i) {
        text_printf(key, " %s", spec->defines[i].text);
    }
}

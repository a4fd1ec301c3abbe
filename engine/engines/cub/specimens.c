/* Chooses the calls that stand for one of CUB's families. */
#include "engine/engines/cub/forms.h"
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/others.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "util/memory.h"

#define EVERY_WIDTH "i8,i16,i32,i64,f32,f64"

enum { MOST_NAMED_PROBLEMS = 200, FORCED_SM = 100 };

Specimen cub_specimen_of(const Plan *plan) {
    const Problem *const problem = &plan->problem;
    Specimen specimen = {problem->primitive, .plan = *plan};
    specimen.plan.engine = ENGINE_CUB;
    specimen.plan.problem.n = 0;
    const char *const parts[] = {problem->inclusive ? "inclusive" : "",
                                 problem->has_init ? "with an initial value" : "",
                                 plan->form != CALL_WIDE_OFFSETS ? call_form_name(plan->form) : "",
                                 plan->wide_offsets ? call_form_name(CALL_WIDE_OFFSETS) : "",
                                 !plan_is_forced(plan)                          ? ""
                                 : plan->policy.algorithm == ALGORITHM_LOOKBACK ? "as lookback"
                                                                                : "as lookahead"};
    Problem kind = *problem;
    kind.inclusive = kind.has_init = false;
    FORMAT(specimen.name, "%s", problem_text(&kind).text);
    for (size_t i = 0; i < COUNT_OF(parts); ++i) {
        APPEND(specimen.name, "%s%s", *parts[i] != '\0' ? ", " : "", parts[i]);
    }
    return specimen;
}

static void add(Plan plan, List *specimens) {
    plan.problem = problem_normalise(plan.problem);
    const Specimen specimen = cub_specimen_of(&plan);
    bool is_new = problem_check(&plan.problem, &(Error){0});
    for (size_t i = 0; is_new && i < specimens->count; ++i) {
        is_new = strcmp(LIST_AT(specimens, const Specimen, i)->name, specimen.name) != 0;
    }
    if (is_new) {
        LIST_PUSH(specimens, specimen);
    }
}

/* Where CUB has two algorithms, each is forced with the policy of the `cub` profile. */
static bool add_algorithms(const Problem *problem, List *specimens, Error *error) {
    const Subject subject = {ENGINE_CUB, .sm = FORCED_SM};
    const DeviceInfo device = {.limits = sm_limits(FORCED_SM)};
    Layers layers = {0};
    bool ok = subject_load_layers(&subject, &layers, error);
    for (Algorithm algorithm = 0; ok && algorithm < ALGORITHM_COUNT; ++algorithm) {
        Choice choice;
        ok = subject_select(&(Question){&subject, &layers, problem, force_algorithm(algorithm), &device}, &choice,
                            error);
        if (ok && choice.runnable) {
            add(choice.plan, specimens);
        }
    }
    layers_free(&layers);
    return ok;
}

static bool add_forms(const Problem *problem, List *specimens, Error *error) {
    static const CallForm forms[] = {CALL_WIDE_OFFSETS, CALL_IN_PLACE, CALL_FLAGGED_IF, CALL_DISTINCT_OUTPUTS,
                                     CALL_ITERATORS};
    const Plan plain = {*problem, .own_choice = true};
    for (size_t i = 0; i < COUNT_OF(forms); ++i) {
        if (cub_has_form(&plain, forms[i])) {
            add((Plan){*problem, .own_choice = true, .wide_offsets = forms[i] == CALL_WIDE_OFFSETS, .form = forms[i]},
                specimens);
        }
    }
    Plan by_predicate = plain;
    by_predicate.problem.has_where = true;
    FORMAT(by_predicate.problem.where.text, "%s",
           problem->has_where ? problem->where.text : FIELDS[FIELD_WHERE].sample);
    add(by_predicate, specimens);
    Plan inclusive = plain;
    inclusive.problem.inclusive = true;
    add(inclusive, specimens);
    inclusive.problem.has_init = CUB_CALLS[problem->primitive].first_inclusive_init_version != UINT32_MAX;
    add(inclusive, specimens);
    return CUB_CALLS[problem->primitive].lookahead == CUB_NO_LOOKAHEAD || add_algorithms(problem, specimens, error);
}

/* The other forms go to the usual type, or else to the first problem. A float sum is also asked for the same bits. */
static bool list_primitive(Axes axes, Primitive primitive, Breadth breadth, List *specimens, Error *error) {
    static const char *const types[] = {
        [BREADTH_GLANCE] = "i32", [BREADTH_SAMPLE] = "i8,i32,i64,f32", [BREADTH_POLICIES] = EVERY_WIDTH ",i128,f16"};
    List problems = {0};
    axes_set(&axes, FIELD_PRIMITIVE, primitive);
    axes_default(&axes, FIELD_TYPE, types[breadth]);
    axes_set(&axes, FIELD_N, 0);
    bool ok =
        axes_problems(&axes, &problems, error) &&
        (problems.count <= MOST_NAMED_PROBLEMS ||
         FAIL(error, ERROR_INPUT, "at most %d problems of a primitive are compiled; narrow them", MOST_NAMED_PROBLEMS));
    const Problem *usual = NULL;
    for (size_t i = 0; ok && i < problems.count; ++i) {
        const Problem *const problem = LIST_AT(&problems, const Problem, i);
        Plan plan = {*problem, .own_choice = true};
        add(plan, specimens);
        usual = usual == NULL || (problem->type == FIELDS[FIELD_TYPE].usual && usual->type != problem->type) ? problem
                                                                                                             : usual;
        if (breadth == BREADTH_POLICIES) {
            add((Plan){*problem, .own_choice = true, .wide_offsets = true}, specimens);
        }
        plan.problem.deterministic = true;
        if (problem_rounds(problem) && cub_has_call(&(Cccl){.version = UINT32_MAX}, &plan.problem)) {
            add(plan, specimens);
        }
    }
    if (usual != NULL && breadth == BREADTH_GLANCE && CUB_CALLS[primitive].lookahead == CUB_SCAN_LOOKAHEAD) {
        add((Plan){*usual, .own_choice = true, .form = CALL_ITERATORS}, specimens); /* which takes lookback */
    }
    ok = ok && (usual == NULL || breadth == BREADTH_GLANCE || add_forms(usual, specimens, error));
    list_free(&problems);
    return ok;
}

static void add_other(uint32_t family, uint32_t variant, Type type, bool wide_offsets, List *specimens) {
    Specimen specimen = {family, variant, {{.type = type}, .engine = ENGINE_CUB, .wide_offsets = wide_offsets}};
    FORMAT(specimen.name, "%s %s %s%s%s", CUB_OTHERS[variant].family, type_info(type)->name, CUB_OTHERS[variant].name,
           wide_offsets ? ", " : "", wide_offsets ? call_form_name(CALL_WIDE_OFFSETS) : "");
    LIST_PUSH(specimens, specimen);
}

/* In a sample, a family's first call also gets 64-bit offsets, and wider items with them. */
static void list_others(Axes axes, uint32_t family, Breadth breadth, List *specimens) {
    const bool is_named = axes_given(&axes, FIELD_TYPE);
    const size_t first = specimens->count;
    axes_default(&axes, FIELD_TYPE, breadth != BREADTH_POLICIES ? "i32,f32" : EVERY_WIDTH);
    const Axis *const types = &axes.axis[FIELD_TYPE];
    for (uint32_t variant = 0; variant < CUB_OTHER_COUNT && (breadth != BREADTH_GLANCE || specimens->count == first);
         ++variant) {
        const CubOther *const other = &CUB_OTHERS[variant];
        for (uint32_t i = 0; strcmp(other->family, CUB_FAMILIES[family].name) == 0 && i < types->count; ++i) {
            const Type type = (Type)types->values[i];
            const bool is_float = type == TYPE_F32 || type == TYPE_F64;
            const bool is_sample = breadth != BREADTH_POLICIES && !is_named;
            if ((other->only_floats && !is_float) || (is_sample && is_float && !other->only_floats)) {
                continue;
            }
            const bool with_wide =
                breadth == BREADTH_POLICIES || (breadth == BREADTH_SAMPLE && specimens->count == first);
            add_other(family, variant, type, false, specimens);
            if (with_wide) {
                add_other(family, variant, is_sample ? TYPE_F64 : type, true, specimens);
            }
        }
    }
}

bool cub_list_specimens(const Axes *axes, uint32_t family, Breadth breadth, List *specimens, Error *error) {
    if (family >= PRIMITIVE_COUNT) {
        list_others(*axes, family, breadth, specimens);
    }
    return family >= PRIMITIVE_COUNT || list_primitive(*axes, (Primitive)family, breadth, specimens, error);
}

/* What decides whether a tile fits: the policy without its delays, for one call and form. */
static bool has_same_shape(const Specimen *a, const Specimen *b) {
    const Policy *const x = &a->plan.policy;
    const Policy *const y = &b->plan.policy;
    return a->family == b->family && a->plan.form == b->plan.form && x->algorithm == y->algorithm &&
           (x->algorithm == ALGORITHM_LOOKAHEAD
                ? x->lookahead.warps == y->lookahead.warps && x->lookahead.items == y->lookahead.items
                : x->lookback.threads == y->lookback.threads && x->lookback.items == y->lookback.items);
}

static uint32_t weight_of(const Plan *plan) {
    const Problem *const problem = &plan->problem;
    const uint32_t key = problem_key_bytes(problem);
    const uint32_t total = problem_joins(problem) ? cpp_accumulator_bytes(problem) : problem_output_bytes(problem, 1);
    return 64 * MAX(key, total) + 2 * (key + total + problem_value_bytes(problem)) + plan->wide_offsets;
}

static void keep_if_widest(Specimen specimen, List *specimens) {
    for (size_t i = 0; i < specimens->count; ++i) {
        Specimen *const other = LIST_AT(specimens, Specimen, i);
        if (has_same_shape(other, &specimen)) {
            *other = weight_of(&specimen.plan) > weight_of(&other->plan) ? specimen : *other;
            return;
        }
    }
    LIST_PUSH(specimens, specimen);
}

static void list_choices(const CubTree *tree, const Problem *problem, const Axis *sms, List *specimens) {
    for (uint32_t i = 0; i < 2 * COUNT_OF(ASKED_FORMS) * sms->count; ++i) {
        const AskedForm *const asked = &ASKED_FORMS[i / 2 % COUNT_OF(ASKED_FORMS)];
        const uint32_t place = (uint32_t)(i / 2 / COUNT_OF(ASKED_FORMS));
        Plan plan = {*problem, .own_choice = true, .wide_offsets = i % 2 == 1, .form = asked->form};
        plan.problem.n = plan.wide_offsets ? cub_first_wide_size(problem->primitive) : 0;
        if (tree_asks_form(problem, asked) && entry_check(&tree->cccl, FORCED_SM, &plan, CALLED_PLAINLY, &(Error){0})) {
            const uint32_t sm = (uint32_t)sms->values[place];
            const char *const printed = tree_answer(tree, NVCC_IN_USE, &plan.problem, asked->called, sm)->printed;
            const char *const plain = tree_answer(tree, NVCC_IN_USE, &plan.problem, CALLED_PLAINLY, sm)->printed;
            if (asked->form == CALL_PLAIN || members_differ(plain, printed, NULL)) {
                plan.policy = printed_of(printed).policy;
                Specimen specimen = cub_specimen_of(&plan);
                specimen.sms = 1U << place;
                keep_if_widest(specimen, specimens);
            }
        }
    }
}

bool cub_list_choices(const Opened *opened, const Axes *given, const Axis *sms, List *specimens, Error *error) {
    Axes axes = *given;
    List problems = {0};
    axes_sweep_kinds(&axes);
    axes_set(&axes, FIELD_N, 0);
    const bool ok = axes_problems(&axes, &problems, error);
    for (size_t i = 0; ok && i < problems.count; ++i) {
        list_choices(tree_of(opened), LIST_AT(&problems, const Problem, i), sms, specimens);
    }
    list_free(&problems);
    return ok;
}

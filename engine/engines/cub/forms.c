#include "engine/engines/cub/forms.h"

#include "engine/engines/engine.h"
#include "tuning/problem/predicate.h"

/* The last architecture without dependent launch, so its PTX does not wait for the kernel before it. */
enum { OLDER_PTX = 80 };

ArrayId form_watched_array(const Problem *problem, CallForm form) {
    return form == CALL_WATCHED_EQUALITY ? primitive_keys(problem->primitive) : primitive_values(problem->primitive);
}

bool form_watches_start(const Plan *plan) {
    const Problem *const problem = &plan->problem;
    return plan->form == CALL_WATCHED_OPERATOR && !primitive_compacts(problem->primitive) &&
           (!problem->inclusive || problem->has_init);
}

ShortText form_architecture(CallForm form, uint32_t target) {
    return form == CALL_OLDER_PTX ? short_printf("compute_%d", OLDER_PTX) : short_printf("sm_%u", target);
}

/* A stray value is told from the caller's by its bits. A narrower type has too few, and a compound one may have
 * padding. */
static bool can_watch(const Problem *problem, CallForm form) {
    const Type type = problem_array_type(problem, form_watched_array(problem, form));
    return type_info(type)->bytes >= 4 && !type_is_compound(type);
}

/* A forced policy goes through the overloads that take an environment, and only the operator is changed there. */
bool cub_has_form(const Plan *plan, CallForm form) {
    const Problem *const problem = &plan->problem;
    const bool untuned = plan->own_choice && plan->chosen_for_sm == 0;
    switch (form) {
    case CALL_WIDE_OFFSETS:
        return !plan->wide_offsets && (untuned || plan_is_forced(plan));
    case CALL_IN_PLACE:
        return untuned && (problem->primitive == PRIMITIVE_SELECT || problem->primitive == PRIMITIVE_UNIQUE);
    case CALL_COMPUTED_FLAGS:
    case CALL_FLAGGED_IF:
        return untuned && problem->primitive == PRIMITIVE_SELECT && problem_has_flags(problem);
    case CALL_DISTINCT_OUTPUTS:
        return untuned && problem->primitive == PRIMITIVE_PARTITION;
    case CALL_ITERATORS:
        return untuned;
    case CALL_OLDER_PTX:
        return untuned && plan->device_sm >= 90;
    case CALL_WATCHED_OPERATOR:
        return problem_joins(problem) && OPERATORS[problem->op].compares && !problem_converts(problem) &&
               can_watch(problem, form);
    case CALL_WATCHED_PREDICATE:
        return untuned && problem_has_total_predicates(problem) && can_watch(problem, form);
    case CALL_WATCHED_EQUALITY:
        return untuned && problem_has_runs(problem) && can_watch(problem, form);
    case CALL_PLAIN:
    case CALL_FORM_COUNT:
        break;
    }
    return true;
}

bool form_is_watched(CallForm form) {
    return form == CALL_WATCHED_OPERATOR || form == CALL_WATCHED_PREDICATE || form == CALL_WATCHED_EQUALITY;
}

void form_put_call(Text *out, const Plan *plan) {
    static const char *const overloads[CALL_FORM_COUNT] = {[CALL_IN_PLACE] = "in_place",
                                                           [CALL_COMPUTED_FLAGS] = "computed_flags",
                                                           [CALL_FLAGGED_IF] = "flagged_if",
                                                           [CALL_DISTINCT_OUTPUTS] = "distinct_outputs",
                                                           [CALL_ITERATORS] = "iterators"};
    text_put(out, "template <class P> struct Changed : P {");
    if (overloads[plan->form] != NULL) {
        text_printf(out, " static constexpr Form form = Form::%s;", overloads[plan->form]);
    } else if (plan->form == CALL_WATCHED_EQUALITY) {
        const char *const member = problem_value_bytes(&plan->problem) != 0 ? "Key" : "Item";
        text_printf(out, " using %s = WatchedKey<typename P::%s>;", member, member);
    } else if (form_is_watched(plan->form)) {
        text_put(out, plan->problem.has_where_second
                          ? " struct Op : Watched<typename P::Op> { using Second = Watched<typename P::Op::Second>; };"
                          : " using Op = Watched<typename P::Op>;");
    }
    text_put(out, " };\nusing Call = Recast<Plain, Changed>::Type;\n");
}

void form_put_entry(Text *out, const Plan *plan, const char *function) {
    const Problem *const problem = &plan->problem;
    if (form_is_watched(plan->form)) {
        text_printf(out, "constexpr auto entry = watching<%s, %u, %d>;\n", function,
                    form_watched_array(problem, plan->form), form_watches_start(plan));
    } else {
        text_printf(out, "constexpr auto entry = %s;\n", function);
    }
}

bool form_check_strays(const Plan *plan, const SsStrays *strays, Error *error) {
    if (strays->count == 0) {
        return true;
    }
    const Type type = problem_array_type(&plan->problem, form_watched_array(&plan->problem, plan->form));
    Item first = {0};
    memcpy(&first, strays->first, sizeof strays->first);
    return strays->from_scratch == 0
               ? call_check_strays(plan->form, strays->count, type, &first, error)
               : FAIL(error, ERROR_WRONG, "the %s was given %u values from scratch that nothing had written",
                      call_form_name(plan->form) + strlen("watched-"), strays->from_scratch);
}

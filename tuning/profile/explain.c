#include "tuning/profile/explain.h"

#include "tuning/problem/size.h"
#include "util/printable.h"

typedef struct {
    Text *out;
    const Layers *layers;
    const Problem *problem;
    const SmLimits *limits;
    Force force;
    const Selection *selection;
} Explanation;

static ShortText sizes_of(const Rule *rule) {
    const bool is_open = rule->n_max >= SIZE_MOST;
    if (rule->n_min == 0) {
        return is_open ? (ShortText){"every size"} : short_printf("n up to %s", size_text(rule->n_max).text);
    }
    return short_printf("n from %s%s%s", size_text(rule->n_min).text, is_open ? "" : " to ",
                        is_open ? "" : size_text(rule->n_max).text);
}

static void explain_in_a_sentence(const Explanation *e) {
    static const char *const makers[] = {[ORIGIN_USER] = "You wrote it",
                                         [ORIGIN_MEASURED] = "The tuner picked it",
                                         [ORIGIN_UPSTREAM] = "CUB's own tuning gives it",
                                         [ORIGIN_GENERIC] = "No tuned rule comes first, so a default gives it",
                                         [ORIGIN_DERIVED] = "The tuner picked it on a GPU of another SM"};
    const Rule *const rule = e->selection->rule;
    const bool names_card = rule->origin == ORIGIN_MEASURED && rule->model.name[0] != '\0';
    text_put(e->out, "why\t");
    text_put_line(e->out, "%s%s%s for %s, in %s%s.", makers[rule->origin], names_card ? " on " : "",
                  names_card ? rule->model.name : "", sizes_of(rule).text, rule_place(rule).text,
                  e->selection->fell_back ? "; but its lookahead cannot run here, so a lookback does" : "");
}

static void explain_rule(const Explanation *e) {
    const Rule *const rule = e->selection->rule;
    text_printf(e->out, "rule\t%s (%s%s", rule_place(rule).text, names_at(&ORIGIN_NAMES, rule->origin),
                *rule->source != '\0' ? ": " : "");
    (void)text_put_printable(e->out, rule->source);
    text_put(e->out, ")\n");
    if (rule->origin == ORIGIN_DERIVED) {
        text_put(e->out, "\ttuned on another GPU, and not measured on this SM\n");
    } else if (!selection_is_measured(e->selection)) {
        text_put(e->out, "\tnot measured with this engine\n");
    }
    if (rule->model.gbps != 0 && e->limits->model.gbps != 0 && !text_same(rule->model.name, e->limits->model.name)) {
        text_put(e->out, "\t");
        text_put_line(e->out, "made for %s, the nearest in bandwidth to this card", rule->model.name);
    }
    if (selection_is_assumed(e->selection, e->problem)) {
        text_put(e->out, "\tassumed from items of this size; --cccl gives CUB's own answer for this problem\n");
    }
    if (*rule->extra != '\0') {
        text_put(e->out, "upstream only\t");
        text_put_line(e->out, "%s: knobs of CUB's kernels with no counterpart here", rule->extra);
    }
}

/* Says why a rule that matches was not taken. */
static void explain_unusable(const Explanation *e, const Rule *rule, Text *why) {
    Policy policy = rule->policy;
    if (e->force != FORCE_NOTHING) {
        policy.algorithm = e->force == FORCE_LOOKBACK ? ALGORITHM_LOOKBACK : ALGORITHM_LOOKAHEAD;
    }
    const Rule *const nearer = select_nearer_rule(e->layers, rule, e->problem, e->limits);
    if (nearer != NULL) {
        text_printf(why, "matches, but %s is for a GPU more like this one", rule_place(nearer).text);
    } else if (policy_has_part(&policy, policy.algorithm)) {
        text_printf(why, "matches, but %s", select_given(&policy, e->problem, e->limits).reason);
    } else {
        text_printf(why, "matches, but has no %s part", names_at(&ALGORITHM_NAMES, policy.algorithm));
    }
}

/* A near miss is a rule for this primitive and these types that either misses in one way at most or is from a file that
 * was named. */
static bool is_near_miss(const Explanation *e, const Rule *rule) {
    Rule related = *rule;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        related.allowed[id] |=
            id == FIELD_PRIMITIVE || problem_input_typed_by(e->problem, id) || !field_is_condition(id) ? 0 : ~0U;
    }
    Text unused = {0};
    const bool near =
        rule_matches_some_size(&related, e->problem, rule->sm_min) &&
        (layers_rule_is_given(e->layers, rule) || rule_mismatches(rule, e->problem, e->limits->sm, &unused) <= 1);
    text_free(&unused);
    return near;
}

static void explain_passed_over(const Explanation *e) {
    const char *label = "passed over";
    uint32_t others = 0;
    for (size_t i = 0; i < e->layers->rules.count && layers_rule(e->layers, i) != e->selection->rule; ++i) {
        const Rule *const rule = layers_rule(e->layers, i);
        if (!is_near_miss(e, rule)) {
            ++others;
            continue;
        }
        text_printf(e->out, "%s\t%s ", label, rule_place(rule).text);
        if (rule_mismatches(rule, e->problem, e->limits->sm, e->out) == 0) {
            explain_unusable(e, rule, e->out);
        }
        text_put(e->out, "\n");
        label = "";
    }
    if (others > 0) {
        text_printf(e->out, "%s\t%u earlier rule%s for other problems or SMs\n", label, others, others == 1 ? "" : "s");
    }
}

static void explain_lookahead(const Explanation *e) {
    Policy policy = e->selection->policy;
    policy.algorithm = ALGORITHM_LOOKAHEAD;
    const bool own = policy_has_part(&policy, ALGORITHM_LOOKAHEAD);
    const Selection lookahead = own ? select_given(&policy, e->problem, e->limits)
                                    : select_policy(e->layers, e->problem, e->limits, FORCE_LOOKAHEAD);
    if (!lookahead.runnable) {
        text_printf(e->out, "lookahead\tnot eligible: %s\n", lookahead.reason);
        return;
    }
    text_printf(e->out, "lookahead\teligible: %u stages take %s of a block's %s, filled by %s\n",
                lookahead.geometry.stages, bytes_text(lookahead.geometry.shared_bytes).text,
                bytes_text(e->limits->shared_per_block).text,
                lookahead.geometry.copy == COPY_BULK ? "bulk copies" : "cp.async");
    if (e->selection->policy.algorithm == ALGORITHM_LOOKBACK) {
        text_printf(e->out, "\tif forced, it runs %s%s%s\n", policy_text(&lookahead.policy, e->problem->primitive).text,
                    own ? "" : " from ", own ? "" : rule_place(lookahead.rule).text);
    }
}

static void explain_fallback(const Explanation *e) {
    const Selection *const selection = e->selection;
    Policy policy = selection->policy;
    policy.algorithm = ALGORITHM_LOOKBACK;
    if (selection->fell_back) {
        text_printf(e->out, "fallback\ttaken: the rule chose lookahead, so the lookback part of %s runs instead\n",
                    rule_place(selection->lookback_rule).text);
    } else if (selection->policy.algorithm == ALGORITHM_LOOKBACK) {
        text_put(e->out, "fallback\tlookback needs none\n");
    } else if (selection->lookback_rule != NULL) {
        text_printf(e->out, "fallback\t%s from %s\n", policy_text(&policy, e->problem->primitive).text,
                    rule_place(selection->lookback_rule).text);
    } else {
        text_put(e->out, "fallback\tnone\n");
    }
}

void explain_selection(Text *out, const Layers *layers, const Problem *problem, const SmLimits *limits, Force force,
                       const Selection *selection) {
    const Explanation e = {out, layers, problem, limits, force, selection};
    const bool given = selection->rule == NULL && policy_has_part(&selection->policy, selection->policy.algorithm);
    if (selection->runnable) {
        text_printf(out, "policy\t%s\n", policy_text(&selection->policy, problem->primitive).text);
    } else {
        text_printf(out, "policy\tnone can run: %s\n", selection->reason);
    }
    if (given) {
        text_put(out, "rule\tnone: the policy was given\n");
    } else {
        if (selection->rule != NULL) {
            explain_in_a_sentence(&e);
            explain_rule(&e);
        }
        explain_passed_over(&e);
    }
    explain_lookahead(&e);
    explain_fallback(&e);
    if (limits->known_as != limits->sm) {
        text_printf(out, "limits\tthose of sm_%u are unknown, so sm_%u's are assumed\n", limits->sm, limits->known_as);
    }
}

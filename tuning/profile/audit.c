#include "tuning/profile/audit.h"

#include "tuning/problem/axes.h"
#include "tuning/problem/size.h"

#include <stdlib.h>

static const char *const finding_names[] = {"unreachable", "gap", "cannot_launch"};
const Names FINDING_NAMES = NAMES_OF("finding", finding_names);

typedef struct {
    bool reached, reported;
} RuleNote;

typedef struct {
    const Layers *layers;
    RuleNote *notes;
    bool gap_reported[PRIMITIVE_COUNT];
    List *findings;
    Error *error;
} Audit;

static bool report(Audit *audit, FindingKind kind, const Rule *rule, const Problem *problem, uint32_t sm,
                   const char *reason) {
    Finding finding = {kind, rule, ""};
    FORMAT(finding.detail, "first for %s, n = %s, sm_%u: %s", problem_text(problem).text, size_text(problem->n).text,
           sm, reason);
    return LIST_ADD(audit->findings, finding, audit->error);
}

/* What one profile has answered so far. A rule is reached if it is the first of its own profile to give an answer:
 * hiding a lower layer is what upper layers are for. */
typedef struct {
    const char *file;
    bool part[ALGORITHM_COUNT];
} Answered;

static bool audit_rule(Audit *audit, size_t index, const Problem *problem, const SmLimits *limits, Answered *answered) {
    const Rule *const rule = layers_rule(audit->layers, index);
    RuleNote *const note = &audit->notes[index];
    Policy policy = rule->policy;
    for (policy.algorithm = 0; policy.algorithm < ALGORITHM_COUNT; ++policy.algorithm) {
        if (!policy_has_part(&policy, policy.algorithm) || answered->part[policy.algorithm]) {
            continue;
        }
        answered->part[policy.algorithm] = note->reached = true;
        const Selection selection = select_given(&policy, problem, limits);
        const bool expected = policy.algorithm == ALGORITHM_LOOKAHEAD && limits->sm < SM_FIRST_ASYNC;
        if (!selection.runnable && !expected && !note->reported) {
            note->reported = true;
            if (!report(audit, FINDING_CANNOT_LAUNCH, rule, problem, limits->sm, selection.reason)) {
                return false;
            }
        }
    }
    return true;
}

static bool audit_point(Audit *audit, const Problem *problem, const SmLimits *limits) {
    Answered answered = {0};
    for (size_t i = 0; i < audit->layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(audit->layers, i);
        if (rule->file != answered.file) {
            answered = (Answered){.file = rule->file};
        }
        if (rule_matches(rule, problem, limits->sm) && !audit_rule(audit, i, problem, limits, &answered)) {
            return false;
        }
    }
    const Selection selection = select_policy(audit->layers, problem, limits, FORCE_NOTHING);
    if (selection.runnable || audit->gap_reported[problem->primitive]) {
        return true;
    }
    audit->gap_reported[problem->primitive] = true;
    return report(audit, FINDING_GAP, NULL, problem, limits->sm, selection.reason);
}

static bool audit_sm(Audit *audit, const List *problems, uint32_t sm) {
    const SmLimits limits = sm_limits(sm);
    bool ok = true;
    for (size_t i = 0; ok && i < problems->count; ++i) {
        Problem problem = *LIST_AT(problems, const Problem, i);
        List breaks = {0};
        ok = select_size_breaks(audit->layers, &problem, sm, &breaks, audit->error);
        for (size_t j = 0; ok && j < breaks.count; ++j) {
            problem.n = *LIST_AT(&breaks, const uint64_t, j);
            ok = audit_point(audit, &problem, &limits);
        }
        list_free(&breaks);
    }
    return ok;
}

static bool sm_is_break(const Layers *layers, uint32_t sm) {
    bool found = sm_limits(sm).known_as == sm;
    for (size_t i = 0; !found && i < layers->rules.count; ++i) {
        found = layers_rule(layers, i)->sm_min == sm || layers_rule(layers, i)->sm_max + 1 == sm;
    }
    return found;
}

static bool every_problem(List *problems, Error *error) {
    Axes axes = {0};
    for (AxisId id = AXIS_PRIMITIVE; id <= AXIS_OP; ++id) {
        axes_default(&axes, id, "all");
    }
    bool ok = axes_problems(&axes, problems, error);
    for (size_t i = problems->count; ok && i-- > 0;) {
        Problem problem = *LIST_AT(problems, const Problem, i);
        problem.deterministic = true;
        ok = !problem_rounds(&problem) || LIST_ADD(problems, problem, error);
    }
    return ok;
}

bool audit_layers(const Layers *layers, List *findings, Error *error) {
    Audit audit = {layers, calloc(layers->rules.count + 1, sizeof(RuleNote)), {false}, findings, error};
    List problems = {0};
    bool ok = (audit.notes != NULL || FAIL_NO_MEMORY(error)) && every_problem(&problems, error);
    for (uint32_t sm = SM_OLDEST; ok && sm <= SM_NEWEST; ++sm) {
        ok = !sm_is_break(layers, sm) || audit_sm(&audit, &problems, sm);
    }
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        const Finding finding = {FINDING_UNREACHABLE, layers_rule(layers, i),
                                 "it matches nothing that earlier rules of its profile do not already answer"};
        ok = audit.notes[i].reached || LIST_ADD(findings, finding, error);
    }
    list_free(&problems);
    free(audit.notes);
    return ok;
}

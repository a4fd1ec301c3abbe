#include "tuning/profile/audit.h"

#include "tuning/problem/axes.h"
#include "tuning/problem/size.h"
#include "tuning/profile/models.h"

#include <stdlib.h>

static const char *const finding_names[] = {"unreachable", "gap", "idle condition", "cannot_launch"};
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

/* One problem on one SM, over the stretches of sizes between its rules' breaks. Each rule takes the stretches that it
 * covers and that no earlier rule has taken. In `next`, an open stretch points to itself and a taken one to a later
 * stretch, so none is visited twice. */
typedef enum { OPEN_TO_LOOKBACK, OPEN_TO_LOOKAHEAD, OPEN_TO_ANY_FALLBACK, OPEN_COUNT } Opening;

typedef struct {
    Problem problem;
    SmLimits limits;
    List breaks;
    size_t *next[OPEN_COUNT];
} Stretches;

static void reopen(const Stretches *stretches, Opening opening) {
    for (size_t i = 0; i <= stretches->breaks.count; ++i) {
        stretches->next[opening][i] = i;
    }
}

static size_t next_open(size_t *next, size_t at) {
    for (; next[at] != at; at = next[at]) {
        next[at] = next[next[at]];
    }
    return at;
}

/* Returns the first size that it took, or NULL. */
static const uint64_t *take(const Stretches *stretches, Opening opening, const Rule *rule) {
    const uint64_t *const sizes = stretches->breaks.items;
    const uint64_t *const start = bsearch(&rule->n_min, sizes, stretches->breaks.count, sizeof *sizes, size_ascending);
    const uint64_t *first = NULL;
    size_t *const next = stretches->next[opening];
    for (size_t i = next_open(next, (size_t)(start - sizes)); i < stretches->breaks.count && sizes[i] <= rule->n_max;
         i = next_open(next, i)) {
        first = first != NULL ? first : &sizes[i];
        next[i] = i + 1;
    }
    return first;
}

static bool audit_rule(Audit *audit, const Stretches *stretches, size_t index) {
    const Rule *const rule = layers_rule(audit->layers, index);
    RuleNote *const note = &audit->notes[index];
    Problem problem = stretches->problem;
    Policy policy = rule->policy;
    for (policy.algorithm = 0; policy.algorithm < ALGORITHM_COUNT; ++policy.algorithm) {
        if (!policy_has_part(&policy, policy.algorithm)) {
            continue;
        }
        const bool lookback = policy.algorithm == ALGORITHM_LOOKBACK;
        const uint64_t *const first = take(stretches, lookback ? OPEN_TO_LOOKBACK : OPEN_TO_LOOKAHEAD, rule);
        const Selection selection = select_given(&policy, &problem, &stretches->limits);
        const bool expected = !lookback && stretches->limits.sm < SM_FIRST_ASYNC;
        if (lookback && selection.runnable) {
            (void)take(stretches, OPEN_TO_ANY_FALLBACK, rule);
        }
        note->reached |= first != NULL;
        if (first != NULL && !selection.runnable && !expected && !note->reported) {
            note->reported = true;
            problem.n = *first;
            if (!report(audit, FINDING_CANNOT_LAUNCH, rule, &problem, stretches->limits.sm, selection.reason)) {
                return false;
            }
        }
    }
    return true;
}

/* Where any rule has a lookback part that fits, something runs. Only the other stretches can be gaps. */
static bool audit_gaps(Audit *audit, const Stretches *stretches) {
    size_t *const next = stretches->next[OPEN_TO_ANY_FALLBACK];
    Problem problem = stretches->problem;
    for (size_t i = next_open(next, 0); i < stretches->breaks.count && !audit->gap_reported[problem.primitive];
         i = next_open(next, i + 1)) {
        problem.n = *LIST_AT(&stretches->breaks, const uint64_t, i);
        const Selection selection = select_policy(audit->layers, &problem, &stretches->limits, FORCE_NOTHING);
        if (!selection.runnable) {
            audit->gap_reported[problem.primitive] = true;
            return report(audit, FINDING_GAP, NULL, &problem, stretches->limits.sm, selection.reason);
        }
    }
    return true;
}

/* A rule is reached if it is the first of its own profile to give an answer: hiding a lower layer is what upper layers
 * are for. */
static bool audit_problem(Audit *audit, const Problem *problem, const SmLimits *limits) {
    const uint32_t sm = limits->sm;
    Stretches stretches = {*problem, *limits};
    bool ok = select_size_breaks(audit->layers, problem, sm, &stretches.breaks, audit->error);
    size_t *const links = calloc(OPEN_COUNT * (stretches.breaks.count + 1), sizeof *links);
    ok = ok && (links != NULL || FAIL_NO_MEMORY(audit->error));
    for (Opening opening = 0; ok && opening < OPEN_COUNT; ++opening) {
        stretches.next[opening] = links + opening * (stretches.breaks.count + 1);
        reopen(&stretches, opening);
    }
    for (size_t i = 0; ok && i < audit->layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(audit->layers, i);
        if (i > 0 && rule->file != rule[-1].file) {
            reopen(&stretches, OPEN_TO_LOOKBACK);
            reopen(&stretches, OPEN_TO_LOOKAHEAD);
        }
        const bool for_another = rule->model.gbps != 0 && !text_same(rule->model.name, limits->model.name);
        ok = for_another || !rule_matches_some_size(rule, problem, sm) || audit_rule(audit, &stretches, i);
    }
    ok = ok && audit_gaps(audit, &stretches);
    free(links);
    list_free(&stretches.breaks);
    return ok;
}

/* Once for each model of GPU, since its rules hide no other model's. */
static bool audit_sm(Audit *audit, const List *problems, uint32_t sm) {
    List models = {0};
    bool ok = models_add(audit->layers, sm, &models, audit->error);
    for (size_t model = 0; ok && model < MAX(models.count, 1); ++model) {
        SmLimits limits = sm_limits(sm);
        limits.model = models.count > 0 ? *LIST_AT(&models, const GpuModel, model) : limits.model;
        for (size_t i = 0; ok && i < problems->count; ++i) {
            ok = audit_problem(audit, LIST_AT(problems, const Problem, i), &limits);
        }
    }
    list_free(&models);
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
    axes_sweep_kinds(&axes);
    bool ok = axes_problems(&axes, problems, error);
    for (size_t i = problems->count; ok && i-- > 0;) {
        Problem problem = *LIST_AT(problems, const Problem, i);
        problem.deterministic = true;
        ok = !problem_rounds(&problem) || LIST_ADD(problems, problem, error);
    }
    return ok;
}

/* Such a condition always holds, so the rule is wider than it reads. */
static bool report_idle_condition(const Rule *rule, List *findings, Error *error) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        bool idle =
            field_is_condition(id) && FIELDS[id].selects_by == NULL && rule->allowed[id] != condition_anything(id);
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
            idle &= (rule->allowed[FIELD_PRIMITIVE] >> primitive & 1) == 0 || !field_applies(id, primitive);
        }
        if (idle) {
            Finding finding = {FINDING_IDLE_CONDITION, rule, ""};
            FORMAT(finding.detail, "its primitive has no %s, so that cell narrows nothing", FIELDS[id].name);
            return LIST_ADD(findings, finding, error);
        }
    }
    return true;
}

bool audit_layers(const Layers *layers, List *findings, Error *error) {
    Audit audit = {layers, calloc(layers->rules.count + 1, sizeof(RuleNote)), {false}, findings, error};
    List problems = {0};
    bool ok = (audit.notes != NULL || FAIL_NO_MEMORY(error)) && every_problem(&problems, error) &&
              layers_add_examples(layers, &problems, error);
    for (uint32_t sm = SM_OLDEST; ok && sm <= SM_NEWEST; ++sm) {
        ok = !sm_is_break(layers, sm) || audit_sm(&audit, &problems, sm);
    }
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        const Finding finding = {FINDING_UNREACHABLE, layers_rule(layers, i),
                                 "it matches nothing that earlier rules of its profile do not already answer"};
        ok = (audit.notes[i].reached || LIST_ADD(findings, finding, error)) &&
             report_idle_condition(finding.rule, findings, error);
    }
    list_free(&problems);
    free(audit.notes);
    return ok;
}

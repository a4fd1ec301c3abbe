#include "tuning/profile/audit.h"

#include "tuning/problem/axes.h"
#include "tuning/problem/size.h"
#include "tuning/profile/models.h"
#include "util/memory.h"

typedef struct {
    bool reached, reported;
} RuleNote;

typedef struct {
    const Layers *layers;
    RuleNote *notes;
    bool gap_reported[PRIMITIVE_COUNT];
    List *findings;
} Audit;

static void report(Audit *audit, const char *kind, const Rule *rule, const Problem *problem, uint32_t sm,
                   const char *reason) {
    Finding finding = {kind, rule, ""};
    FORMAT(finding.detail, "first for %s, n = %s, sm_%u: %s", problem_text(problem).text, size_text(problem->n).text,
           sm, reason);
    LIST_PUSH(audit->findings, finding);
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

/* Returns the first size that the rule took, or NULL. */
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

static void audit_rule(Audit *audit, const Stretches *stretches, size_t index) {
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
            report(audit, "cannot_launch", rule, &problem, stretches->limits.sm, selection.reason);
        }
    }
}

/* Where any rule has a lookback part that fits, something runs. Only the other stretches can be gaps. */
static void audit_gaps(Audit *audit, const Stretches *stretches) {
    size_t *const next = stretches->next[OPEN_TO_ANY_FALLBACK];
    Problem problem = stretches->problem;
    for (size_t i = next_open(next, 0); i < stretches->breaks.count && !audit->gap_reported[problem.primitive];
         i = next_open(next, i + 1)) {
        problem.n = *LIST_AT(&stretches->breaks, const uint64_t, i);
        const Selection selection = select_policy(audit->layers, &problem, &stretches->limits, FORCE_NOTHING);
        if (!selection.runnable) {
            audit->gap_reported[problem.primitive] = true;
            report(audit, "gap", NULL, &problem, stretches->limits.sm, selection.reason);
        }
    }
}

/* A rule is reached if it is the first of its own profile to give an answer: hiding a lower layer is what upper layers
 * are for. */
static void audit_problem(Audit *audit, const Problem *problem, const SmLimits *limits) {
    Stretches stretches = {*problem, *limits};
    memory_require(select_size_breaks(audit->layers, problem, limits->sm, &stretches.breaks, &(Error){0}));
    size_t *const links = NEW_ARRAY(size_t, (stretches.breaks.count + 1) * OPEN_COUNT);
    for (Opening opening = 0; opening < OPEN_COUNT; ++opening) {
        stretches.next[opening] = links + opening * (stretches.breaks.count + 1);
        reopen(&stretches, opening);
    }
    for (size_t i = 0; i < audit->layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(audit->layers, i);
        if (i > 0 && rule->file != rule[-1].file) {
            reopen(&stretches, OPEN_TO_LOOKBACK);
            reopen(&stretches, OPEN_TO_LOOKAHEAD);
        }
        const bool for_another = rule->model.gbps != 0 && !text_same(rule->model.name, limits->model.name);
        if (!for_another && rule_matches_some_size(rule, problem, limits->sm)) {
            audit_rule(audit, &stretches, i);
        }
    }
    audit_gaps(audit, &stretches);
    free(links);
    list_free(&stretches.breaks);
}

/* Each model of GPU is audited by itself, since its rules hide no other model's. */
static void audit_sm(Audit *audit, const List *problems, uint32_t sm) {
    List models = {0};
    models_add(audit->layers, sm, &models);
    for (size_t model = 0; model < MAX(models.count, 1); ++model) {
        SmLimits limits = sm_limits(sm);
        limits.model = models.count > 0 ? *LIST_AT(&models, const GpuModel, model) : limits.model;
        for (size_t i = 0; i < problems->count; ++i) {
            audit_problem(audit, LIST_AT(problems, const Problem, i), &limits);
        }
    }
    list_free(&models);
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
static void report_idle_condition(const Rule *rule, List *findings) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        bool idle =
            field_is_condition(id) && FIELDS[id].selects_by == NULL && rule->allowed[id] != condition_anything(id);
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
            idle &= (rule->allowed[FIELD_PRIMITIVE] >> primitive & 1) == 0 || !field_applies(id, primitive);
        }
        if (idle) {
            Finding finding = {"idle condition", rule, ""};
            FORMAT(finding.detail, "its primitive has no %s, so that cell narrows nothing", FIELDS[id].name);
            LIST_PUSH(findings, finding);
            return;
        }
    }
}

bool audit_layers(const Layers *layers, List *findings, Error *error) {
    Audit audit = {layers, NEW_ARRAY(RuleNote, layers->rules.count), {false}, findings};
    List problems = {0};
    const bool ok = every_problem(&problems, error) && layers_add_examples(layers, &problems, error);
    for (uint32_t sm = SM_OLDEST; ok && sm <= SM_NEWEST; ++sm) {
        if (layers_change_at_sm(layers, NULL, sm)) {
            audit_sm(&audit, &problems, sm);
        }
    }
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        const Finding finding = {"unreachable", layers_rule(layers, i),
                                 "it matches nothing that earlier rules of its profile do not already answer"};
        if (!audit.notes[i].reached) {
            LIST_PUSH(findings, finding);
        }
        report_idle_condition(finding.rule, findings);
    }
    list_free(&problems);
    free(audit.notes);
    return ok;
}

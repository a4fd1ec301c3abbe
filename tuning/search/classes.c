#include "tuning/search/classes.h"

#include "tuning/problem/axes.h"
#include "util/memory.h"

bool classes_problems(Primitive primitive, List *problems, Error *error) {
    bool ok = true;
    for (const TuningClass *class = PRIMITIVES[primitive]->classes; ok && class->settings[FIELD_TYPE] != NULL;
         ++class) {
        const Problem problem = settings_problem(primitive, class->settings);
        ok = LIST_ADD(problems, problem, error);
    }
    return ok;
}

static void cover_class(NewRule *rule, const Problem *problem) {
    for (const TuningClass *class = PRIMITIVES[problem->primitive]->classes; class->settings[FIELD_TYPE] != NULL;
         ++class) {
        const Problem own = settings_problem(problem->primitive, class->settings);
        for (FieldId id = 0; problem_same(problem, &own) && id < FIELD_COUNT; ++id) {
            if (id != FIELD_PRIMITIVE) {
                rule->conditions[id] = class->covers[id] != NULL ? class->covers[id] : "";
            }
        }
    }
}

static uint32_t scale_items(uint32_t items, uint32_t from_bytes, uint32_t to_bytes) {
    return items == 0 ? 0 : (MAX(items * from_bytes / to_bytes, 1) - 1) | 1;
}

/* Where there are both, 16-byte keys or values take the 8-byte class's policy, with no more bytes in a tile. */
static NewRule widen(NewRule rule, const Problem *problem, bool keys, bool values) {
    const uint32_t from = problem_input_bytes(problem);
    const uint32_t to = from + (keys ? 8 : 0) + (values ? 8 : 0);
    rule.conditions[FIELD_KEY_TYPE] = keys ? "16B" : rule.conditions[FIELD_KEY_TYPE];
    rule.conditions[FIELD_TYPE] = values ? "16B" : rule.conditions[FIELD_TYPE];
    rule.policy.lookback.items = scale_items(rule.policy.lookback.items, from, to);
    rule.policy.lookahead.items = scale_items(rule.policy.lookahead.items, from, to);
    rule.policy.lookahead.stages = STAGES_AUTO;
    rule.origin = ORIGIN_GENERIC;
    rule.source = "scaled from the 8-byte class";
    return rule;
}

void classes_rules(const Study *study, bool whole_class, const char *source, List *rules) {
    const Problem *const problem = &study->spec.problem;
    const bool widens = whole_class && field_applies(FIELD_KEY_TYPE, problem->primitive);
    for (uint32_t wide = 0; wide < 4; ++wide) {
        const bool keys = wide % 2 != 0;
        const bool values = wide / 2 != 0;
        if (wide != 0 &&
            (!widens || (keys && problem->key_type != TYPE_I64) || (values && problem->type != TYPE_I64))) {
            continue;
        }
        for (uint32_t i = 0; i < study->band_count; ++i) {
            const Band *const band = &study->bands[i];
            NewRule rule = {.sm = study->spec.limits.sm,
                            band->n_min,
                            band->n_max,
                            band->policy,
                            study->spec.is_derived ? ORIGIN_DERIVED : ORIGIN_MEASURED,
                            source,
                            .model = study->spec.limits.model,
                            .timed = study->spec.sizes,
                            .timed_count = study->spec.size_count};
            new_rule_cover(&rule, problem);
            if (whole_class) {
                cover_class(&rule, problem);
            }
            rule = wide != 0 ? widen(rule, problem, keys, values) : rule;
            LIST_PUSH(rules, rule);
        }
    }
}

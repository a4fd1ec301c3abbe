#include "tuning/profile/rule.h"

#include "tuning/problem/size.h"

static const char *const origins[] = {"user", "measured", "upstream", "generic"};

const Names ORIGIN_NAMES = NAMES_OF("origin", origins);

/* Classes come first: in a rule, `int` and `float` are classes, not C's names for i32 and f32. */
static bool parse_members(const Field *field, const char *name, uint32_t *members, Error *error) {
    uint32_t index = 0;
    *members = field->classes != NULL ? field->classes(name) : 0;
    if (*members == 0 && names_parse(field->choices, name, &index, error)) {
        *members = 1U << index;
    } else if (*members == 0 && field->classes != NULL) {
        APPEND(error->message, ", or a class: %s", field->class_names);
    }
    return *members != 0;
}

bool rule_parse_condition(Rule *rule, FieldId condition, const char *cell, Error *error) {
    uint32_t allowed = 0;
    ShortText name;
    while (text_split(&cell, " |,", name.text, sizeof name.text)) {
        uint32_t members = 0;
        if (name.text[0] != '\0' && !parse_members(&FIELDS[condition], name.text, &members, error)) {
            return false;
        }
        allowed |= members;
    }
    rule->allowed[condition] = allowed != 0 ? allowed : (1U << FIELDS[condition].choices->count) - 1;
    return true;
}

static bool condition_holds(const Rule *rule, FieldId id, const Problem *problem) {
    const Field *const field = &FIELDS[id];
    if (!field_is_condition(id) || (field->selects_by == NULL && !field_applies(id, problem->primitive))) {
        return true;
    }
    return (rule->allowed[id] >> (field->selects_by != NULL ? field->selects_by(problem) : field_get(problem, id)) &
            1) != 0;
}

bool rule_matches(const Rule *rule, const Problem *problem, uint32_t sm) {
    bool matches = sm >= rule->sm_min && sm <= rule->sm_max && problem->n >= rule->n_min && problem->n <= rule->n_max;
    for (FieldId condition = 0; matches && condition < FIELD_COUNT; ++condition) {
        matches = condition_holds(rule, condition, problem);
    }
    return matches;
}

uint32_t rule_mismatches(const Rule *rule, const Problem *problem, uint32_t sm, Text *why) {
    uint32_t count = 0;
    for (FieldId condition = 0; condition < FIELD_COUNT; ++condition) {
        if (condition_holds(rule, condition, problem)) {
            continue;
        }
        text_printf(why, "%sis for %s", count++ > 0 ? "; " : "", FIELDS[condition].name);
        for (uint32_t i = 0; i < FIELDS[condition].choices->count; ++i) {
            if ((rule->allowed[condition] >> i & 1) != 0) {
                text_printf(why, " %s", names_at(FIELDS[condition].choices, i));
            }
        }
    }
    if (sm < rule->sm_min || sm > rule->sm_max) {
        text_printf(why, "%s%s sm_%u", count++ > 0 ? "; " : "", sm < rule->sm_min ? "starts at" : "ends at",
                    sm < rule->sm_min ? rule->sm_min : rule->sm_max);
    }
    if (problem->n < rule->n_min || problem->n > rule->n_max) {
        const bool below = problem->n < rule->n_min;
        text_printf(why, "%s%s n = %s", count++ > 0 ? "; " : "", below ? "starts at" : "ends at",
                    size_text(below ? rule->n_min : rule->n_max).text);
    }
    return count;
}

static Type widest(uint32_t types) {
    Type found = TYPE_I8;
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        found = (types >> type & 1) != 0 && TYPES[type].bytes > TYPES[found].bytes ? type : found;
    }
    return found;
}

/* On failure the error is that of the roomiest SM, which says most about how far off the policy is. */
static bool launches_somewhere(const Rule *rule, const Problem *problem, const Policy *policy, Error *error) {
    SmLimits best = sm_limits(rule->sm_min);
    Geometry geometry;
    for (uint32_t i = 0; i < sm_known_count() && sm_known_at(i) <= rule->sm_max; ++i) {
        const SmLimits limits = sm_limits(sm_known_at(i));
        best = limits.sm > rule->sm_min && limits.shared_per_block > best.shared_per_block ? limits : best;
    }
    const SmLimits newest = sm_limits(rule->sm_max);
    return geometry_derive(problem, policy, &newest, &geometry, error) ||
           geometry_derive(problem, policy, &best, &geometry, error);
}

bool rule_check_launch(const Rule *rule, Error *error) {
    Problem problem = problem_usual();
    problem.type = widest(rule->allowed[FIELD_TYPE]);
    problem.key_type = widest(rule->allowed[FIELD_KEY_TYPE]);
    Policy policy = rule->policy;
    for (problem.primitive = 0; problem.primitive < PRIMITIVE_COUNT; ++problem.primitive) {
        const bool without_flags = (rule->allowed[FIELD_WHERE] & 1U << false) == 0;
        field_set(&problem, FIELD_WHERE, without_flags && field_applies(FIELD_WHERE, problem.primitive));
        for (policy.algorithm = 0; policy.algorithm < ALGORITHM_COUNT; ++policy.algorithm) {
            if (condition_holds(rule, FIELD_PRIMITIVE, &problem) && policy_has_part(&policy, policy.algorithm) &&
                !launches_somewhere(rule, &problem, &policy, error)) {
                return FAIL_IN(error, "its %s part cannot launch for %s", names_at(&ALGORITHM_NAMES, policy.algorithm),
                               problem_text(&problem).text);
            }
        }
    }
    return true;
}

RulePlace rule_place(const Rule *rule) {
    RulePlace place;
    FORMAT(place.text, "%.300s:%u", rule->file, rule->line);
    for (char *at = place.text; (at = strpbrk(at, "\t\r\n")) != NULL;) {
        *at = ' ';
    }
    return place;
}

#include "tuning/profile/rule.h"

#include "tuning/problem/size.h"

static const char *const origins[] = {"user", "measured", "upstream", "generic"};

const Names ORIGIN_NAMES = NAMES_OF("origin", origins);
const char *const CONDITION_COLUMNS[CONDITION_COUNT] = {"primitive",   "type", "key_type",
                                                        "length_type", "op",   "deterministic"};
static const Names *const condition_names[CONDITION_COUNT] = {&PRIMITIVE_NAMES, &TYPE_NAMES, &TYPE_NAMES,
                                                              &TYPE_NAMES,      &OP_NAMES,   &TRUTH_NAMES};

static uint32_t type_class(const char *name) {
    static const char *const kinds[] = {[KIND_UNSIGNED] = "unsigned", [KIND_SIGNED] = "signed", [KIND_FLOAT] = "float"};
    uint32_t members = 0;
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        ShortText size;
        FORMAT(size.text, "%uB", TYPES[type].bytes);
        if (text_same(name, size.text) || text_same(name, kinds[TYPES[type].kind]) ||
            (text_same(name, "int") && !type_is_float(type))) {
            members |= 1U << type;
        }
    }
    return members;
}

static uint32_t op_class(const char *name) {
    if (text_same(name, "builtin")) {
        return 1U << OP_SUM | 1U << OP_MIN | 1U << OP_MAX;
    }
    return text_same(name, "custom") ? 1U << OP_LAST : 0;
}

/* Classes come first: in a rule, `int` and `float` are classes, not C's names for i32 and f32. */
static bool parse_members(Condition condition, const char *name, uint32_t *members, Error *error) {
    const Names *const names = condition_names[condition];
    uint32_t index = 0;
    *members = (names == &TYPE_NAMES ? type_class(name) : 0) | (names == &OP_NAMES ? op_class(name) : 0);
    if (*members == 0 && names_parse(names, name, &index, error)) {
        *members = 1U << index;
    } else if (*members == 0 && names == &TYPE_NAMES) {
        APPEND(error->message, ", or a class: 1B, 2B, 4B, 8B, 16B, int, signed, unsigned, float");
    } else if (*members == 0 && names == &OP_NAMES) {
        APPEND(error->message, ", or a class: builtin, custom");
    }
    return *members != 0;
}

bool rule_parse_condition(Rule *rule, Condition condition, const char *cell, Error *error) {
    uint32_t allowed = 0;
    ShortText name;
    while (text_split(&cell, " |,", name.text, sizeof name.text)) {
        uint32_t members = 0;
        if (name.text[0] != '\0' && !parse_members(condition, name.text, &members, error)) {
            return false;
        }
        allowed |= members;
    }
    rule->allowed[condition] = allowed != 0 ? allowed : (1U << condition_names[condition]->count) - 1;
    return true;
}

enum { UNUSED = -1 };

static int32_t condition_value(Condition condition, const Problem *problem) {
    switch (condition) {
    case CONDITION_PRIMITIVE:
        return (int32_t)problem->primitive;
    case CONDITION_TYPE:
        return (int32_t)problem->type;
    case CONDITION_KEY_TYPE:
        return problem->primitive == PRIMITIVE_SCAN_BY_KEY ? (int32_t)problem->key_type : UNUSED;
    case CONDITION_LENGTH_TYPE:
        return problem_has_values(problem) ? UNUSED : (int32_t)problem->length_type;
    case CONDITION_OP:
        return problem_has_values(problem) ? (int32_t)problem->op : UNUSED;
    default: /* everything but a float sum is deterministic unasked, and selects as if unasked */
        return problem->deterministic && problem_rounds(problem);
    }
}

static bool condition_holds(const Rule *rule, Condition condition, const Problem *problem) {
    const int32_t value = condition_value(condition, problem);
    return value == UNUSED || (rule->allowed[condition] >> value & 1) != 0;
}

bool rule_matches(const Rule *rule, const Problem *problem, uint32_t sm) {
    bool matches = sm >= rule->sm_min && sm <= rule->sm_max && problem->n >= rule->n_min && problem->n <= rule->n_max;
    for (Condition condition = 0; matches && condition < CONDITION_COUNT; ++condition) {
        matches = condition_holds(rule, condition, problem);
    }
    return matches;
}

uint32_t rule_mismatches(const Rule *rule, const Problem *problem, uint32_t sm, Text *why) {
    uint32_t count = 0;
    for (Condition condition = 0; condition < CONDITION_COUNT; ++condition) {
        if (condition_holds(rule, condition, problem)) {
            continue;
        }
        text_printf(why, "%sis for %s", count++ > 0 ? "; " : "", CONDITION_COLUMNS[condition]);
        for (uint32_t i = 0; i < condition_names[condition]->count; ++i) {
            if ((rule->allowed[condition] >> i & 1) != 0) {
                text_printf(why, " %s", names_at(condition_names[condition], i));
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
    Problem problem = {.type = widest(rule->allowed[CONDITION_TYPE]),
                       .key_type = widest(rule->allowed[CONDITION_KEY_TYPE]),
                       .length_type = TYPE_I32};
    Policy policy = rule->policy;
    for (problem.primitive = 0; problem.primitive < PRIMITIVE_COUNT; ++problem.primitive) {
        for (policy.algorithm = 0; policy.algorithm < ALGORITHM_COUNT; ++policy.algorithm) {
            if (condition_holds(rule, CONDITION_PRIMITIVE, &problem) && policy_has_part(&policy, policy.algorithm) &&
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

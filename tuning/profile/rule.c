#include "tuning/profile/rule.h"

#include "tuning/problem/size.h"

static const char *const origins[] = {"user", "measured", "upstream", "generic", "derived"};

const Names ORIGIN_NAMES = NAMES_OF("origin", origins);

/* Classes come first: in a rule, `int` and `float` are classes, not C's names for i32 and f32. */
static bool parse_members(FieldId id, const char *name, uint32_t *members, Error *error) {
    const Field *const field = &FIELDS[id];
    uint32_t index = 0;
    *members = field->classes != NULL ? field->classes(name) : 0;
    if (*members == 0 && names_parse(condition_names(id), name, &index, error)) {
        *members = 1U << index;
    } else if (*members == 0 && field->classes != NULL) {
        APPEND(error->message, ", or a class: %s", field->class_names);
    }
    return *members != 0;
}

bool rule_parse_condition(Rule *rule, FieldId condition, const char *cell, Error *error) {
    uint32_t allowed = 0;
    ShortText name;
    while (cell != NULL && *cell != '\0' && text_split(&cell, " |,", name.text, sizeof name.text)) {
        uint32_t members = 0;
        if (name.text[0] != '\0' && !parse_members(condition, name.text, &members, error)) {
            return false;
        }
        allowed |= members;
    }
    rule->allowed[condition] = allowed != 0 ? allowed : condition_anything(condition);
    return true;
}

static bool names_out_type(const Rule *rule) {
    return rule->allowed[FIELD_OUT_TYPE] != condition_anything(FIELD_OUT_TYPE);
}

/* A rule that says nothing of conversions goes by the wider type, which decides how much a tile holds. */
static uint64_t tested_value(const Rule *rule, FieldId id, const Problem *problem) {
    if (id == FIELD_TYPE) {
        const bool by_input = names_out_type(rule) || rule->allowed[id] == 1U << TYPE_BOOL;
        return type_rule_place(by_input ? problem->type : problem_wider_type(problem));
    }
    if (id == FIELD_OUT_TYPE) {
        return type_rule_place(problem_result_type(problem));
    }
    return FIELDS[id].selects_by != NULL ? FIELDS[id].selects_by(problem) : field_get(problem, id);
}

static bool condition_holds(const Rule *rule, FieldId id, const Problem *problem) {
    if (id == FIELD_OP_FILE) {
        const size_t length = strcspn(problem->op_file.text, "@");
        return *rule->op_file == '\0' ||
               (strlen(rule->op_file) == length && strncmp(rule->op_file, problem->op_file.text, length) == 0);
    }
    if (!field_is_condition(id) || (FIELDS[id].selects_by == NULL && !field_applies(id, problem->primitive)) ||
        rule->allowed[id] == condition_anything(id)) {
        return true;
    }
    return (rule->allowed[id] >> tested_value(rule, id, problem) & 1) != 0;
}

bool rule_matches_some_size(const Rule *rule, const Problem *problem, uint32_t sm) {
    bool matches = sm >= rule->sm_min && sm <= rule->sm_max;
    for (FieldId condition = 0; matches && condition < FIELD_COUNT; ++condition) {
        matches = condition_holds(rule, condition, problem);
    }
    return matches;
}

bool rule_matches(const Rule *rule, const Problem *problem, uint32_t sm) {
    return problem->n >= rule->n_min && problem->n <= rule->n_max && rule_matches_some_size(rule, problem, sm);
}

uint32_t rule_mismatches(const Rule *rule, const Problem *problem, uint32_t sm, Text *why) {
    uint32_t count = 0;
    for (FieldId condition = 0; condition < FIELD_COUNT; ++condition) {
        if (condition_holds(rule, condition, problem)) {
            continue;
        }
        text_printf(why, "%sis for %s", count++ > 0 ? "; " : "", FIELDS[condition].name);
        if (condition == FIELD_OP_FILE) {
            text_printf(why, " %s", rule->op_file);
        }
        for (uint32_t i = 0; field_is_condition(condition) && i < condition_names(condition)->count; ++i) {
            if ((rule->allowed[condition] >> i & 1) != 0 &&
                (condition != FIELD_KEY_TYPE || field_takes(condition, i))) {
                text_printf(why, " %s", names_at(condition_names(condition), i));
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

/* The widest type that a condition allows. Tuples count only if it allows no plain number, since profiles that are
 * older than tuples must still open. */
static Type widest(uint32_t places) {
    const uint32_t numbers = places & ((1U << TYPE_C32) - 1);
    uint32_t found = (uint32_t)__builtin_ctz(places);
    for (uint32_t place = found; place < TYPE_RULE_NAMES.count; ++place) {
        found = ((numbers != 0 ? numbers : places) >> place & 1) != 0 && TYPES[place].bytes > TYPES[found].bytes
                    ? place
                    : found;
    }
    return type_of_rule_place(found);
}

bool rule_example(const Rule *rule, Problem *problem) {
    const uint32_t tuples = ~0U << TYPE_COUNT;
    const bool only_files = rule->allowed[FIELD_OP] == 1U << OP_FILE || *rule->op_file != '\0';
    *problem = problem_usual();
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (field_is_condition(id) && rule->allowed[id] != condition_anything(id)) {
            const uint32_t first = (uint32_t)__builtin_ctz(rule->allowed[id]);
            field_set(problem, id, id == FIELD_TYPE ? type_of_rule_place(first) : first);
        }
    }
    if (only_files) {
        problem->op = OP_FILE;
        problem->has_op_file = true;
        problem->op_file = short_printf("%s", rule->op_file);
    }
    *problem = problem_normalise(*problem);
    return only_files || names_out_type(rule) || (rule->allowed[FIELD_TYPE] & ~tuples) == 0;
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
    if (names_out_type(rule)) {
        field_set(&problem, FIELD_OUT_TYPE, widest(rule->allowed[FIELD_OUT_TYPE]));
    }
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

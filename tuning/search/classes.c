#include "tuning/search/classes.h"

typedef struct {
    Primitive primitive;
    Type type, key_type;
    Op op;
    const char *types, *key_types, *ops; /* what its rules cover */
} Class;

/* Narrow sums stay packed, and other operators must unpack, so those need more warps and are classes of their own. */
static const Class classes[] = {
    {PRIMITIVE_SCAN, TYPE_I8, TYPE_I32, OP_SUM, "1B", "", "sum"},
    {PRIMITIVE_SCAN, TYPE_I8, TYPE_I32, OP_MAX, "1B", "", "min max last"},
    {PRIMITIVE_SCAN, TYPE_I16, TYPE_I32, OP_SUM, "i16 u16", "", ""},
    {PRIMITIVE_SCAN, TYPE_I32, TYPE_I32, OP_SUM, "i32 u32", "", ""},
    {PRIMITIVE_SCAN, TYPE_I64, TYPE_I32, OP_SUM, "i64 u64", "", ""},
    {PRIMITIVE_SCAN, TYPE_I128, TYPE_I32, OP_SUM, "16B", "", ""},
    {PRIMITIVE_SCAN, TYPE_F16, TYPE_I32, OP_SUM, "f16 bf16", "", ""},
    {PRIMITIVE_SCAN, TYPE_F32, TYPE_I32, OP_SUM, "f32", "", ""},
    {PRIMITIVE_SCAN, TYPE_F64, TYPE_I32, OP_SUM, "f64", "", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I8, TYPE_I8, OP_SUM, "1B", "1B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I32, TYPE_I8, OP_SUM, "2B 4B", "1B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I64, TYPE_I8, OP_SUM, "8B", "1B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I8, TYPE_I32, OP_SUM, "1B", "2B 4B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I32, TYPE_I32, OP_SUM, "2B 4B", "2B 4B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I64, TYPE_I32, OP_SUM, "8B", "2B 4B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I8, TYPE_I64, OP_SUM, "1B", "8B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I32, TYPE_I64, OP_SUM, "2B 4B", "8B", ""},
    {PRIMITIVE_SCAN_BY_KEY, TYPE_I64, TYPE_I64, OP_SUM, "8B", "8B", ""},
    {PRIMITIVE_RLE, TYPE_I8, TYPE_I32, OP_SUM, "1B", "", ""},
    {PRIMITIVE_RLE, TYPE_I16, TYPE_I32, OP_SUM, "2B", "", ""},
    {PRIMITIVE_RLE, TYPE_I32, TYPE_I32, OP_SUM, "4B", "", ""},
    {PRIMITIVE_RLE, TYPE_I64, TYPE_I32, OP_SUM, "8B", "", ""},
    {PRIMITIVE_RLE, TYPE_I128, TYPE_I32, OP_SUM, "16B", "", ""},
};

static Problem problem_of(const Class *class) {
    return problem_normalise((Problem){class->primitive, class->type, class->key_type, TYPE_I32, class->op});
}

bool classes_problems(Primitive primitive, List *problems, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(classes); ++i) {
        const Problem problem = problem_of(&classes[i]);
        ok = problem.primitive != primitive || LIST_ADD(problems, problem, error);
    }
    return ok;
}

static void cover_class(NewRule *rule, const Problem *problem) {
    for (size_t i = 0; i < COUNT_OF(classes); ++i) {
        const Problem own = problem_of(&classes[i]);
        if (problem_same(problem, &own)) {
            rule->conditions[CONDITION_TYPE] = classes[i].types;
            rule->conditions[CONDITION_KEY_TYPE] = classes[i].key_types;
            rule->conditions[CONDITION_OP] = classes[i].ops;
            rule->conditions[CONDITION_LENGTH_TYPE] = rule->conditions[CONDITION_DETERMINISTIC] = "";
        }
    }
}

static uint32_t scale_items(uint32_t items, uint32_t from_bytes, uint32_t to_bytes) {
    return items == 0 ? 0 : (MAX(items * from_bytes / to_bytes, 1) - 1) | 1;
}

/* scan_by_key's 16-byte keys or values take the 8-byte class's policy, with no more bytes in a tile. */
static NewRule widen(NewRule rule, const Problem *problem, bool keys, bool values) {
    const uint32_t from = problem_key_bytes(problem) + problem_value_bytes(problem);
    const uint32_t to = from + (keys ? 8 : 0) + (values ? 8 : 0);
    rule.conditions[CONDITION_KEY_TYPE] = keys ? "16B" : rule.conditions[CONDITION_KEY_TYPE];
    rule.conditions[CONDITION_TYPE] = values ? "16B" : rule.conditions[CONDITION_TYPE];
    rule.policy.lookback.items = scale_items(rule.policy.lookback.items, from, to);
    rule.policy.lookahead.items = scale_items(rule.policy.lookahead.items, from, to);
    rule.policy.lookahead.stages = STAGES_AUTO;
    rule.origin = ORIGIN_GENERIC;
    rule.source = "scaled from the 8-byte class";
    return rule;
}

bool classes_rules(const Study *study, bool whole_class, const char *source, List *rules, Error *error) {
    const Problem *const problem = &study->spec.problem;
    const bool widens = whole_class && problem->primitive == PRIMITIVE_SCAN_BY_KEY;
    bool ok = true;
    for (uint32_t wide = 0; wide < 4; ++wide) {
        const bool keys = wide % 2 != 0;
        const bool values = wide / 2 != 0;
        if (wide != 0 &&
            (!widens || (keys && problem->key_type != TYPE_I64) || (values && problem->type != TYPE_I64))) {
            continue;
        }
        for (uint32_t i = 0; ok && i < study->band_count; ++i) {
            const Band *const band = &study->bands[i];
            NewRule rule = {
                .sm = study->spec.limits.sm, band->n_min, band->n_max, band->policy, ORIGIN_MEASURED, source};
            new_rule_cover(&rule, problem);
            if (whole_class) {
                cover_class(&rule, problem);
            }
            rule = wide != 0 ? widen(rule, problem, keys, values) : rule;
            ok = LIST_ADD(rules, rule, error);
        }
    }
    return ok;
}

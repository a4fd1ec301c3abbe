/* A rule: which problems and SMs it covers, the policy it gives them, and where that comes from. */
#ifndef TUNING_RULE_H
#define TUNING_RULE_H

#include "tuning/policy/geometry.h"

typedef enum { ORIGIN_USER, ORIGIN_MEASURED, ORIGIN_UPSTREAM, ORIGIN_GENERIC, ORIGIN_DERIVED } Origin;

extern const Names ORIGIN_NAMES;

/* A rule's conditions are sets of values for these fields, in columns of their names. An operator's file is a condition
 * too, by its name. */
static inline bool field_is_condition(FieldId id) {
    return FIELDS[id].role == FIELD_ROLE_KIND && id != FIELD_OP_FILE && id != FIELD_WHERE_SECOND;
}

/* The words of such a column, with a bit for each in a rule. */
static inline const Names *condition_names(FieldId id) {
    return FIELDS[id].takes_tuples ? &TYPE_RULE_NAMES : FIELDS[id].choices;
}

/* What an empty cell allows. */
static inline uint32_t condition_anything(FieldId id) {
    return (1U << condition_names(id)->count) - 1;
}

typedef struct {
    uint32_t allowed[FIELD_COUNT]; /* a bit for each value */
    uint32_t sm_min, sm_max;       /* inclusive */
    uint64_t n_min, n_max;         /* likewise */
    GpuModel model;                /* the one that the rule is for; it has no name if any will do */
    Policy policy;
    uint32_t blank_knobs; /* a bit for each KnobId whose cell was empty */
    Origin origin;
    const char *op_file; /* the name of the only operator's file that it is for, or "" */
    const char *source;
    const char *extra; /* knobs of upstream's kernels that have no counterpart here */
    const char *file;
    uint32_t line;
} Rule;

/* A cell's values or classes, separated by spaces. An empty cell allows everything. */
bool rule_parse_condition(Rule *rule, FieldId condition, const char *cell, Error *error);

bool rule_matches(const Rule *rule, const Problem *problem, uint32_t sm);
bool rule_matches_some_size(const Rule *rule, const Problem *problem, uint32_t sm);

/* How many conditions fail, and in `why` which. */
uint32_t rule_mismatches(const Rule *rule, const Problem *problem, uint32_t sm, Text *why);

/* Gives a problem that the rule matches. True if only a conversion, a tuple or an operator's file can match it, so that
 * a sweep of the plain types and operators would miss it. */
bool rule_example(const Rule *rule, Problem *problem);

/* Refuses a part that cannot launch, for the widest types it covers, on any SM that it covers. */
bool rule_check_launch(const Rule *rule, Error *error);

/* "cub.csv:12" */
typedef struct {
    char text[320];
} RulePlace;

RulePlace rule_place(const Rule *rule);

#endif

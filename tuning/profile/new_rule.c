#include "tuning/profile/new_rule.h"

#include "tuning/problem/operator_file.h"

void new_rule_cover(NewRule *rule, const Problem *problem) {
    rule->primitive = problem->primitive;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Field *const field = &FIELDS[id];
        bool matters = field_is_condition(id) && field_applies(id, problem->primitive);
        if (matters && field->selects_by != NULL) {
            Problem asking = *problem;
            field_set(&asking, id, true);
            matters = field->selects_by(&asking) != 0;
        }
        rule->conditions[id] = matters ? field_choice_name(id, field_get(problem, id)) : "";
    }
    const OperatorFile *const file = operator_file_find(problem->op_file.text);
    rule->conditions[FIELD_TYPE] = names_at(&TYPE_RULE_NAMES, type_rule_place(problem->type));
    rule->conditions[FIELD_OP_FILE] = file != NULL ? file->name.text : "";
}

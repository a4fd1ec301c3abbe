/* What the profiles select for our kernels, as rows and in words. */
#include "engine/engines/notation.h"
#include "engine/engines/own/parts.h"
#include "engine/table/rows.h"
#include "tuning/profile/explain.h"

static bool give_answer(const Subject *subject, const Layers *layers, Answer *answer, Error *error) {
    return select_by_text_or_rule(subject->policy, layers, &answer->problem, &answer->limits, answer->force,
                                  &answer->selection, error);
}

static void explain(const Subject *subject, const Layers *layers, const Answer *answer, Text *out) {
    (void)subject;
    explain_selection(out, layers, &answer->problem, &answer->limits, answer->force, &answer->selection);
    const Rule *const rule = answer->selection.rule;
    for (EngineId engine = 0; rule != NULL && rule->origin == ORIGIN_UPSTREAM && engine < ENGINE_COUNT; ++engine) {
        const Inspector *const other = ENGINES[engine]->inspector;
        Error reason;
        if (other != NULL && other->runs_as_written != NULL && !other->runs_as_written(answer, &reason)) {
            text_printf(out, "note\tour kernel runs this rule as written, but %s does not\n\t%s\n",
                        ENGINES[engine]->title, reason.message);
        }
    }
}

static void put_knobs(Table *table, const Answer *answer) {
    const Selection *const selection = &answer->selection;
    Policy policy = selection->policy;
    if (policy.lookahead.copy == COPY_AUTO) {
        policy.lookahead.copy = answer->limits.sm >= SM_FIRST_BULK ? COPY_BULK : COPY_ASYNC;
    }
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        const bool unpublished = id == KNOB_L2_WRITE_NS && selection->lookback_rule != NULL &&
                                 (selection->lookback_rule->blank_knobs >> id & 1) != 0;
        if (policy_has_part(&policy, KNOBS[id].part) && knob_applies(id, answer->problem.primitive) && !unpublished) {
            table_put(table, column_named(KNOBS[id].column), knob_text(&policy, id).text);
        }
    }
}

static void put_answer(const Subject *subject, const Answer *answer, Table *table) {
    const Selection *const selection = &answer->selection;
    const Rule *const rule = selection->rule;
    row_put_engine(table, subject->engine, &(Description){0});
    if (policy_has_part(&selection->policy, selection->policy.algorithm)) {
        table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, selection->policy.algorithm));
        table_put(table, COLUMN_POLICY, policy_text(&selection->policy, answer->problem.primitive).text);
        put_knobs(table, answer);
    }
    if (rule != NULL) {
        table_put(table, COLUMN_RULE, rule_place(rule).text);
        table_put(table, COLUMN_ORIGIN, names_at(&ORIGIN_NAMES, rule->origin));
        table_put(table, COLUMN_SOURCE, rule->source);
        table_put(table, COLUMN_MEASURED, selection_is_measured(selection) ? "true" : "false");
        table_put(table, COLUMN_ASSUMED, selection_is_assumed(selection, &answer->problem) ? "true" : "false");
        table_put(table, COLUMN_CUB_EXTRA, rule->extra);
    } else if (subject->policy != NULL) {
        table_put(table, COLUMN_CUB_EXTRA, policy_extra(subject->policy).text);
    }
    if (selection->fell_back || !selection->runnable) {
        table_printf(table, COLUMN_DETAIL, "%s: %s", selection->runnable ? "fell back from lookahead" : "SKIP",
                     selection->reason);
    }
}

const Inspector OWN_INSPECTOR = {give_answer, explain, put_answer, own_compile, own_changes};

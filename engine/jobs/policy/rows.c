#include "engine/jobs/policy/rows.h"

#include "engine/jobs/policy/resources.h"
#include "engine/jobs/policy/table.h"
#include "engine/jobs/policy/tree_rows.h"
#include "engine/table/rows.h"
#include "tuning/profile/audit.h"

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

static void add_row(Table *table, const Answer *answer) {
    const Selection *const selection = &answer->selection;
    const Rule *const rule = selection->rule;
    row_begin(table, &answer->problem, answer->limits.sm);
    row_put_engine(table, ENGINE_SCANSCOPE, &(Description){0});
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
    }
    if (selection->fell_back || !selection->runnable) {
        table_printf(table, COLUMN_DETAIL, "%s: %s", selection->runnable ? "fell back from lookahead" : "SKIP",
                     selection->reason);
    }
}

static Plan plan_of(const Answer *answer) {
    return (Plan){answer->problem, answer->selection.policy, answer->selection.geometry, answer->limits.sm};
}

static void put_resources(Table *table, const Answer *answer, const Resources *resources) {
    const Geometry *const geometry = &answer->selection.geometry;
    table_put_count(table, COLUMN_BLOCK_THREADS, geometry->block_threads);
    table_put_count(table, COLUMN_TILE_ITEMS, geometry->tile_items);
    if (geometry->stages != 0) {
        table_put_count(table, COLUMN_STAGES, geometry->stages);
    }
    table_put_count(table, COLUMN_SHARED_BYTES, geometry->shared_bytes);
    table_put_count(table, COLUMN_REGISTERS, resources->registers);
    table_put_count(table, COLUMN_SPILL_BYTES, resources->spill_bytes);
    table_put_count(table, COLUMN_STACK_BYTES, resources->stack_bytes);
    table_put_count(table, COLUMN_BLOCKS_PER_SM,
                    geometry_blocks_per_sm(geometry, &answer->limits, resources->registers));
    table_put_count(table, COLUMN_COMPILED_SM, resources->target);
}

static bool compile_kernels(const Inspection *inspection, const Request *request, Survey *survey, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        const Answer *const answer = inspection_answer(inspection, i);
        const Plan plan = plan_of(answer);
        ok = !inspection_shows(inspection, request, i) || !answer->selection.runnable ||
             survey_add(survey, &plan, error);
    }
    return ok && survey_run(survey, request->kernels, error);
}

bool inspection_table(const Inspection *inspection, const Request *request, Table *table, Error *error) {
    Survey survey = {0};
    *table = table_new_with(&POLICY_TABLE, request->resources ? ROLE_RESOURCE : 0);
    if (inspection->tree != NULL) {
        return tree_add_rows(inspection, request, table, error);
    }
    const bool ok = !request->resources || compile_kernels(inspection, request, &survey, error);
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        const Answer *const answer = inspection_answer(inspection, i);
        if (!inspection_shows(inspection, request, i)) {
            continue;
        }
        add_row(table, answer);
        if (request->policy != NULL) {
            table_put(table, COLUMN_CUB_EXTRA, inspection->given_extra.text);
        }
        if (request->resources && answer->selection.runnable) {
            const Plan plan = plan_of(answer);
            put_resources(table, answer, survey_get(&survey, &plan));
        }
    }
    survey_free(&survey);
    return ok;
}

bool inspect_profiles(const Request *request, Table *table, size_t *rules, Error *error) {
    Layers layers;
    List findings = {0};
    *table = table_new(&FINDINGS_TABLE);
    const bool ok = layers_load(&layers, &request->profiles, error) && audit_layers(&layers, &findings, error);
    *rules = layers.rules.count;
    for (size_t i = 0; ok && i < findings.count; ++i) {
        const Finding *const finding = LIST_AT(&findings, const Finding, i);
        table_add_row(table);
        table_put(table, COLUMN_FINDING, names_at(&FINDING_NAMES, finding->kind));
        table_put(table, COLUMN_RULE, finding->rule != NULL ? rule_place(finding->rule).text : "");
        table_put(table, COLUMN_DETAIL, finding->detail);
    }
    list_free(&findings);
    layers_free(&layers);
    return ok;
}

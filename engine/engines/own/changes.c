/* What a change of profile does to the selection: a row at each end of every stretch of sizes that changed. */
#include "tuning/profile/changes.h"
#include "engine/engines/own/parts.h"
#include "engine/jobs/diff/table.h"
#include "engine/table/rows.h"
#include "tuning/problem/size.h"
#include "tuning/profile/models.h"

typedef struct {
    const Axes *axes;
    Layers layers[SIDE_COUNT];
    bool is_end[SM_NEWEST + 2]; /* some rule starts there, or has ended just before */
    Table *table;
    Error *error;
} Comparison;

typedef struct {
    uint32_t first, last;
    const char *model; /* NULL unless rules tell several apart */
} SmRange;

static void add_row(Table *table, Problem problem, uint64_t n, SmRange sms, const Change *change) {
    char reach[256];
    FORMAT(reach, "%s", sm_range_text(sms.first, sms.last).text);
    if (sms.model != NULL) {
        APPEND(reach, " on the %s", sms.model);
    }
    APPEND(reach, ", n = %s %s%s", size_text(change->first).text, change->last == SIZE_MOST ? "up" : "to ",
           change->last == SIZE_MOST ? "" : size_text(change->last).text);
    problem.n = n;
    row_begin(table, &problem, sms.first);
    table_put(table, COLUMN_DETAIL, reach);
    table_put(table, COLUMN_ALGORITHM,
              change->new.runnable ? names_at(&ALGORITHM_NAMES, change->new.policy.algorithm) : "");
    table_put(table, COLUMN_OLD_POLICY,
              change->old.runnable ? policy_text(&change->old.policy, problem.primitive).text : "none");
    table_put(table, COLUMN_NEW_POLICY,
              change->new.runnable ? policy_text(&change->new.policy, problem.primitive).text : "none");
    table_put(table, COLUMN_ENGINE, ENGINES[ENGINE_OWN]->name);
    row_put_changes(table, CHANGED_POLICY);
}

static void add_rows(const Comparison *comparison, const Problem *problem, SmRange sms, const Change *change) {
    const Axis *const given = &comparison->axes->axis[FIELD_N];
    const uint64_t first = MIN(MAX(change->first, 1), change->last);
    const Axis ends = {change->last != SIZE_MOST && change->last != first ? 2 : 1, {first, change->last}};
    const Axis *const sizes = given->count > 0 ? given : &ends;
    for (uint32_t i = 0; i < sizes->count; ++i) {
        if (sizes->values[i] >= change->first && sizes->values[i] <= change->last) {
            add_row(comparison->table, *problem, sizes->values[i], sms, change);
        }
    }
}

static bool sm_matters(const Comparison *comparison, const Problem *problem, uint32_t sm) {
    return comparison->is_end[sm] && (layers_change_at_sm(&comparison->layers[SIDE_REF], problem, sm) ||
                                      layers_change_at_sm(&comparison->layers[SIDE_CMP], problem, sm));
}

static void compare_sms(const Comparison *comparison, const Problem *problem, SmRange sms) {
    const Layers *const old = &comparison->layers[SIDE_REF];
    const Layers *const new = &comparison->layers[SIDE_CMP];
    const Axis *const algorithms = &comparison->axes->axis[FIELD_ALGORITHM];
    List models = {0};
    List changes = {0};
    models_add(old, sms.first, &models);
    models_add(new, sms.first, &models);
    for (size_t model = 0; model < MAX(models.count, 1); ++model) {
        SmLimits limits = sm_limits(sms.first);
        if (models.count > 1) {
            limits.model = *LIST_AT(&models, const GpuModel, model);
            sms.model = limits.model.name;
        }
        changes.count = 0;
        for (uint32_t i = 0; i < MAX(algorithms->count, 1); ++i) {
            const Force force =
                algorithms->count > 0 ? force_algorithm((Algorithm)algorithms->values[i]) : FORCE_NOTHING;
            changes_find(old, new, problem, &limits, force, &changes);
        }
        for (size_t i = 0; i < changes.count; ++i) {
            add_rows(comparison, problem, sms, LIST_AT(&changes, const Change, i));
        }
    }
    list_free(&changes);
    list_free(&models);
}

static bool compare_problem(const Comparison *comparison, const Problem *problem) {
    const Axis *const given = &comparison->axes->axis[FIELD_SM];
    const bool narrowed = given->count > 0 && given->count != sm_known_count(); /* `all` leaves none out */
    bool ok = true;
    for (uint32_t sm = SM_OLDEST; ok && sm <= SM_NEWEST; ++sm) {
        if (!axis_has(given, sm) && (narrowed || !sm_matters(comparison, problem, sm))) {
            continue;
        }
        SmRange sms = {sm, sm};
        while (sms.last < SM_NEWEST && !sm_matters(comparison, problem, sms.last + 1)) {
            ++sms.last;
        }
        compare_sms(comparison, problem, sms);
        ok = comparison->table->rows <= AXES_MOST_PROBLEMS ||
             FAIL(comparison->error, ERROR_INPUT, "more than %d selections change; narrow the problems or the SMs",
                  AXES_MOST_PROBLEMS);
    }
    return ok;
}

static bool load_side(Comparison *comparison, const Subject *subject, Layers *layers) {
    const bool ok = subject_load_layers(subject, layers, comparison->error);
    for (size_t i = 0; i < layers->rules.count; ++i) {
        comparison->is_end[layers_rule(layers, i)->sm_min] = comparison->is_end[layers_rule(layers, i)->sm_max + 1] =
            true;
    }
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        comparison->is_end[sm_known_at(i)] = true;
    }
    return ok;
}

bool own_changes(const Subject *sides, const Axes *given, Table *table, Error *error) {
    Comparison comparison = {given, .table = table, .error = error};
    Axes axes = *given;
    List problems = {0};
    axes_sweep_kinds(&axes);
    axes_set(&axes, FIELD_N, 0);
    bool ok = load_side(&comparison, &sides[SIDE_REF], &comparison.layers[SIDE_REF]) &&
              load_side(&comparison, &sides[SIDE_CMP], &comparison.layers[SIDE_CMP]) &&
              axes_problems(&axes, &problems, error);
    for (Side side = 0; ok && side < SIDE_COUNT && !axes_give_role(given, FIELD_ROLE_KIND); ++side) {
        ok = layers_add_examples(&comparison.layers[side], &problems, error);
    }
    for (size_t i = 0; ok && i < problems.count; ++i) {
        Problem problem = *LIST_AT(&problems, const Problem, i);
        ok = compare_problem(&comparison, &problem);
        if (ok && problem_rounds(&problem) && !problem.deterministic) {
            problem.deterministic = true;
            ok = compare_problem(&comparison, &problem);
        }
    }
    list_free(&problems);
    layers_free(&comparison.layers[SIDE_REF]);
    layers_free(&comparison.layers[SIDE_CMP]);
    return ok;
}

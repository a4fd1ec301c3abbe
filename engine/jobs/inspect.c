#include "engine/jobs/inspect.h"

#include "engine/jobs/resources.h"
#include "engine/table/rows.h"
#include "engine/table/writer.h"
#include "tuning/policy/cpp.h"
#include "tuning/policy/variant.h"
#include "tuning/problem/size.h"
#include "tuning/profile/audit.h"
#include "tuning/profile/explain.h"

#include <ctype.h>

_Static_assert(COLUMN_LA_COPY - COLUMN_THREADS == KNOB_LA_COPY, "the knobs' columns are in the order of the knobs");

static const Answer *answer_at(const Inspection *inspection, size_t index) {
    return LIST_AT(&inspection->answers, const Answer, index);
}

/* The answer for the same problem and size on the first SM. Those on the others follow, size_count apart. */
static size_t on_first_sm(const Inspection *inspection, size_t index) {
    return index - index / inspection->size_count % inspection->sm_count * inspection->size_count;
}

static bool same_answer(const Answer *a, const Answer *b) {
    return a->selection.runnable == b->selection.runnable &&
           policy_same(&a->selection.policy, &b->selection.policy, a->problem.primitive);
}

static bool differs_between_sms(const Inspection *inspection, size_t index) {
    const size_t first = on_first_sm(inspection, index);
    bool differs = false;
    for (size_t sm = 1; sm < inspection->sm_count; ++sm) {
        differs |=
            !same_answer(answer_at(inspection, first), answer_at(inspection, first + sm * inspection->size_count));
    }
    return differs;
}

static bool answer_problem(Inspection *inspection, const Request *request, const Axes *axes, Answer answer,
                           const DeviceInfo *device, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < inspection->sm_count * inspection->size_count; ++i) {
        answer.limits = request_limits((uint32_t)axes->axis[AXIS_SM].values[i / inspection->size_count], device);
        answer.problem.n = axes->axis[AXIS_N].values[i % inspection->size_count];
        ok = request_select(request->policy, &inspection->layers, &answer.problem, &answer.limits, answer.force,
                            &answer.selection, error) &&
             LIST_ADD(&inspection->answers, answer, error);
    }
    return ok;
}

bool inspect(Inspection *inspection, const Request *request, const DeviceInfo *device, Error *error) {
    const Axis unforced = {1, {FORCE_NOTHING}};
    Axes axes = request->axes;
    axes.axis[AXIS_SM] = request_sms(request, device != NULL ? device->limits.sm : SM_DEFAULT);
    axes_default(&axes, AXIS_PRIMITIVE, "all");
    axes_default(&axes, AXIS_TYPE, "all");
    axes_default(&axes, AXIS_N, "2^16:2^28:4");
    *inspection = (Inspection){.sm_count = axes.axis[AXIS_SM].count, .size_count = axes.axis[AXIS_N].count};
    inspection->given_extra = variant_extra(request->policy != NULL ? request->policy : "");
    Axis forces;
    List problems = {0};
    bool ok = (!request->differences || inspection->sm_count > 1 ||
               FAIL(error, ERROR_INPUT, "--differences needs two SMs or more, as in --sm 100,107")) &&
              request_forces(request, &unforced, &forces, error) &&
              layers_load(&inspection->layers, &request->profiles, error) && axes_problems(&axes, &problems, error);
    for (size_t i = 0; ok && i < problems.count; i += inspection->size_count) {
        for (uint32_t j = 0; ok && j < forces.count; ++j) {
            const Answer answer = {.problem = *LIST_AT(&problems, const Problem, i), .force = (Force)forces.values[j]};
            ok = answer_problem(inspection, request, &axes, answer, device, error);
        }
    }
    list_free(&problems);
    return ok;
}

void inspection_free(Inspection *inspection) {
    layers_free(&inspection->layers);
    list_free(&inspection->answers);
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
            table_put(table, COLUMN_THREADS + id, knob_text(&policy, id).text);
        }
    }
}

static void add_row(Table *table, const Answer *answer) {
    const Selection *const selection = &answer->selection;
    const Rule *const rule = selection->rule;
    row_begin(table, &answer->problem, answer->limits.sm);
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
        table_put(table, COLUMN_ASSUMED, rule_is_assumed(rule, &answer->problem) ? "true" : "false");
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

bool inspection_table(const Inspection *inspection, const Request *request, Table *table, Error *error) {
    Survey survey = {0};
    *table = table_new(TABLE_POLICY);
    if (request->resources) {
        table_add_columns(table, COLUMN_BLOCK_THREADS, COLUMN_COMPILED_SM);
    }
    bool ok = true;
    for (uint32_t pass = request->resources ? 0 : 1; ok && pass < 2; ++pass) { /* the first collects the kernels */
        for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
            const Answer *const answer = answer_at(inspection, i);
            const Plan plan = plan_of(answer);
            const bool compiled = request->resources && answer->selection.runnable;
            if (request->differences && !differs_between_sms(inspection, i)) {
                continue;
            }
            if (pass == 0) {
                ok = !compiled || survey_add(&survey, &plan, error);
                continue;
            }
            add_row(table, answer);
            if (request->policy != NULL) {
                table_put(table, COLUMN_CUB_EXTRA, inspection->given_extra.text);
            }
            if (compiled) {
                put_resources(table, answer, survey_get(&survey, &plan));
            }
        }
        ok = ok && (pass == 1 || survey_run(&survey, request->kernels, error));
    }
    survey_free(&survey);
    return ok;
}

/* Consecutive sizes with the same rules share a paragraph. */
static size_t end_of_like_sizes(const Inspection *inspection, size_t first) {
    const Selection *const selection = &answer_at(inspection, first)->selection;
    size_t end = first + 1;
    while (end % inspection->size_count != 0 && answer_at(inspection, end)->selection.rule == selection->rule &&
           answer_at(inspection, end)->selection.lookback_rule == selection->lookback_rule) {
        ++end;
    }
    return end;
}

void inspection_explain(const Inspection *inspection, Text *out) {
    for (size_t first = 0, end = 0; first < inspection->answers.count; first = end) {
        const Answer *const answer = answer_at(inspection, first);
        end = end_of_like_sizes(inspection, first);
        text_printf(out, "%s%s on sm_%u, n =", first > 0 ? "\n" : "", problem_text(&answer->problem).text,
                    answer->limits.sm);
        for (size_t i = first; i < end; ++i) {
            text_printf(out, "%s %s", i > first ? "," : "", size_text(answer_at(inspection, i)->problem.n).text);
        }
        text_put(out, "\n");
        Text lines = {0};
        explain_selection(&lines, &inspection->layers, &answer->problem, &answer->limits, answer->force,
                          &answer->selection);
        for (char *cursor = lines.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
            const char *const label = strsep(&line, "\t");
            text_printf(out, "  %-15s", label);
            (void)text_put_printable(out, line != NULL ? line : "");
            text_put(out, "\n");
        }
        text_free(&lines);
    }
}

static Word selector_name(const Answer *answer, bool with_size) {
    Word name = problem_text(&answer->problem);
    if (answer->force != FORCE_NOTHING) {
        APPEND(name.text, " %s", names_at(&ALGORITHM_NAMES, answer->selection.policy.algorithm));
    }
    if (with_size) {
        APPEND(name.text, " %llu", (unsigned long long)answer->problem.n);
    }
    size_t length = 0;
    for (const char *at = name.text; *at != '\0'; ++at) {
        name.text[length] = isalnum((unsigned char)*at) ? *at : '_';
        length += *at != ',';
    }
    name.text[length] = '\0';
    return name;
}

static bool write_selector(const Inspection *inspection, size_t first, bool with_size, Text *out, Error *error) {
    const Answer *const answer = answer_at(inspection, first);
    CppBranch branches[AXIS_MOST_VALUES];
    for (size_t sm = 0; sm < inspection->sm_count; ++sm) {
        const Answer *const own = answer_at(inspection, first + sm * inspection->size_count);
        size_t place = sm;
        if (!own->selection.runnable) {
            return FAIL(error, ERROR_INPUT, "%s: %s", problem_text(&own->problem).text, own->selection.reason);
        }
        for (; place > 0 && branches[place - 1].sm > own->limits.sm; --place) {
            branches[place] = branches[place - 1];
        }
        branches[place] =
            (CppBranch){own->limits.sm, own->selection.policy,
                        own->selection.rule != NULL ? own->selection.rule->extra : inspection->given_extra.text};
        if (selection_is_measured(&own->selection)) { /* the tuner fitted that depth to our kernel; CUB picks its own */
            branches[place].policy.lookahead.stages = STAGES_AUTO;
        }
    }
    text_printf(out, "\n// %s, as selected for %s items\n", problem_text(&answer->problem).text,
                size_text(answer->problem.n).text);
    return cpp_selector(out, selector_name(answer, with_size).text, answer->problem.primitive, branches,
                        inspection->sm_count, error) ||
           FAIL_IN(error, "%s", problem_text(&answer->problem).text);
}

bool inspection_cpp(const Inspection *inspection, Text *out, Error *error) {
    text_put(out, "// For CCCL 3.5 or later: pass cuda::execution::tune(NAME{}) in the call's environment.\n"
                  "// Each SM asked for holds up to the next one asked for; --sm all gives every range.\n");
    bool ok = true;
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        ok = on_first_sm(inspection, i) != i || write_selector(inspection, i, inspection->size_count > 1, out, error);
    }
    return ok;
}

bool inspect_profiles(const Request *request, Table *table, size_t *rules, Error *error) {
    Layers layers;
    List findings = {0};
    *table = table_new(TABLE_FINDINGS);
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

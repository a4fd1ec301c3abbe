/* An inspection as a table, and in words. */
#include "engine/table/rows.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/policy/inspect.h"
#include "engine/jobs/policy/table.h"
#include "tuning/problem/size.h"
#include "tuning/profile/audit.h"
#include "util/memory.h"
#include "util/printable.h"

/* Whether the SMs select different policies for that answer's problem and size. */
static bool sms_differ(const Inspection *inspection, size_t index) {
    const Inspector *const inspector = subject_engine(&inspection->request->subject)->inspector;
    const Answer *const first = inspection_answer(inspection, inspection_on_first_sm(inspection, index));
    bool differ = false;
    for (size_t sm = 1; sm < inspection->sm_count; ++sm) {
        const Answer *const other = first + sm * inspection->size_count;
        differ |= first->printed != NULL
                      ? inspector->differ(first->printed, other->printed, NULL)
                      : first->selection.runnable != other->selection.runnable ||
                            !policy_same(&first->selection.policy, &other->selection.policy, first->problem.primitive);
    }
    return differ;
}

static void put_compiled(Table *table, const Answer *answer, const Compiled *compiled) {
    const Geometry *const geometry = &compiled->geometry;
    const Resources *const resources = &compiled->resources;
    if (compiled->reason[0] != '\0') {
        char detail[2 * ERROR_MESSAGE_BYTES];
        FORMAT(detail, "%s", table_get(table, table->rows - 1, COLUMN_DETAIL));
        table_printf(table, COLUMN_DETAIL, "%s%snot compiled: %s", detail, *detail != '\0' ? "; " : "",
                     compiled->reason);
    }
    if (resources->target == 0) {
        return;
    }
    table_put_count(table, COLUMN_TILE_ITEMS, geometry->tile_items);
    table_put_count(table, COLUMN_REGISTERS, resources->registers);
    table_put_count(table, COLUMN_SPILL_BYTES, resources->spill_bytes);
    table_put_count(table, COLUMN_STACK_BYTES, resources->stack_bytes);
    table_put_count(table, COLUMN_COMPILED_SM, resources->target);
    if (geometry->stages != 0) {
        table_put_count(table, COLUMN_STAGES, geometry->stages);
    }
    if (geometry->block_threads != 0) {
        table_put_count(table, COLUMN_BLOCK_THREADS, geometry->block_threads);
        table_put_count(table, COLUMN_SHARED_BYTES, geometry->shared_bytes);
        table_put_count(table, COLUMN_BLOCKS_PER_SM,
                        geometry_blocks_per_sm(geometry, &answer->limits, resources->registers));
    }
}

bool inspection_table(const Inspection *inspection, Table *table, Error *error) {
    const Request *const request = inspection->request;
    const Inspector *const inspector = subject_engine(&request->subject)->inspector;
    List shown = {0};
    for (size_t i = 0; i < inspection->answers.count; ++i) {
        if (!request->differences || sms_differ(inspection, i)) {
            LIST_PUSH(&shown, *inspection_answer(inspection, i));
        }
    }
    Compiled *const compiled = NEW_ARRAY(Compiled, shown.count);
    const bool ok =
        !request->resources || inspector->compile(&request->subject, request->kernels, &shown, compiled, error);
    *table = request->resources ? table_new_with(&POLICY_TABLE, ROLE_RESOURCE)
                                : table_new(request->differences ? &DIFFERENCES_TABLE : &POLICY_TABLE);
    for (size_t i = 0; ok && i < shown.count; ++i) {
        const Answer *const answer = LIST_AT(&shown, const Answer, i);
        row_begin(table, &answer->problem, answer->limits.sm);
        inspector->put_answer(&request->subject, answer, table);
        put_compiled(table, answer, &compiled[i]);
    }
    free(compiled);
    list_free(&shown);
    return ok;
}

/* Consecutive sizes with the same rules share a paragraph. */
static size_t end_of_like_sizes(const Inspection *inspection, size_t first) {
    const Selection *const selection = &inspection_answer(inspection, first)->selection;
    const char *const printed = inspection_answer(inspection, first)->printed;
    size_t end = first + 1;
    while (end % inspection->size_count != 0 && inspection_answer(inspection, end)->printed == printed &&
           inspection_answer(inspection, end)->selection.rule == selection->rule &&
           inspection_answer(inspection, end)->selection.lookback_rule == selection->lookback_rule) {
        ++end;
    }
    return end;
}

void inspection_explain(const Inspection *inspection, Text *out) {
    const Subject *const subject = &inspection->request->subject;
    for (size_t first = 0, end = 0; first < inspection->answers.count; first = end) {
        const Answer *const answer = inspection_answer(inspection, first);
        end = end_of_like_sizes(inspection, first);
        text_printf(out, "%s%s on sm_%u, n =", first > 0 ? "\n" : "", problem_text(&answer->problem).text,
                    answer->limits.sm);
        for (size_t i = first; i < end; ++i) {
            text_printf(out, "%s %s", i > first ? "," : "",
                        size_text(inspection_answer(inspection, i)->problem.n).text);
        }
        text_put(out, "\n");
        Text lines = {0};
        subject_engine(subject)->inspector->explain(subject, &inspection->layers, answer, &lines);
        for (char *cursor = lines.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
            const char *const label = strsep(&line, "\t");
            text_printf(out, "  %-15s", label);
            (void)text_put_printable(out, line != NULL ? line : "");
            text_put(out, "\n");
        }
        text_free(&lines);
    }
}

bool inspect_changes(const Request *request, Table *table, Error *error) {
    const Subject sides[SIDE_COUNT] = {request_side(request, SIDE_REF), request_side(request, SIDE_CMP)};
    *table = table_new(&DIFF_TABLE);
    return subject_engine(&sides[SIDE_CMP])->inspector->changes(sides, &request->axes, table, error) &&
           table_ok(table, error);
}

bool inspect_profiles(const Request *request, Table *table, size_t *rules, Error *error) {
    Layers layers;
    List findings = {0};
    *table = table_new(&FINDINGS_TABLE);
    const bool ok = layers_load(&layers, &request->subject.profiles, error) && audit_layers(&layers, &findings, error);
    *rules = layers.rules.count;
    for (size_t i = 0; ok && i < findings.count; ++i) {
        const Finding *const finding = LIST_AT(&findings, const Finding, i);
        table_add_row(table);
        table_put(table, COLUMN_FINDING, finding->kind);
        table_put(table, COLUMN_RULE, finding->rule != NULL ? rule_place(finding->rule).text : "");
        table_put(table, COLUMN_DETAIL, finding->detail);
    }
    list_free(&findings);
    layers_free(&layers);
    return ok;
}

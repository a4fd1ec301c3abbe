/* The picks in a tuner's table, as one piece of C++. */
#include "engine/engines/cub/cpp.h"
#include "engine/engines/cub/parts.h"
#include "engine/jobs/tune/table.h"
#include "engine/table/rows.h"

ShortText cub_selector_name(const Problem *problem) {
    Problem kind = problem_usual();
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND && FIELDS[id].kind != FIELD_SWITCH) {
            field_set(&kind, id, field_get(problem, id));
        }
    }
    return cpp_identifier(problem_text(&kind).text);
}

void cub_write_picks(const Table *table, Selectors *selectors) {
    Text *const out = &selectors->text;
    text_put(out, "// Pass cuda::execution::tune(NAME{}) in the call's environment.\n");
    for (size_t first = 0; first < table->rows; first = tune_end_of_problem(table, first)) {
        SelectorUse use = {problem_usual(), .called = CALLED_BY_US};
        text_put(out, "\n");
        ranking_put_comments(table, first, out);
        text_put(out, table_get(table, first, COLUMN_SELECTOR));
        if (!table_is(table, first, COLUMN_SELECTOR, "") && row_problem(table, first, &use.problem)) {
            use.name = cub_selector_name(&use.problem);
            use.sm = (uint32_t)table_real(table, first, COLUMN_COMPILED_SM);
            text_add(&selectors->uses, &use, sizeof use);
        }
    }
}

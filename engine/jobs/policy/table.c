#include "engine/jobs/policy/table.h"

#include "engine/table/display.h"

/* One row stands for each stretch of sizes that select the same. */
static void display_policies(Display *display, const Table *table) {
    table_add_columns(&display->table, ROLES_OF_PROBLEM | ROLE_SM);
    table_add_columns(&display->table, ROLE_RESOURCE);
    display_add_tree_columns(display, table);
    display_add_columns(display, 0,
                        COLUMNS_OF(COLUMN_ACCUMULATOR, COLUMN_RULE, COLUMN_ORIGIN, COLUMN_POLICY, COLUMN_DETAIL));
    for (size_t row = 0, end = 0; row < table->rows; row = end) {
        Table *const shown = display_add_row(display, table, row);
        end = table_end_of_run(table, row, ~(uint32_t)ROLE_SIZE);
        if (end > row + 1) {
            table_printf(shown, COLUMN_N, "%s..%s", row_size(table, row).text, row_size(table, end - 1).text);
        }
        if (table_is(table, row, COLUMN_MEASURED, "false")) {
            table_printf(shown, COLUMN_ORIGIN, "%s, not measured", table_get(table, row, COLUMN_ORIGIN));
        }
    }
}

// clang-format off
static const Column columns[] = {
    COLUMN_ENGINE, COLUMN_ALGORITHM, COLUMN_POLICY, KNOB_COLUMN_LIST(COLUMN_ID) RESOURCE_COLUMN_LIST(COLUMN_ID)
    COLUMN_RULE, COLUMN_ORIGIN, COLUMN_SOURCE, COLUMN_MEASURED, COLUMN_ASSUMED, COLUMN_DETAIL, COLUMN_CUB_EXTRA,
    ENGINE_COLUMNS, COLUMN_FORMAT_VERSION, COLUMN_COUNT};
// clang-format on

/* The algorithm and the policy are a row's answer, so they are no part of its key. */
const TableKind POLICY_TABLE = {"policy",
                                ROLES_OF_PROBLEM | ROLE_SM,
                                columns,
                                .optional = ROLE_RESOURCE,
                                .telling = COLUMN_RULE,
                                .key_roles = ROLES_OF_CASE,
                                .display = display_policies};
const TableKind DIFFERENCES_TABLE = {"policy", ROLES_OF_PROBLEM | ROLE_SM, columns, .display = display_differences};
const TableKind FINDINGS_TABLE = {"findings", 0, COLUMNS_OF(COLUMN_FINDING, COLUMN_RULE, COLUMN_DETAIL),
                                  .telling = COLUMN_FINDING};

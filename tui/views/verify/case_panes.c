#include "tui/views/verify/case_panes.h"

#include "engine/jobs/verify/table.h"
#include "engine/table/rows.h"
#include "engine/verify/mismatch.h"

#include <inttypes.h>

enum { CASE_WIDTH = 42 };

/* A line for each item around the first wrong one. */
static void put_values(const Table *table, size_t row, Text *out) {
    const bool has_neighbours = !table_is(table, row, COLUMN_AROUND_ACTUAL, "");
    const char *actual = table_get(table, row, has_neighbours ? COLUMN_AROUND_ACTUAL : COLUMN_BAD_ACTUAL);
    const char *expected = table_get(table, row, has_neighbours ? COLUMN_AROUND_EXPECTED : COLUMN_BAD_EXPECTED);
    ItemText values[MISMATCH_AROUND][2];
    uint32_t count = 0;
    int32_t width = (int32_t)strlen("actual");
    uint64_t first = 0;
    uint64_t bad = 0;
    if (!text_to_u64(table_get(table, row, COLUMN_BAD_INDEX), &bad) ||
        !text_to_u64(table_get(table, row, has_neighbours ? COLUMN_AROUND_FIRST : COLUMN_BAD_INDEX), &first)) {
        return;
    }
    while (count < MISMATCH_AROUND &&
           text_split(&actual, has_neighbours ? " " : "", values[count][0].text, sizeof(ItemText)) &&
           text_split(&expected, has_neighbours ? " " : "", values[count][1].text, sizeof(ItemText))) {
        width = MAX(width, (int32_t)strlen(values[count][0].text));
        ++count;
    }
    text_printf(out, "index\t%-*s  expected\n", width, "actual");
    for (uint32_t i = 0; i < count; ++i) {
        text_printf(out, "[%" PRIu64 "]\t%-*s  %s%s\n", first + i, width, values[i][0].text, values[i][1].text,
                    first + i == bad ? "  < the first wrong one" : "");
    }
}

void case_describe(const Table *table, size_t row, Text *out) {
    text_printf(out, "case\t%s of %s, n = %s: %s\n", table_get(table, row, COLUMN_CASE), row_label(table, row).text,
                row_size(table, row).text, table_get(table, row, COLUMN_STATUS));
    put_values(table, row, out);
    if (!table_is(table, row, COLUMN_DETAIL, "")) {
        text_printf(out, "found\t%s\n", table_get(table, row, COLUMN_DETAIL));
    }
    text_printf(out, "replay\t%s\n", table_get(table, row, COLUMN_REPLAY));
}

static void draw_cases(Rect area, const Table *table, size_t first, size_t row) {
    const int32_t count = (int32_t)rows_of_kernel(table, first);
    const int32_t room = area.height * MAX(area.width / CASE_WIDTH, 1);
    const int32_t top = layout_scroll(0, (int32_t)(row - first), room, count);
    for (int32_t i = 0; i < MIN(room, count); ++i) {
        const size_t each = first + (size_t)(top + i);
        const char *const status = table_get(table, each, COLUMN_STATUS);
        const int32_t x =
            draw(area, 1 + i / area.height * CASE_WIDTH, i % area.height, style_of_word(status), "%-6s", status);
        (void)draw(area, x, i % area.height, each == row ? STYLE_CURSOR : STYLE_PLAIN, "%-21s %11s",
                   table_get(table, each, COLUMN_CASE), row_size(table, each).text);
    }
}

void case_panes_draw(Rect rect, const Table *table, size_t first, size_t row) {
    Text detail = {0};
    case_describe(table, row, &detail);
    rect = draw_pane(rect, "Case", &detail, rect.height);
    if (rect.height > 1) {
        draw_cases(draw_title(rect, "This kernel's cases, with their sizes"), table, first, row);
    }
}

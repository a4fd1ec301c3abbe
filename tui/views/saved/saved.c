/* The Saved view: any saved tables, as a terminal would print them. It is hidden until some are opened. */
#include "engine/jobs/diff/table.h"
#include "engine/report/report.h"
#include "engine/table/display.h"
#include "engine/table/formats.h"
#include "engine/table/rows.h"
#include "tui/screen/app.h"
#include "tui/views/views.h"

static const char NAME_HEADING[] = "Problem";

enum { GAP = 2, MOST_CELL_WIDTH = 60, LEAST_DETAIL_LINES = 6, LEAST_PANE_WIDTH = 58 };

typedef struct {
    SavedTables opened;
    uint32_t shown;
    char heading[400];
    Display display;
    Text summary;
    int32_t widths[COLUMN_COUNT]; /* by place in the display */
    uint32_t naming;              /* how many of the first columns say what a row is of */
    int32_t name_width, full_width;
    List lines; /* of size_t: the display's rows that pass the filter */
} Saved;

static Saved *own(const View *view) {
    return view->own;
}

static const Table *table_of(const View *view) {
    return &own(view)->opened.tables[own(view)->shown];
}

static void list_lines(View *view) {
    Saved *const saved = own(view);
    view->stale = false;
    saved->lines.count = 0;
    order_rows(&saved->display.table, &saved->display.table, view->filter, COLUMN_COUNT, &saved->lines);
}

static bool names_a_row(Column column) {
    return (COLUMNS[column].role & ROLES_OF_CASE) != 0 || column == COLUMN_ALGORITHM || column == COLUMN_HOST ||
           column == COLUMN_DEVICE_ID;
}

/* Joins the cells of the naming columns, with no padding. */
static RowLabel name_of(const Saved *saved, size_t row) {
    const Table *const shown = &saved->display.table;
    RowLabel name = {""};
    for (uint32_t i = 0; i < saved->naming; ++i) {
        const char *const cell = table_get(shown, row, shown->columns[i]);
        if (*cell != '\0' && strcmp(cell, "false") != 0) {
            APPEND(name.text, "%s%s", name.text[0] != '\0' ? " " : "",
                   strcmp(cell, "true") == 0 ? COLUMNS[shown->columns[i]].name : cell);
        }
    }
    return name;
}

static void measure(Saved *saved) {
    const Table *const shown = &saved->display.table;
    saved->naming = 0;
    saved->full_width = 1 - GAP;
    for (uint32_t i = 0; i < shown->width; ++i) {
        saved->widths[i] = (int32_t)strlen(COLUMNS[shown->columns[i]].heading);
        for (size_t row = 0; row < shown->rows; ++row) {
            saved->widths[i] =
                MAX(saved->widths[i], (int32_t)MIN(strlen(table_get(shown, row, shown->columns[i])), MOST_CELL_WIDTH));
        }
        saved->full_width += saved->widths[i] + GAP;
        saved->naming += saved->naming == i && names_a_row(shown->columns[i]);
    }
    saved->name_width = (int32_t)strlen(NAME_HEADING);
    for (size_t row = 0; row < shown->rows; ++row) {
        saved->name_width = MAX(saved->name_width, (int32_t)strlen(name_of(saved, row).text));
    }
}

/* In a table too wide for the terminal, this many columns become one, which stays while the others scroll. */
static uint32_t pinned(const Saved *saved, int32_t width) {
    const bool pins = saved->naming > 1 && saved->full_width > width && saved->name_width <= width * 3 / 5;
    return pins ? saved->naming : 0;
}

static void show_table(View *view, uint32_t index) {
    Saved *const saved = own(view);
    saved->shown = index;
    display_free(&saved->display);
    saved->display = display_of(table_of(view), DISPLAY_WIDE);
    text_free(&saved->summary);
    summary_write(table_of(view), &saved->summary);
    measure(saved);
    saved->heading[0] = '\0';
    for (uint32_t i = 0; i < saved->opened.count; ++i) {
        APPEND(saved->heading, i == index ? "[%s] " : " %s  ", saved->opened.names[i].text);
    }
    view->cursor = (Cursor){0};
    list_lines(view);
}

static void move(App *app, View *view, Move move) {
    Saved *const saved = own(view);
    const int32_t scrolling = (int32_t)(saved->display.table.width - pinned(saved, app->width));
    Cursor *const cursor = &view->cursor;
    if (view->stale) {
        list_lines(view);
    }
    cursor->left = MAX(MIN(cursor->left + (move == MOVE_RIGHT) - (move == MOVE_LEFT), scrolling - 1), 0);
    (void)cursor_move(cursor, move, (int32_t)saved->lines.count);
}

/* `row` is SIZE_MAX for the headings. Returns the width that all its columns would take. */
static int32_t draw_row(const View *view, Rect line, size_t row, bool chosen) {
    const Saved *const saved = own(view);
    const Table *const shown = &saved->display.table;
    int32_t x = draw(line, 0, 0, STYLE_TITLE, "%c",
                     chosen                                     ? '>'
                     : row == SIZE_MAX && view->cursor.left > 0 ? '<'
                                                                : ' ');
    const uint32_t merged = pinned(saved, line.width);
    if (merged > 0) {
        x = draw(line, x, 0,
                 chosen            ? STYLE_CURSOR
                 : row == SIZE_MAX ? STYLE_TITLE
                                   : STYLE_PLAIN,
                 "%-*s", saved->name_width + GAP, row == SIZE_MAX ? NAME_HEADING : name_of(saved, row).text);
    }
    for (uint32_t i = merged + (uint32_t)view->cursor.left; i < shown->width; x += saved->widths[i++] + GAP) {
        const Column column = shown->columns[i];
        const char *const cell = row == SIZE_MAX ? COLUMNS[column].heading : table_get(shown, row, column);
        const Style style = chosen ? STYLE_CURSOR : row == SIZE_MAX ? STYLE_TITLE : style_of_word(cell);
        const int32_t indent = column_is_numeric(column) ? MAX(saved->widths[i] - (int32_t)strlen(cell), 0) : 0;
        (void)draw(line, x, 0, style, "%*s", saved->widths[i] + GAP, "");
        if (!column_is_numeric(column) || x + saved->widths[i] <= line.width) { /* half a number is another number */
            (void)draw_within(line, x + indent, 0, style, saved->widths[i], cell);
        }
    }
    return x - GAP;
}

static void describe_row(const View *view, Text *out) {
    const Saved *const saved = own(view);
    const Table *const shown = &saved->display.table;
    for (uint32_t i = 0; saved->lines.count > 0 && i < shown->width; ++i) {
        const char *const cell =
            table_get(shown, *LIST_AT(&saved->lines, const size_t, view->cursor.row), shown->columns[i]);
        if (*cell != '\0') {
            text_printf(out, "%.13s\t%s\n", COLUMNS[shown->columns[i]].heading, cell);
        }
    }
}

/* A table's lines are cut, since they cannot be read once wrapped. */
static void draw_report(Rect pane, const char *report) {
    for (int32_t y = 0; *report != '\0' && y < pane.height;) {
        const int32_t length = (int32_t)strcspn(report, "\n");
        Text line = {0};
        text_printf(&line, "%.*s", *report == '|' ? MIN(length, pane.width) : length, report);
        y += draw_paragraphs(rect_rows(pane, y, pane.height), 0, STYLE_PLAIN, text_string(&line));
        text_free(&line);
        report += length + (report[length] == '\n');
    }
}

static void draw_details(const View *view, Rect rest) {
    const Saved *const saved = own(view);
    const bool beside = rest.width >= 2 * LEAST_PANE_WIDTH && saved->summary.length > 0;
    Text text = {0};
    Rect below = rest;
    if (saved->summary.length > 0) {
        text_put(&text, text_string(&saved->summary));
        below = draw_pane(beside ? rect_column(rest, 0, 2) : rest, "Summary", &text, rest.height);
    }
    const Rect pane = beside ? rect_column(rest, 1, 2) : below;
    if (saved->lines.count > 0 && pane.height > 1) {
        describe_row(view, &text);
        const int32_t left = draw_pane(pane, "This row", &text, pane.height).height;
        below.height = MIN(below.height, left);
    }
    rest = rect_rows(rest, rest.height - below.height, rest.height);
    if (saved->opened.report.length > 0 && rest.height > 1) {
        draw_report(draw_title(rest, "Report; m shows all of it"), saved->opened.report.bytes);
    }
}

static void draw_view(App *app, View *view, Rect body) {
    const Saved *const saved = own(view);
    Cursor *const cursor = &view->cursor;
    move(app, view, MOVE_NONE);
    const int32_t count = (int32_t)saved->lines.count;
    const int32_t height = MIN(MAX(count, 1) + 2, body.height - MAX(LEAST_DETAIL_LINES, body.height / 4));
    (void)draw(body, 1, 0, STYLE_FAINT, "%zu row%s%s%s", table_of(view)->rows, table_of(view)->rows == 1 ? "" : "s",
               saved->display.caption.length > 0 ? ": " : "", text_string(&saved->display.caption));
    if (draw_row(view, rect_rows(body, 1, 1), SIZE_MAX, false) > body.width) {
        (void)draw(body, body.width - 2, 1, STYLE_WARN, " >");
    }
    cursor->area = rect_rows(body, 2, height - 2);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    for (int32_t line = cursor->top; line < MIN(count, cursor->top + cursor->area.height); ++line) {
        (void)draw_row(view, rect_rows(cursor->area, line - cursor->top, 1),
                       *LIST_AT(&saved->lines, const size_t, line), line == cursor->row);
    }
    if (count == 0) {
        const char *const empty = table_of(view)->kind == &DIFF_TABLE ? "Nothing changed." : "It is empty.";
        (void)draw(cursor->area, 1, 0, STYLE_PLAIN, "%s",
                   saved->display.table.rows > 0 ? "Nothing passes the filter." : empty);
    }
    draw_details(view, rect_rows(body, height, body.height));
}

static void show_row(App *app, View *view) {
    Text *const page = app_page(app, own(view)->opened.names[own(view)->shown].text);
    describe_row(view, page);
    text_printf(page, "\n%s", text_string(&own(view)->summary));
    if (own(view)->lines.count > 0) {
        saved_put_sass(&own(view)->opened, &own(view)->display.table,
                       *LIST_AT(&own(view)->lines, const size_t, view->cursor.row), page);
    }
}

static void show_report(App *app, View *view) {
    if (own(view)->opened.report.length == 0) {
        app_say(app, STYLE_WARN, "Only the folder of a review or a sign-off has a report.");
    } else {
        text_put(app_page(app, "Report"), own(view)->opened.report.bytes);
    }
}

static void next_table(App *app, View *view) {
    (void)app;
    show_table(view, (own(view)->shown + 1) % own(view)->opened.count);
}

static void previous_table(App *app, View *view) {
    (void)app;
    show_table(view, (own(view)->shown + own(view)->opened.count - 1) % own(view)->opened.count);
}

static void close_view(View *view) {
    Saved *const saved = own(view);
    saved_free(&saved->opened);
    display_free(&saved->display);
    text_free(&view->command);
    table_free(&view->cards);
    text_free(&saved->summary);
    list_free(&saved->lines);
}

static void browse(App *app, View *view, SavedTables *opened, const char *command) {
    close_view(view);
    view->cards = saved_copy_cards(opened);
    own(view)->opened = *opened;
    *opened = (SavedTables){0};
    text_put(&view->command, command);
    view->filter[0] = '\0';
    view->hidden = false;
    view->heading = own(view)->heading;
    show_table(view, 0);
    app_show(app, view);
}

static bool make_table(App *app, View *view, Table *table, Error *error) {
    (void)app;
    *table = table_copy(table_of(view));
    return table_ok(table, error) && (!table_is_from_nvbench(table) ||
                                      FAIL(error, ERROR_INPUT, "NVBench's results are only compared, not written."));
}

static const Binding bindings[] = {
    {RANK_MAIN, ']', "next table", "the next of the tables on the second line; Left and Right scroll it", next_table},
    {RANK_MAIN, INPUT_ENTER, "details", "this row, the summary, and a kernel's diff", show_row},
    {RANK_MAIN, 'm', "report", "the report of a review or a sign-off", show_report},
    {RANK_RARE, '[', NULL, "the table before", previous_table},
    {RANK_COUNT},
};

const ViewOps SAVED_VIEW = {.title = "Saved",
                            .command = COMMAND_SHOW,
                            .traits = TRAIT_FILTERS | TRAIT_STARTS_HIDDEN,
                            .state_bytes = sizeof(Saved),
                            .bindings = bindings,
                            .draw = draw_view,
                            .move = move,
                            .close = close_view,
                            .table = make_table,
                            .browse = browse};

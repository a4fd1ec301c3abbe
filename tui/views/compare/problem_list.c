/* Lists a comparison as a line for each problem, with each contestant's time, verdict and speed side by side. */
#include "engine/jobs/compare/compare.h"
#include "engine/table/display.h"
#include "tui/views/compare/compare.h"
#include "util/memory.h"

#include <math.h>

static const Column not_in_labels[] = {COLUMN_INCLUSIVE, COLUMN_INIT,  COLUMN_SM,
                                       COLUMN_OFFSET,    COLUMN_CACHE, COLUMN_INPUT};

size_t problem_list_end(const Table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->rows && table_rows_agree(table, first, end, ROLES_OF_CASE) &&
           rows_of_same_card(table, first, end) && table_cells_agree(table, first, end, COLUMN_REF) &&
           table_cells_agree(table, first, end, COLUMN_REF_US) && !table_cells_agree(table, first, end, COLUMN_CMP)) {
        ++end;
    }
    return end;
}

/* Returns PRIMITIVE_COUNT for a primitive that this release lacks. */
static uint32_t primitive_of(const Table *table, size_t row) {
    uint32_t primitive = 0;
    return names_find(&PRIMITIVE_NAMES, table_get(table, row, COLUMN_PRIMITIVE), &primitive) ? primitive
                                                                                             : PRIMITIVE_COUNT;
}

static void find_densities(ProblemList *list) {
    const Table *const table = list->table;
    size_t last[PRIMITIVE_COUNT + 1] = {0}; /* one more than the row */
    for (size_t row = 0; row < table->rows; ++row) {
        const uint32_t primitive = primitive_of(table, row);
        list->has_densities[primitive] |=
            last[primitive] > 0 && !table_rows_agree(table, last[primitive] - 1, row, ROLE_DATA);
        last[primitive] = row + 1;
    }
}

/* The label has all that tells the line from others, but its size. */
static CardLabel label_of(const ProblemList *list, size_t first) {
    CardLabel label = {""};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Column column = column_of_field(id);
        const bool in_header = id == FIELD_PRIMITIVE ? !list->varies[column]
                                                     : FIELDS[id].role == FIELD_ROLE_DATA &&
                                                           !list->has_densities[primitive_of(list->table, first)];
        field_word(id, &FIELDS[id].label, in_header ? "" : table_get(list->table, first, column), label.text,
                   sizeof label.text);
    }
    for (size_t i = 0; i < COUNT_OF(not_in_labels); ++i) {
        const char *const cell = table_get(list->table, first, not_in_labels[i]);
        if (list->varies[not_in_labels[i]] && *cell != '\0' && strcmp(cell, "false") != 0) {
            APPEND(label.text, " %s%s%s", COLUMNS[not_in_labels[i]].name, strcmp(cell, "true") != 0 ? " " : "",
                   strcmp(cell, "true") != 0 ? cell : "");
        }
    }
    APPEND(label.text, "%s", card_mark(list->cards, list->table, first).text);
    memmove(label.text, label.text + (label.text[0] == ' '), strlen(label.text) + (label.text[0] != ' '));
    return label;
}

/* A contestant may be set against its namesake, so the two sides' names are kept apart. */
TimePlace problem_list_find(const ProblemList *list, size_t first, size_t contestant) {
    const ContestantColumn *const wanted = LIST_AT(&list->columns, const ContestantColumn, contestant);
    for (size_t row = first, end = problem_list_end(list->table, first); row < end; ++row) {
        if (strncmp(table_get(list->table, row, column_of(wanted->side, COLUMN_REF)), wanted->name.text,
                    sizeof wanted->name.text - 1) == 0) {
            return (TimePlace){true, row, wanted->side};
        }
    }
    return (TimePlace){false, first, wanted->side};
}

static void list_names(ProblemList *list) {
    const Table *const table = list->table;
    bool repeats = true;
    uint32_t algorithms = 0;
    for (size_t first = 0; repeats && first < table->rows; first = problem_list_end(table, first)) {
        repeats = series_repeats_selected(&(Series){table, first, problem_list_end(table, first)});
    }
    list->columns.count = 0;
    for (size_t entry = 0; entry < SIDE_COUNT * table->rows; ++entry) {
        const Side side = (Side)(entry / table->rows);
        const ContestantColumn found = {
            short_printf("%s", table_get(table, entry % table->rows, column_of(side, COLUMN_REF))), side};
        bool fresh = !repeats || !text_same(found.name.text, "selected");
        for (size_t i = list->columns.count; fresh && i-- > 0;) {
            const ContestantColumn *const known = LIST_AT(&list->columns, const ContestantColumn, i);
            fresh = known->side != side || strcmp(known->name.text, found.name.text) != 0;
        }
        if (fresh) {
            uint32_t algorithm = 0;
            LIST_PUSH(&list->columns, found);
            algorithms |= names_find(&ALGORITHM_NAMES, found.name.text, &algorithm) ? 1U << algorithm : 0;
        }
    }
    list->has_both = algorithms == (1U << ALGORITHM_COUNT) - 1 && list->columns.count > ALGORITHM_COUNT;
}

/* Contestants are on every line, so their names are left out: "select" would find "selected". */
static bool passes(const ProblemList *list, size_t first, const char *filter) {
    const Table *const table = list->table;
    char text[2048];
    FORMAT(text, "%s %s %s", row_label(table, first).text, label_of(list, first).text, row_size(table, first).text);
    for (size_t row = first, end = problem_list_end(table, first); row < end; ++row) {
        APPEND(text, " %s", table_get(table, row, COLUMN_STATUS));
    }
    return filter_accepts(filter, text);
}

void problem_list_make(ProblemList *list, const Table *table, const char *filter, List *lines) {
    *list = (ProblemList){table, list->columns, .cards = card_marks_of(table)};
    list_names(list);
    find_densities(list);
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        list->varies[column] = (COLUMNS[column].role & ROLES_OF_CASE) != 0 && rows_differ_in(table, column);
    }
    for (size_t row = 0; row < table->rows; ++row) { /* an absent value differs from a given one too */
        list->varies[COLUMN_INIT] |= !table_cells_agree(table, 0, row, COLUMN_INIT);
        list->varies[COLUMN_INPUT] |= !table_cells_agree(table, 0, row, COLUMN_INPUT);
    }
    for (size_t first = 0; first < table->rows; first = problem_list_end(table, first)) {
        if (*filter == '\0' || passes(list, first, filter)) {
            LIST_PUSH(lines, first);
            list->label_width = MAX(list->label_width, (int32_t)strlen(label_of(list, first).text));
            list->size_width = MAX(list->size_width, (int32_t)strlen(row_size(table, first).text));
        }
    }
}

static const char LEGEND[] = "*selected  +FAST -SLOW =SAME ?UNSURE";

enum {
    LEGEND_WIDTH = sizeof LEGEND - 1,
    SHORT_LEGEND_WIDTH = sizeof "*selected  +FAST -SLOW" - 1,
    SELECTED_WIDTH = sizeof "*selected" - 1,
    MARKS_WIDTH = 2,
    TIME_WIDTH = 7,
    DUEL_WIDTH = 7,
    LEAST_CELL = 12,
    WORDED_CELL = 20,
    FULL_CELL = 28,
    WIDE_CELL = 34,
    MOST_CELL = 48
};

/* A label too long for its line would look like its neighbours, so it keeps its end and loses its middle. */
static int32_t label_width(const ProblemList *list, int32_t pane_width) {
    return MIN(list->label_width, pane_width - MARKS_WIDTH - list->size_width - 2 - LEAST_CELL);
}

static int32_t cells_x(const ProblemList *list, int32_t pane_width) {
    return MARKS_WIDTH + label_width(list, pane_width) + 1 + list->size_width + 1;
}

static int32_t cell_width(const ProblemList *list, int32_t pane_width) {
    const int32_t room = MAX(pane_width - cells_x(list, pane_width) - (list->has_both ? DUEL_WIDTH : 0), LEAST_CELL);
    const int32_t fitting = MAX(MIN((int32_t)list->columns.count, room / LEAST_CELL), 1);
    return MIN(room / fitting, MOST_CELL);
}

int32_t problem_list_width(const ProblemList *list) {
    return cells_x(list, INT16_MAX) + (int32_t)MIN(list->columns.count, 100) * WIDE_CELL +
           (list->has_both ? DUEL_WIDTH : 0);
}

int32_t problem_list_column_at(const ProblemList *list, const Cursor *cursor, int32_t x) {
    const int32_t start = cells_x(list, cursor->area.width);
    return x < start ? cursor->column : cursor->left + (x - start) / cell_width(list, cursor->area.width);
}

/* The time keeps three digits, so that every cell has room for its bar. */
static ShortText short_time(double us) {
    const double shown = us < 999.5 ? us : us / 1000;
    return short_printf("%.*f %s", shown < 9.995 ? 2 : shown < 99.95 ? 1 : 0, shown, us < 999.5 ? "us" : "ms");
}

static ShortText verdict_text(const Table *table, size_t row, int32_t width) {
    static const char *const signs[][2] = {{"FAST", "+"}, {"SLOW", "-"}, {"SAME", "="}, {"UNSURE", "?"}};
    const char *const status = table_get(table, row, COLUMN_STATUS);
    const double percent = table_real(table, row, COLUMN_DIFF_PCT);
    for (size_t i = 0; width < WORDED_CELL && i < COUNT_OF(signs); ++i) {
        if (text_same(status, signs[i][0])) {
            return short_printf("%s", signs[i][1]);
        }
    }
    if (width >= FULL_CELL && isfinite(percent)) {
        return short_printf("%+4.0f%% %s", percent, status);
    }
    return short_printf("%s", width >= WORDED_CELL ? status : "");
}

/* A full bar is the speed of a copy, or of a contestant that beats it. */
static double full_speed(const Table *table, size_t first) {
    double most = fmax(table_real(table, first, COLUMN_COPY_GBPS), table_real(table, first, COLUMN_REF_GBPS));
    for (size_t row = first, end = problem_list_end(table, first); row < end; ++row) {
        most = fmax(most, table_real(table, row, COLUMN_CMP_GBPS));
    }
    return most;
}

static void draw_cell(Rect cell, const Table *table, size_t first, TimePlace place, bool chosen) {
    const char *const check = table_get(table, place.row, column_of(place.side, COLUMN_REF_CHECK));
    const char *const name = table_get(table, place.row, column_of(place.side, COLUMN_REF));
    const double us = table_real(table, place.row, column_of(place.side, COLUMN_REF_US));
    const int32_t verdict_width = cell.width >= FULL_CELL ? 12 : cell.width >= WORDED_CELL ? 6 : 1;
    (void)draw(cell, 0, 0, STYLE_FAINT, "%s", glyph(GLYPH_AXIS));
    if (!place.found || isnan(us)) {
        const char *const word = !place.found ? "" : text_same(check, "PASS") ? "no time" : check;
        (void)draw(cell, 1, 0, chosen ? STYLE_CURSOR : style_of_word(word), "%*s", TIME_WIDTH, word);
        return;
    }
    const ShortText time = short_time(us);
    const bool is_selected = table_is(table, place.row, COLUMN_SELECTED, name);
    const int32_t x = draw(cell, draw(cell, 1, 0, chosen ? STYLE_CURSOR : STYLE_PLAIN, "%*s", TIME_WIDTH, time.text), 0,
                           STYLE_TITLE, "%c", is_selected ? '*' : ' ');
    const int32_t bar = cell.width - x - verdict_width - (verdict_width > 1);
    draw_fine_bar(cell, x, 0, style_of_word(name),
                  table_real(table, place.row, column_of(place.side, COLUMN_REF_GBPS)) / full_speed(table, first), bar);
    if (place.side == SIDE_CMP) {
        (void)draw(cell, cell.width - verdict_width, 0, style_of_word(table_get(table, place.row, COLUMN_STATUS)), "%s",
                   verdict_text(table, place.row, cell.width).text);
    }
}

/* How much longer lookahead takes than lookback. */
static void draw_duel(Rect line, int32_t x, const Table *table, size_t first) {
    const Series series = {table, first, problem_list_end(table, first)};
    Statistics back;
    Statistics ahead;
    x = draw(line, x, 0, STYLE_FAINT, "%s", glyph(GLYPH_AXIS));
    if (series_times(&series, first, "lookback", &back) && series_times(&series, first, "lookahead", &ahead)) {
        const Verdict verdict =
            statistics_compare(&back, &ahead, table_real(table, first, COLUMN_THRESHOLD_PCT)).verdict;
        (void)draw(line, x, 0, style_of_word(names_at(&VERDICT_NAMES, verdict)), "%+5.0f%%",
                   100 * (ahead.median / back.median - 1));
    }
}

static void draw_label(Rect line, const ProblemList *list, size_t first, bool chosen) {
    const Series series = series_around(list->table, first);
    const CardLabel label = label_of(list, first);
    const int32_t width = label_width(list, line.width);
    const int32_t length = (int32_t)strlen(label.text);
    const Style style = chosen ? STYLE_CURSOR : STYLE_PLAIN;
    (void)draw(line, 0, 0, STYLE_TITLE, "%c", chosen ? '>' : ' ');
    (void)draw(line, 1, 0, STYLE_BAD, "%c", series_winner(&series, first).selected_lost ? '!' : ' ');
    const int32_t x = length <= width ? draw(line, MARKS_WIDTH, 0, style, "%-*s", width, label.text)
                                      : draw(line, MARKS_WIDTH, 0, style, "%.*s..%s", width / 2 - 2, label.text,
                                             label.text + length - (width - width / 2));
    (void)draw(line, x, 0, style, " %*s", list->size_width, row_size(list->table, first).text);
}

void problem_list_draw(Rect pane, const ProblemList *list, const List *lines, Cursor *cursor) {
    const int32_t count = (int32_t)list->columns.count;
    const int32_t start = cells_x(list, pane.width);
    const int32_t width = cell_width(list, pane.width);
    const int32_t room = MAX(MIN((pane.width - start - (list->has_both ? DUEL_WIDTH : 0)) / width, count), 1);
    cursor->area = rect_rows(pane, 1, pane.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, (int32_t)lines->count);
    cursor->left = layout_scroll(cursor->left, cursor->column, room, count);
    if (room < count) {
        (void)draw(pane, 1, 0, STYLE_WARN, "%d of %d; Left, Right", room, count);
    } else {
        const int32_t shown = width >= WORDED_CELL   ? SELECTED_WIDTH
                              : start > LEGEND_WIDTH ? LEGEND_WIDTH
                                                     : SHORT_LEGEND_WIDTH;
        (void)draw((Rect){pane.x, pane.y, start, 1}, 1, 0, STYLE_FAINT, "%.*s", shown, LEGEND);
    }
    (void)draw(pane, start + room * width + 1, 0, STYLE_TITLE, "%s", list->has_both ? "A vs B" : "");
    for (int32_t i = 0; i < room; ++i) {
        const ContestantColumn *const column = LIST_AT(&list->columns, const ContestantColumn, cursor->left + i);
        const Rect heading = {pane.x + start + i * width, pane.y, width, 1};
        const int32_t x = draw_within(heading, 1, 0, STYLE_TITLE, width - 1, column->name.text);
        (void)draw(heading, x, 0, STYLE_FAINT, "%s", column->side == SIDE_REF && x + 6 <= width ? " (ref)" : "");
    }
    for (int32_t line = cursor->top; line < MIN((int32_t)lines->count, cursor->top + cursor->area.height); ++line) {
        const size_t first = *LIST_AT(lines, const size_t, line);
        const Rect row = rect_rows(cursor->area, line - cursor->top, 1);
        draw_label(row, list, first, line == cursor->row);
        if (list->has_both) {
            draw_duel(row, start + room * width, list->table, first);
        }
        for (int32_t i = 0; i < room; ++i) {
            const int32_t column = cursor->left + i;
            draw_cell((Rect){row.x + start + i * width, row.y, width, 1}, list->table, first,
                      problem_list_find(list, first, (size_t)column), line == cursor->row && column == cursor->column);
        }
    }
}

#include "tui/views/compare/lineup.h"

#include "engine/table/order.h"

static const Column not_in_labels[] = {COLUMN_INCLUSIVE, COLUMN_INIT,  COLUMN_SM,
                                       COLUMN_OFFSET,    COLUMN_CACHE, COLUMN_INPUT};

size_t lineup_end(const Table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->rows && table_cells_agree(table, first, end, COLUMN_N) &&
           table_rows_agree(table, first, end, ROLES_OF_CASE) && rows_of_same_card(table, first, end) &&
           table_cells_agree(table, first, end, COLUMN_REF) && table_cells_agree(table, first, end, COLUMN_REF_US) &&
           !table_cells_agree(table, first, end, COLUMN_CMP)) {
        ++end;
    }
    return end;
}

/* PRIMITIVE_COUNT for one that this release lacks. */
static uint32_t primitive_of(const Table *table, size_t row) {
    uint32_t primitive = 0;
    return names_find(&PRIMITIVE_NAMES, table_get(table, row, COLUMN_PRIMITIVE), &primitive) ? primitive
                                                                                             : PRIMITIVE_COUNT;
}

static void find_densities(Lineup *lineup) {
    const Table *const table = lineup->table;
    size_t last[PRIMITIVE_COUNT + 1] = {0}; /* one more than the row */
    for (size_t row = 0; row < table->rows; ++row) {
        const uint32_t primitive = primitive_of(table, row);
        lineup->has_densities[primitive] |=
            last[primitive] > 0 && !(table_cells_agree(table, last[primitive] - 1, row, COLUMN_MAX_RUN) &&
                                     table_cells_agree(table, last[primitive] - 1, row, COLUMN_KEEP));
        last[primitive] = row + 1;
    }
}

LineLabel lineup_label(const Lineup *lineup, size_t first) {
    LineLabel label = {""};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Column column = column_of_field(id);
        const bool in_header = id == FIELD_PRIMITIVE ? !lineup->varies[column]
                                                     : FIELDS[id].role == FIELD_ROLE_DATA &&
                                                           !lineup->has_densities[primitive_of(lineup->table, first)];
        field_word(id, &FIELDS[id].label, in_header ? "" : table_get(lineup->table, first, column), label.text,
                   sizeof label.text);
    }
    for (size_t i = 0; i < COUNT_OF(not_in_labels); ++i) {
        const char *const cell = table_get(lineup->table, first, not_in_labels[i]);
        if (lineup->varies[not_in_labels[i]] && *cell != '\0' && strcmp(cell, "false") != 0) {
            APPEND(label.text, " %s%s%s", COLUMNS[not_in_labels[i]].name, strcmp(cell, "true") != 0 ? " " : "",
                   strcmp(cell, "true") != 0 ? cell : "");
        }
    }
    APPEND(label.text, "%s", card_mark(lineup->cards, lineup->table, first).text);
    memmove(label.text, label.text + (label.text[0] == ' '), strlen(label.text) + (label.text[0] != ' '));
    return label;
}

/* A contestant may be set against its namesake, so the two sides' names are kept apart. */
TimePlace lineup_find(const Lineup *lineup, size_t first, size_t contestant) {
    const LineupColumn *const wanted = LIST_AT(&lineup->columns, const LineupColumn, contestant);
    for (size_t row = first, end = lineup_end(lineup->table, first); row < end; ++row) {
        if (strncmp(table_get(lineup->table, row, column_of(wanted->side, COLUMN_REF)), wanted->name.text,
                    sizeof wanted->name.text - 1) == 0) {
            return (TimePlace){true, row, wanted->side};
        }
    }
    return (TimePlace){false, first, wanted->side};
}

static void list_names(Lineup *lineup) {
    const Table *const table = lineup->table;
    lineup->columns.count = 0;
    for (size_t entry = 0; entry < SIDE_COUNT * table->rows; ++entry) {
        const Side side = (Side)(entry / table->rows);
        const LineupColumn found = {
            short_printf("%s", table_get(table, entry % table->rows, column_of(side, COLUMN_REF))), side};
        bool fresh = true;
        for (size_t i = lineup->columns.count; fresh && i-- > 0;) {
            const LineupColumn *const known = LIST_AT(&lineup->columns, const LineupColumn, i);
            fresh = known->side != side || strcmp(known->name.text, found.name.text) != 0;
        }
        (void)(fresh && LIST_ADD(&lineup->columns, found, &(Error){0}));
    }
}

/* Contestants are on every line, so their names are left out: "select" would find "selected". */
static bool passes(const Lineup *lineup, size_t first, const char *filter) {
    const Table *const table = lineup->table;
    char text[2048];
    FORMAT(text, "%s %s %s", row_label(table, first).text, lineup_label(lineup, first).text,
           row_size(table, first).text);
    for (size_t row = first, end = lineup_end(table, first); row < end; ++row) {
        APPEND(text, " %s", table_get(table, row, COLUMN_STATUS));
    }
    return filter_accepts(filter, text);
}

void lineup_make(Lineup *lineup, const Table *table, const char *filter, List *lines) {
    *lineup = (Lineup){table, lineup->columns, .cards = card_marks_of(table)};
    list_names(lineup);
    find_densities(lineup);
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        lineup->varies[column] = (COLUMNS[column].role & ROLES_OF_CASE) != 0 && rows_differ_in(table, column);
    }
    for (size_t row = 0; row < table->rows; ++row) { /* an absent value differs from a given one too */
        lineup->varies[COLUMN_INIT] |= !table_cells_agree(table, 0, row, COLUMN_INIT);
        lineup->varies[COLUMN_INPUT] |= !table_cells_agree(table, 0, row, COLUMN_INPUT);
    }
    for (size_t first = 0; first < table->rows; first = lineup_end(table, first)) {
        if ((*filter == '\0' || passes(lineup, first, filter)) && LIST_ADD(lines, first, &(Error){0})) {
            lineup->label_width = MAX(lineup->label_width, (int32_t)strlen(lineup_label(lineup, first).text));
            lineup->size_width = MAX(lineup->size_width, (int32_t)strlen(row_size(table, first).text));
        }
    }
}

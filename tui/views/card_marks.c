#include "tui/views/card_marks.h"

/* Virtual machines often share a name, and then their cards' numbers too. */
static bool has_namesakes(const Table *table) {
    List cards = {0}; /* of size_t: the first row of each */
    bool found = false;
    for (size_t row = 0; !found && row < table->rows; ++row) {
        bool known = row > 0 && rows_of_same_card(table, row - 1, row);
        for (size_t i = 0; !known && i < cards.count; ++i) {
            const size_t other = *LIST_AT(&cards, const size_t, i);
            known = rows_of_same_card(table, other, row);
            found |= !known && table_cells_agree(table, other, row, COLUMN_HOST) &&
                     table_cells_agree(table, other, row, COLUMN_DEVICE) &&
                     table_cells_agree(table, other, row, COLUMN_DEVICE_ID);
        }
        (void)(known || LIST_ADD(&cards, row, &(Error){0}));
    }
    list_free(&cards);
    return found;
}

CardMarks card_marks_of(const Table *table) {
    return (CardMarks){rows_differ_in(table, COLUMN_DEVICE), rows_differ_in(table, COLUMN_DEVICE_ID),
                       rows_differ_in(table, COLUMN_HOST), has_namesakes(table)};
}

CardLabel card_mark(CardMarks marks, const Table *table, size_t row) {
    const char *const model = table_get(table, row, COLUMN_DEVICE);
    CardLabel label = {""};
    if (marks.by_model) {
        APPEND(label.text, " %s", model + (strncmp(model, "NVIDIA ", strlen("NVIDIA ")) == 0 ? strlen("NVIDIA ") : 0));
    }
    if (marks.by_number) {
        APPEND(label.text, " GPU %s", table_get(table, row, COLUMN_DEVICE_ID));
    }
    if (marks.by_host) {
        APPEND(label.text, " of %s", table_get(table, row, COLUMN_HOST));
    }
    if (marks.by_uuid) {
        APPEND(label.text, " %.12s", table_get(table, row, COLUMN_UUID));
    }
    return label;
}

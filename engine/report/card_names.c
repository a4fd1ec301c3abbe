#include "engine/report/summary.h"

const char *model_without_maker(const char *model) {
    static const char maker[] = "NVIDIA ";
    return strncmp(model, maker, strlen(maker)) == 0 ? model + strlen(maker) : model;
}

/* Namesakes are two cards with one host name and one number, as in virtual machines that share a name. */
static bool are_namesakes(const Table *table, size_t a, size_t b) {
    return !table_cells_agree(table, a, b, COLUMN_UUID) && table_cells_agree(table, a, b, COLUMN_HOST) &&
           table_cells_agree(table, a, b, COLUMN_DEVICE_ID);
}

const char *row_device(const Table *table, size_t row) {
    return table_filled(table, row, COLUMN_DEVICE) ? table_get(table, row, COLUMN_DEVICE) : "unseen GPUs";
}

static bool has_namesake(const Table *table, size_t row) {
    bool found = false;
    for (size_t other = 0; !found && other < table->rows; ++other) {
        found = are_namesakes(table, row, other);
    }
    return found && table_filled(table, row, COLUMN_DEVICE_ID);
}

CardLabel row_card(const Table *table, size_t row) {
    CardLabel label = {""};
    const bool of_hosts = rows_differ_in(table, COLUMN_HOST);
    if (of_hosts || table->kind->rows_are_cards || rows_differ_in(table, COLUMN_UUID)) {
        const bool numbered = table_filled(table, row, COLUMN_DEVICE_ID);
        FORMAT(label.text, "%s%s", numbered ? "GPU " : "",
               numbered ? table_get(table, row, COLUMN_DEVICE_ID) : row_device(table, row));
    }
    if (of_hosts) {
        APPEND(label.text, " of %s", table_get(table, row, COLUMN_HOST));
    }
    if (label.text[0] != '\0' && has_namesake(table, row)) {
        APPEND(label.text, " (%.12s)", table_get(table, row, COLUMN_UUID));
    }
    return label;
}

CardLabel row_title(const Table *table, size_t row) {
    const CardLabel card = row_card(table, row);
    CardLabel title;
    FORMAT(title.text, "%s%s%s", card.text, card.text[0] != '\0' ? ": " : "", row_label(table, row).text);
    if (rows_differ_in(table, COLUMN_SM)) {
        APPEND(title.text, ", sm_%s", table_get(table, row, COLUMN_SM));
    }
    return title;
}

/* Cards of different models do not count, since a mark then names the model. */
static bool any_namesakes(const Table *table) {
    List cards = rows_distinct(table, COLUMNS_OF(COLUMN_UUID, COLUMN_HOST), SIZE_MAX);
    const size_t *const rows = cards.items;
    bool found = false;
    for (size_t i = 0; i < cards.count; ++i) {
        for (size_t j = 0; !found && j < i; ++j) {
            found = are_namesakes(table, rows[j], rows[i]) && table_cells_agree(table, rows[j], rows[i], COLUMN_DEVICE);
        }
    }
    list_free(&cards);
    return found;
}

CardMarks card_marks_of(const Table *table) {
    return (CardMarks){rows_differ_in(table, COLUMN_DEVICE), rows_differ_in(table, COLUMN_DEVICE_ID),
                       rows_differ_in(table, COLUMN_HOST), any_namesakes(table)};
}

CardLabel card_mark(CardMarks marks, const Table *table, size_t row) {
    CardLabel label = {""};
    if (marks.by_model) {
        APPEND(label.text, " %s", model_without_maker(table_get(table, row, COLUMN_DEVICE)));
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

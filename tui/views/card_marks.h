/* The fewest words that tell a table's cards apart. */
#ifndef TUI_VIEWS_CARD_MARKS_H
#define TUI_VIEWS_CARD_MARKS_H

#include "engine/table/rows.h"

typedef struct {
    bool by_model, by_number, by_host, by_uuid;
} CardMarks;

CardMarks card_marks_of(const Table *table);

/* Each word has a space before it. It is empty if the table is of one card. */
CardLabel card_mark(CardMarks marks, const Table *table, size_t row);

#endif

/* Names the card of a row: in full for a report's sentences, and in the fewest words for a line of the screen. */
#ifndef ENGINE_REPORT_CARD_NAMES_H
#define ENGINE_REPORT_CARD_NAMES_H

#include "engine/table/rows.h"

typedef struct {
    char text[560];
} CardLabel;

/* "GPU 1 of node7", or "" where the table is only of work on one card. Where two machines share a name, the start of
 * the UUID follows. */
CardLabel row_card(const Table *table, size_t row);

/* Names the card and the row's problem: "GPU 1: scan i32 sum". */
CardLabel row_title(const Table *table, size_t row);

/* Its device's name, or "unseen GPUs" if it has none. */
const char *row_device(const Table *table, size_t row);

/* What it takes to tell a table's cards apart. */
typedef struct {
    bool by_model, by_number, by_host, by_uuid;
} CardMarks;

CardMarks card_marks_of(const Table *table);

/* The mark has only those words, each with a space before it. It is empty if the table is of one card. */
CardLabel card_mark(CardMarks marks, const Table *table, size_t row);

/* "H200" for "NVIDIA H200". */
const char *model_without_maker(const char *model);

#endif

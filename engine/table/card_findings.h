/* What a sign-off's table says, in words. */
#ifndef ENGINE_TABLE_CARD_FINDINGS_H
#define ENGINE_TABLE_CARD_FINDINGS_H

#include "engine/table/table.h"

/* Appends "8 cards on node7: 2 failed, 6 passed", without a line end. */
void cards_headline(const Table *cards, Text *out);

/* Appends a line for each card that did not pass, with lines for each card's notes, and for whatever only some have. */
void cards_list_findings(const Table *cards, Text *out);

#endif

/* Counts each machine's cards in a sign-off's table, since CUDA does not list a card that has dropped off the bus. */
#ifndef ENGINE_TABLE_HOSTS_H
#define ENGINE_TABLE_HOSTS_H

#include "engine/table/table.h"

/* How many cards the machine of `now`, which has a row, should have by an earlier table: as many as it had or missed
 * there, or if it is not there, the most of any machine with its models. 0 if the table cannot tell. */
size_t hosts_due(const Table *earlier, const Table *now);

/* Adds a gap for each machine that has fewer cards than another with its models, unless it stated its own count or a
 * gap already counts them. */
void hosts_add_gaps(Table *cards);

#endif

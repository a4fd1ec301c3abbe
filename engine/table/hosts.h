/* Compares the machines of a sign-off's table. It counts their cards, since CUDA does not list one that has dropped off
 * the bus. */
#ifndef ENGINE_TABLE_HOSTS_H
#define ENGINE_TABLE_HOSTS_H

#include "engine/table/table.h"

/* How many cards the machine of `now`, which has a row, should have by an earlier table: as many as it listed or missed
 * there, or if it is not there and `asks_like`, the most of any machine with its models. 0 if the table cannot tell. */
size_t hosts_due(const Table *earlier, const Table *now, bool asks_like);

/* For a cluster. Adds a gap for each machine with cards that were not checked, and for each that has fewer cards than
 * another with its models, unless it stated its own count or a gap already counts them. */
void hosts_add_gaps(Table *cards);

/* Appends "; dated 2026-01-05 to 2026-03-02", if the cards were signed off on different days. */
void hosts_put_dates(const Table *cards, Text *out);

/* Appends a line that names the hosts signed off more than a day before the latest, and one that names those with no
 * soak where others had one. */
void hosts_list_laggards(const Table *cards, Text *out);

#endif

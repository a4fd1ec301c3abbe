/* A sign-off's two tables: the cards (table.c), with their verdicts (row_verdicts.c) and their hosts (hosts.c), and the
 * soak (soak_table.c). */
#ifndef ENGINE_JOBS_SIGNOFF_TABLE_H
#define ENGINE_JOBS_SIGNOFF_TABLE_H

#include "engine/report/report.h"

extern const TableKind SIGNOFF_TABLE, SOAK_TABLE;

/* The verdicts run from best to worst, so the larger of two is the worse. */
typedef enum { CARD_PASS, CARD_INCOMPLETE, CARD_FAIL } CardVerdict;

extern const Names CARD_VERDICT_NAMES;

/* The share that a card must reach: of the best bandwidth of its model, and of its memory's rating. */
enum { CARDS_LEAST_PCT = 90, CARDS_LEAST_OF_PEAK_PCT = 65 };

/* A note with these words excuses the slowdowns of `throttle_during`. */
#define CARDS_NOT_UNDER_LOAD "while idle or as its clocks changed"

/* Each card that is slow beside its siblings, or beside an earlier sign-off, becomes a FAIL with the reason as its
 * `outlier`, and no verdict stays better than the row's own figures allow. `expected` may be NULL. */
void cards_weigh(Table *cards, const Table *expected);
void cards_reweigh(Table *cards); /* with no earlier sign-off, for cards that were read from a file */

/* Whether the table has a copy's bandwidth for a card of this name that did not fail. */
bool cards_know_model(const Table *cards, const char *name);

/* The note goes to the last row. */
void cards_add_note(Table *cards, const char *note);

/* Gives the last row that verdict and adds the reason, unless its verdict is as bad already. */
void cards_worsen(Table *cards, CardVerdict verdict, const char *reason);

/* Whether a row of a sign-off's timings has a time, in either algorithm. */
bool cards_is_timed(const Table *timings, size_t row);

/* A gap is an INCOMPLETE row with no device, which stands for cards of which nothing is known. `missing` counts them,
 * and is 0 if even that is unknown. */
void cards_add_gap(Table *cards, const char *host, const char *reason, size_t missing);

CardVerdict cards_verdict_at(const Table *cards, size_t row);

/* Returns the worst card's verdict, or INCOMPLETE if there is no card. */
CardVerdict cards_verdict(const Table *cards);

static inline bool row_is_gap(const Table *cards, size_t row) {
    return !table_filled(cards, row, COLUMN_DEVICE);
}

/* Appends a line for each card that did not pass, with lines for each card's notes, and for whatever only some have. */
void cards_list_findings(const Table *cards, Text *out);

/* How many cards the machine of `now`, which has a row, should have by an earlier table: as many as it listed or missed
 * there, or if it is not there and `asks_like`, the most of any machine with its models. 0 if the table cannot tell. */
size_t hosts_due(const Table *earlier, const Table *now, bool asks_like);

/* Adds to a cluster's cards a gap for each machine with cards that were not checked, and for each that has fewer cards
 * than another with its models, unless it stated its own count or a gap already counts them. */
void hosts_add_gaps(Table *cards);

/* Appends "; dated 2026-01-05 to 2026-03-02", if the cards were signed off on different days. */
void hosts_put_dates(const Table *cards, Text *out);

/* Appends a line that names the hosts signed off more than a day before the latest, and one that names those with no
 * soak where others had one. */
void hosts_list_stale_or_unsoaked(const Table *cards, Text *out);

#endif

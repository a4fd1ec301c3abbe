/* Reads a sign-off's table of cards: which are slower than others of their model, and the overall verdict. */
#ifndef ENGINE_TABLE_CARDS_H
#define ENGINE_TABLE_CARDS_H

#include "engine/table/table.h"

/* From best to worst. */
typedef enum { CARD_PASS, CARD_INCOMPLETE, CARD_FAIL } CardVerdict;

extern const Names CARD_VERDICT_NAMES;

/* The share that a card must reach: of the best bandwidth of its model, and of its memory's rating. */
enum { CARDS_LEAST_PCT = 90, CARDS_LEAST_OF_PEAK_PCT = 65 };

/* A note with these words excuses the slowdowns of `throttle_during`. */
#define CARDS_NOT_UNDER_LOAD "while idle or as its clocks changed"

/* A copy in which each card that is slow beside its siblings, or beside an earlier sign-off, is a FAIL with the reason
 * as its `outlier`, and no verdict is better than the row's own figures allow. `expected` may be NULL. */
Table cards_weigh(const Table *cards, const Table *expected);

/* The same in place, with no earlier sign-off: for cards that were read from a file. */
void cards_reweigh(Table *cards);

/* Whether the table has a copy's bandwidth for a card of this name that did not fail. */
bool cards_know_model(const Table *cards, const char *name);

/* To the last row. */
void cards_add_note(Table *cards, const char *note);

/* Gives the last row that verdict and adds the reason, unless its verdict is as bad already. */
void cards_worsen(Table *cards, CardVerdict verdict, const char *reason);

/* Whether a row of a sign-off's timings has a time, in either algorithm. */
bool cards_is_timed(const Table *timings, size_t row);

/* A gap is an INCOMPLETE row with no device, which stands for cards of which nothing is known. `missing` counts them,
 * and is 0 if even that is unknown. */
void cards_add_gap(Table *cards, const char *host, const char *reason, size_t missing);

/* Whether no row is INCOMPLETE. */
bool cards_are_complete(const Table *cards);

CardVerdict cards_verdict_at(const Table *cards, size_t row);

/* The worst; INCOMPLETE if there is no card. */
CardVerdict cards_verdict(const Table *cards);

#endif

/* What a sign-off leaves: the cards (table.c), with their verdicts (row_verdicts.c) and their hosts (hosts.c), the soak
 * (soak_table.c), and its folder and report. */
#ifndef ENGINE_JOBS_SIGNOFF_SAVED_H
#define ENGINE_JOBS_SIGNOFF_SAVED_H

#include "engine/report/report.h"
#include "engine/table/formats.h"

extern const TableKind SIGNOFF_TABLE, SOAK_TABLE;

/* The verdicts run from best to worst, so the larger of two is the worse. */
typedef enum { CARD_PASS, CARD_INCOMPLETE, CARD_FAIL } CardVerdict;

extern const Names CARD_VERDICT_NAMES;

/* The share that a card must reach: of the best bandwidth of its model, and of its memory's rating. */
enum { CARDS_LEAST_PCT = 90, CARDS_LEAST_OF_PEAK_PCT = 65 };

/* A note with these words excuses the slowdowns of `throttle_during`. */
#define CARDS_NOT_UNDER_LOAD "while idle or as its clocks changed"

/* A note with these words excuses a low `memory_checked_pct`. */
#define CARDS_SHARES_MEMORY "its memory is the host's"

/* Each card that is slow beside its siblings, or beside an earlier sign-off, becomes a FAIL with the reason as its
 * `outlier`, and no verdict stays better than the row's own figures allow. The baseline serves a card that has no like
 * in `expected`. Both may be NULL. */
void cards_weigh(Table *cards, const Table *expected, const Table *baseline);
void cards_reweigh(Table *cards); /* with no earlier sign-off, for cards that were read from a file */

/* The cards that we have signed off ourselves. */
Table cards_baseline(void);

/* links.c: a part of cards_weigh. The card is the last row of `weighed`. */
void links_weigh(const Table *cards, size_t row, const Table *expected, Table *weighed);

/* By NVML: an uncorrected error, a failed repair, an Xid of the hardware's or a link that went down. */
bool cards_report_hardware_error(const Table *cards, size_t row);

/* Whether the table has a copy's bandwidth for a card of this name that did not fail. */
bool cards_know_model(const Table *cards, const char *name);

/* The note goes to the last row, unless that has it already. */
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

/* One card's checks take some megabytes. So of more cards than this, only the worst are kept in detail. */
enum { CARDS_MOST_IN_DETAIL = 64 };

static inline bool cards_are_many(const Table *cards) {
    return table_count_filled(cards, COLUMN_DEVICE) > CARDS_MOST_IN_DETAIL;
}

/* Copies up to that many, in the order in which a reader would look: those that did not pass, and then the slowest. */
Table cards_worst(const Table *cards);

/* Appends a line for each card that did not pass, with lines for each card's notes, and for whatever only some have. */
void cards_list_findings(const Table *cards, Text *out);

/* How many cards the machine of `now`, which has a row, should have by an earlier table: as many as it listed or missed
 * there, or if it is not there and `asks_like`, the most of any machine with its models. 0 if the table cannot tell. */
size_t hosts_due(const Table *earlier, const Table *now, bool asks_like);

/* Adds to a cluster's cards a gap for each machine with cards that were not checked, and for each that has fewer cards
 * than another with its models, unless it stated its own count or a gap already counts them. */
void hosts_add_gaps(Table *cards);

/* A line for each machine, the worst first, if there are several. */
void hosts_put_summary(Report *report, const Table *cards);

/* Appends "; dated 2026-01-05 to 2026-03-02", if the cards were signed off on different days. */
void hosts_put_dates(const Table *cards, Text *out);

/* Appends a line that names the hosts signed off more than a day before the latest, and one that names those with no
 * soak where others had one. */
void hosts_list_stale_or_unsoaked(const Table *cards, Text *out);

typedef enum { SIGNOFF_CHECKS, SIGNOFF_SPEED, SIGNOFF_SOAK, SIGNOFF_PARTS, SIGNOFF_CARDS, SIGNOFF_TABLES } SignoffTable;

/* A sign-off leaves five tables, which a folder holds as CSV beside the two forms of its report. */
typedef struct {
    Table tables[SIGNOFF_TABLES];
} SignoffTables;

/* The names of the tables by SignoffTable, then of the report as Markdown and as a page, and of the checks' summary. */
extern const char *const SIGNOFF_FILES[SIGNOFF_TABLES + 3];

/* Their kinds by SignoffTable. A caller that reports errors reads with all kinds, so that a wrong file is named. */
extern const TableKind *const SIGNOFF_KINDS[SIGNOFF_TABLES + 1];

/* A folder has this file from when a sign-off begins until all of it is saved. Its first line is the host. */
#define SIGNOFF_UNFINISHED "UNFINISHED.txt"

SignoffTables signoff_tables_new(void);
void signoff_tables_free(SignoffTables *saved);

/* Whether the path is a sign-off's folder, or one of its tables, and the last run there has not ended. It then adds a
 * line. */
bool signoff_tables_warn_if_stale(const char *path, Text *warnings);

/* Joins the folders' rows into new tables, and weighs the cards against each other. A card that comes twice is
 * refused. An INCOMPLETE row stands for an unfinished folder, for one among several that is absent or cannot be read,
 * and among several for the cards that a host left out or lacks beside its like. No card's verdict is better than the
 * other tables bear out. If the cards are many, those tables keep only the rows of cards_worst. */
bool signoff_tables_read(SignoffTables *saved, const char *const *folders, uint32_t count, TableKinds kinds,
                         Error *error);

/* For a run that did not start: adds to the message that the folder's PASS is an earlier run's, if it has one. */
void signoff_tables_mention_pass(const char *folder, Error *error);

/* Reads a sign-off's folder, or its table of cards, and judges them by today's rules. The table is to be freed, even on
 * failure. */
bool signoff_tables_read_cards(Table *cards, const char *path, TableKinds kinds, Error *error);

/* In a format that is not Markdown or HTML, the report is only the table of cards, which a terminal gets after that of
 * hosts. */
bool signoff_report(const SignoffTables *saved, Format format, Text *out, Error *error);

/* The summary of a table, with a row for each of `cards` that did not pass if it is one of checks. There may be no
 * cards. `summary` is to be freed, even on failure. */
bool signoff_summarise(const Table *table, const Table *cards, Table *summary, Error *error);

/* Every file is written, even an empty table, so that none is left over from an earlier sign-off. */
bool signoff_write_folder(const SignoffTables *saved, const char *folder, Error *error);

#endif

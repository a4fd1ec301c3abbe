/* What a sign-off leaves: four tables, which a folder holds as CSV beside the two forms of its report. */
#ifndef ENGINE_JOBS_SIGNOFF_SAVED_H
#define ENGINE_JOBS_SIGNOFF_SAVED_H

#include "engine/jobs/signoff/table.h"
#include "engine/report/writer.h"
#include "engine/table/reader.h"

typedef enum { SIGNOFF_CHECKS, SIGNOFF_SPEED, SIGNOFF_SOAK, SIGNOFF_CARDS, SIGNOFF_PARTS } SignoffPart;

typedef struct {
    Table tables[SIGNOFF_PARTS];
} SignoffTables;

/* The names of the tables by SignoffPart, then of the report as Markdown and as a page. */
extern const char *const SIGNOFF_FILES[SIGNOFF_PARTS + 2];

/* Their kinds by SignoffPart. A caller that reports errors reads with all kinds, so that a wrong file is named. */
extern const TableKind *const SIGNOFF_KINDS[SIGNOFF_PARTS + 1];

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
 * other tables bear out. */
bool signoff_tables_read(SignoffTables *saved, const char *const *folders, uint32_t count, TableKinds kinds,
                         Error *error);

/* For a run that did not start: adds to the message that the folder's PASS is an earlier run's, if it has one. */
void signoff_tables_mention_pass(const char *folder, Error *error);

/* Reads a sign-off's folder, or its table of cards, and judges them by today's rules. The table is to be freed, even on
 * failure. */
bool signoff_tables_read_cards(Table *cards, const char *path, TableKinds kinds, Error *error);

/* In a format that is not Markdown or HTML, the report is only the table of cards. */
bool signoff_report(const SignoffTables *saved, Format format, Text *out, Error *error);

/* Every file is written, even an empty table, so that none is left over from an earlier sign-off. */
bool signoff_write_folder(const SignoffTables *saved, const char *folder, Error *error);

#endif

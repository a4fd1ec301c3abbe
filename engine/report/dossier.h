/* What a sign-off leaves: four tables, which a folder holds as CSV beside the two forms of its report. */
#ifndef ENGINE_REPORT_DOSSIER_H
#define ENGINE_REPORT_DOSSIER_H

#include "engine/table/table.h"

typedef enum { DOSSIER_CHECKS, DOSSIER_SPEED, DOSSIER_SOAK, DOSSIER_CARDS, DOSSIER_PARTS } DossierPart;

typedef struct {
    Table tables[DOSSIER_PARTS];
} Dossier;

/* The tables' by DossierPart, then the reports'. */
extern const char *const DOSSIER_FILES[DOSSIER_PARTS + 2];

Dossier dossier_new(void);
void dossier_free(Dossier *dossier);

/* Leaves a file that dossier_save removes, so that an earlier run's files cannot pass for those of one that was killed.
 */
bool dossier_mark_unfinished(const char *folder, const char *host, const char *date, Error *error);

/* Every file is written, even an empty table, so that none is left over from an earlier sign-off. */
bool dossier_save(const Dossier *dossier, const char *folder, Error *error);

/* Adds a folder's rows. A card that is there already is refused. An unfinished folder adds one INCOMPLETE row. */
bool dossier_add(Dossier *dossier, const char *folder, Error *error);

/* From a sign-off's folder, or from its table of cards. The table is to be freed, even on failure. */
bool dossier_read_cards(Table *cards, const char *path, Error *error);

#endif

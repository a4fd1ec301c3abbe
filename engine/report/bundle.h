/* The tables that some saved paths hold between them. */
#ifndef ENGINE_REPORT_BUNDLE_H
#define ENGINE_REPORT_BUNDLE_H

#include "engine/table/table.h"

enum { BUNDLE_MOST_TABLES = 4 };

/* What a review's folder holds: its tables by ReviewPart, then its report as Markdown and as a page. */
extern const char *const REVIEW_FILES[BUNDLE_MOST_TABLES + 2];

/* It starts as {0}. The first table is the one to show first. */
typedef struct {
    uint32_t count;
    Table tables[BUNDLE_MOST_TABLES];
    ShortText names[BUNDLE_MOST_TABLES];
    bool is_folder;
    Text report;   /* a review's or a sign-off's, in Markdown */
    Text warnings; /* lines */
} Bundle;

/* One saved result; two, which come after their diff; the folder of a review; or those of sign-offs.
 * The bundle is to be freed, even on failure. */
bool bundle_read(Bundle *bundle, const char *const *paths, uint32_t count, double threshold_percent, Error *error);
void bundle_free(Bundle *bundle);

#endif

/* Opens saved results: files and folders together, or those that the program carries with it. */
#ifndef ENGINE_SAVED_SAVED_H
#define ENGINE_SAVED_SAVED_H

#include "engine/table/table.h"
#include "util/files.h"

enum { SAVED_MOST_TABLES = 7 };

/* It starts as {0}. The first table is the one to show first. */
typedef struct {
    uint32_t count;
    Table tables[SAVED_MOST_TABLES];
    ShortText names[SAVED_MOST_TABLES];
    bool is_folder;
    Path folder;   /* that a review's tables are in */
    Text report;   /* a review's or a sign-off's, in Markdown */
    Text warnings; /* lines */
} SavedTables;

/* One saved result; two, which come after their diff; the folder of a review; or those of sign-offs.
 * They are to be freed, even on failure. */
bool saved_read(SavedTables *saved, const char *const *paths, uint32_t count, double threshold_percent, Error *error);
void saved_free(SavedTables *saved);

/* Those of the sign-offs whose folders were read; otherwise a table with no rows. */
Table saved_copy_cards(const SavedTables *saved);

/* Appends the diff of instructions that a row of machine code names, if it names one. */
void saved_put_sass(const SavedTables *saved, const Table *table, size_t row, Text *out);

/* The results that were recorded on an H100. */
typedef enum {
    RECORDED_NONE,
    RECORDED_VERIFY,
    RECORDED_WHY,
    RECORDED_COMPARE, /* of scan, scan_by_key and rle */
    RECORDED_FAMILY,  /* of the next five primitives */
    RECORDED_SWEEP,   /* of one scan, at every power of two */
} Recorded;

bool table_recorded(Table *table, Recorded which, Error *error);

/* The folders that commands fill. A review and a sign-off use some of the same file names. */
typedef enum { FOLDER_REVIEW, FOLDER_SIGNOFF, FOLDER_KINDS } FolderKind;

bool folder_is_review(const char *folder);

/* Refuses a folder of the other kind, and one in which a file that no run of this kind wrote would be replaced. It
 * changes nothing, and the folder need not exist. */
bool folder_check_kind(const char *folder, FolderKind kind, Error *error);

/* Refuses a file that is one of a sign-off's own. */
bool folder_check_file(const char *path, Error *error);

#endif

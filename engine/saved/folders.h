/* The folders that commands fill. A review and a sign-off use some of the same file names. */
#ifndef ENGINE_SAVED_FOLDERS_H
#define ENGINE_SAVED_FOLDERS_H

#include "util/error.h"

typedef enum { FOLDER_REVIEW, FOLDER_SIGNOFF, FOLDER_KINDS } FolderKind;

/* Refuses a folder of the other kind, and one in which a file that no run of this kind wrote would be replaced. It
 * changes nothing, and the folder need not exist. */
bool folder_check_kind(const char *folder, FolderKind kind, Error *error);

/* Refuses a file that is one of a sign-off's own. */
bool folder_check_file(const char *path, Error *error);

#endif

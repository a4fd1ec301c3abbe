/* Whole-file reads and writes, and the user's folders. */
#ifndef UTIL_FILES_H
#define UTIL_FILES_H

#include "util/error.h"
#include "util/text.h"

typedef struct {
    char text[4096];
} Path;

/* A file compiled into the program. */
typedef struct {
    const char *name;
    const char *text;
    size_t length;
} EmbeddedFile;

/* No shell has expanded what was typed, so this expands ~/. */
Path path_as_typed(const char *typed);

/* Appends the file to `contents`. Pipes work too. */
bool file_read(const char *path, size_t limit, Text *contents, Error *error);

/* Writes beside `path`, or what it links to, and renames, so the old file survives any failure. A stream is written
 * directly. */
bool file_write(const char *path, const void *bytes, size_t length, Error *error);

/* Fails as file_write would, without touching the file: for refusing an output before long work. */
bool file_check_writable(const char *path, Error *error);

bool file_exists(const char *path);
bool folder_exists(const char *path);
uint64_t file_size(const char *path); /* 0 if unknown */

/* A device, a pipe, or a name for an open descriptor, such as /dev/stdout. */
bool file_is_stream(const char *path);

/* Whether both name one regular file. Either may be NULL. */
bool file_same(const char *a, const char *b);
bool write_all(int32_t descriptor, const void *bytes, size_t length);

/* The path's last component. */
const char *path_name(const char *path);

/* The part after the last dot of the last component, or "". */
const char *path_extension(const char *path);
Path path_join(const char *folder, const char *name);

/* The folder that holds the file, or what the file links to. */
Path path_folder(const char *path);

/* Whether writing one would replace the other, even if neither exists yet. */
bool path_same(const char *a, const char *b);

/* Waits for other processes that have locked it. Closing the descriptor unlocks it. */
int32_t folder_lock(const char *path);

/* Creates the file if need be, and holds it against other processes, children too, until this one closes any descriptor
 * of it or ends. False, at once, if another holds it. */
bool file_hold(const char *path, int32_t *descriptor, Error *error);

bool folder_create(const char *path, Error *error); /* with its parents */
bool folder_create_temporary(Path *path, Error *error);
void folder_remove(const char *path); /* with its contents */

/* $XDG_CACHE_HOME/scanscope and $XDG_CONFIG_HOME/scanscope, or their defaults. Empty without a home. */
Path folder_of_cache(void);
Path folder_of_config(void);

#endif

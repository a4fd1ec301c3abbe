/* A tree that is named as DIR@REV: one git revision of a checkout. */
#ifndef ENGINE_ENGINES_CUB_REVISION_H
#define ENGINE_ENGINES_CUB_REVISION_H

#include "util/files.h"

typedef struct {
    Path folder;
    Path prefix; /* of that folder in its repository */
    char commit[72];
} Revision;

/* A folder's own name wins, even if it holds an @. */
bool revision_is_named(const char *source);
bool revision_find(const char *source, Revision *revision, Error *error);

/* The commit of a plain checkout, and whether its files under those paths differ from that. */
bool revision_of_checkout(const char *folder, const char *const paths[3], ShortText *commit, bool *is_edited);

/* Names a commit of the same checkout. */
Path revision_source(const Revision *revision, const char *commit);

/* Paths are from DIR, and their lists end in NULL. */
bool revision_has(const Revision *revision, const char *path);

/* Gives a folder in the cache that holds those folders of the revision. */
bool revision_export(const Revision *revision, const char *const *paths, Path *folder, Error *error);

/* Gives a line for each commit after `old` on the way to `new` that touches those paths, the oldest first: its hash, a
 * space, and a description. */
bool revision_list(const Revision *old, const Revision *new, const char *const *paths, Text *lines, Error *error);

#endif

/* The kernels' source text: embedded, or read from a folder laid out like kernels/. */
#ifndef ENGINE_SOURCES_H
#define ENGINE_SOURCES_H

#include "util/files.h"

typedef struct {
    uint32_t count;
    const char **names, **texts;
    Text *replaced;
    bool edited;    /* some file was replaced */
    ShortText hash; /* of every name and text */
} Sources;

/* Files in `folder` replace the embedded ones of the same name. It may be NULL or "". */
bool sources_load(Sources *sources, const char *folder, Error *error);
void sources_free(Sources *sources);

/* Appends a line for each source file in the folder that would not be used, and one if nothing there differs. */
void sources_warnings(const char *folder, Text *out);

/* Whether the path names a file that sources_load takes from the folder. */
bool sources_read_from(const char *folder, const char *path);

const char *sources_text(const Sources *sources, const char *name);

/* Writes them all into the folder, for a compiler that reads files. */
bool sources_write(const Sources *sources, const char *folder, Error *error);

#endif

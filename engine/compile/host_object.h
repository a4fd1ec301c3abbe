/* The user's own C, a predicate or an operator, compiled by cc into a shared object for the host. */
#ifndef ENGINE_COMPILE_HOST_OBJECT_H
#define ENGINE_COMPILE_HOST_OBJECT_H

#include "util/error.h"
#include "util/text.h"

typedef struct {
    const char *flag;           /* that gave the code, for the message if there is no cc */
    const char *const *options; /* ending in NULL; they follow those that all such code gets */
    Text source;
    char complaint[ERROR_MESSAGE_BYTES]; /* cc's first, if it refused the source */
} HostUnit;

/* Starts a cache key with what the object depends on beside its source. Hosts of two kinds may share a home folder. */
void host_object_key(const char *const *options, Text *key);

/* It frees the source. What `options` ask a sanitizer to find traps. */
bool host_object_compile(HostUnit *unit, Text *binary, Error *error);

#endif

/* The user's own C, a predicate or an operator, compiled by cc into a shared object for the host. */
#ifndef ENGINE_COMPILE_HOST_OBJECT_H
#define ENGINE_COMPILE_HOST_OBJECT_H

#include "util/tool.h"

typedef struct {
    const char *flag;           /* that gave the code, for the message if there is no cc */
    const char *const *options; /* ending in NULL; they follow those that all such code gets */
    char *complaint;            /* ERROR_MESSAGE_BYTES, for cc's first if it refuses the source */
    Text source;
} HostUnit;

/* Compiles the source, unless the cache has it, and frees it. What `options` ask a sanitizer to find traps. */
bool host_object_load(HostUnit *unit, SharedObject *object, Error *error);

#endif

/* Compiled code and searches in progress, kept under the user's cache folder. An entry carries its key and a checksum,
 * so a damaged or misplaced one is a miss. A cache that cannot be written only costs time. */
#ifndef ENGINE_CACHE_H
#define ENGINE_CACHE_H

#include "util/error.h"
#include "util/text.h"

/* `key` names everything that the payload depends on. A hit appends to `payload`. */
bool cache_load(const char *key, Text *payload);
void cache_store(const char *key, const void *payload, size_t length);
void cache_remove(const char *key);

typedef bool CacheMaker(const void *context, Text *payload, Error *error);

/* Fills `payload` from the cache, or else by `make`. Of the processes of one machine that miss one entry together, one
 * makes it. `key` is freed. */
bool cache_fetch(Text *key, CacheMaker *make, const void *context, Text *payload, Error *error);

#endif

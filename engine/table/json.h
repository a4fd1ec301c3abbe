/* Tables as JSON. The rows go under "scanscope"; a comparison is also laid out as NVBench's results are. */
#ifndef ENGINE_JSON_H
#define ENGINE_JSON_H

#include "engine/table/table.h"

#include <jansson.h>

void json_write(const Table *table, Text *out);

/* A JSON string, with anything unprintable replaced. Line ends stay, since a cell may hold C++ with comments. */
json_t *json_text(const char *text);

/* The first object of an array whose member `key` is the string `name`, or NULL. */
json_t *json_find_named(const json_t *array, const char *key, const char *name);

#endif

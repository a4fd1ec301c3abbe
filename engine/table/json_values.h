/* What the writers and readers of JSON share. */
#ifndef ENGINE_TABLE_JSON_VALUES_H
#define ENGINE_TABLE_JSON_VALUES_H

#include <jansson.h>

/* A JSON string, with anything unprintable replaced. Line ends stay, since a cell may hold C++ with comments. */
json_t *json_text(const char *text);

/* The first object of an array whose member `key` is the string `name`, or NULL. */
json_t *json_find_named(const json_t *array, const char *key, const char *name);

#endif

/* One file of the user's data, and the items of one role in it. */
#ifndef ENGINE_INPUT_INPUT_FILE_H
#define ENGINE_INPUT_INPUT_FILE_H

#include "tuning/problem/axes.h"
#include "util/sheet.h"

#define INPUT_MOST_ARRAY_BYTES ((uint64_t)1 << 38)

typedef enum { ROLE_KEY, ROLE_VALUE, ROLE_COUNT } Role;

extern const char *const ROLE_NAMES[ROLE_COUNT];

typedef struct {
    const char *path;                /* NULL if absent */
    const char *columns[ROLE_COUNT]; /* the name of each role's column; NULL where the other role has taken it */
    bool is_array;
    Sheet sheet;
    bool has_header;
    size_t header;
} InputFile;

bool input_path_is_array(const char *path);

/* `chosen` holds the columns that the user named, or NULL. An array is not read yet. */
bool input_file_open(InputFile *file, const char *path, const char *const chosen[ROLE_COUNT], Error *error);
bool input_file_has(const InputFile *file, Role role);

/* `types` is the axis for these items, which `type_flag` sets. It is set here if it was not given. */
bool input_file_read(const InputFile *file, Role role, Axis *types, const char *type_flag, Text *items, Error *error);

/* Appends a line if a row that might be a missing item was skipped. */
void input_file_warn(const InputFile *file, Text *out);

#endif

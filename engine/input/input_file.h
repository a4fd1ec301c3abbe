/* One file of the user's data, and the items of one array in it. */
#ifndef ENGINE_INPUT_INPUT_FILE_H
#define ENGINE_INPUT_INPUT_FILE_H

#include "tuning/problem/axes.h"
#include "util/sheet.h"

#define INPUT_MOST_ARRAY_BYTES ((uint64_t)1 << 38)

/* The two arrays that a user's data may fill. Flags take the place of the keys. */
enum { INPUT_ARRAYS = ARRAY_VALUES + 1 };

static inline ArrayId input_other_array(ArrayId array) {
    return array == ARRAY_KEYS ? ARRAY_VALUES : ARRAY_KEYS;
}

typedef struct {
    const char *path;                  /* NULL if absent */
    const char *columns[INPUT_ARRAYS]; /* the name of each array's column; NULL where the other array has taken it */
    bool has_flags;
    bool is_guessed; /* the primitive was inferred from it */
    bool joins;      /* an operator joins its values, so booleans stay booleans */
    bool is_array;
    Sheet sheet;
    bool has_header;
    size_t header;
} InputFile;

bool input_path_is_array(const char *path);

/* What an item of the array is called, which is the usual name of its column too. */
const char *input_file_noun(const InputFile *file, ArrayId array);

/* `chosen` holds the columns that the user named, or NULL. An array is not read yet. */
bool input_file_open(InputFile *file, const char *path, bool has_flags, const char *const chosen[INPUT_ARRAYS],
                     Error *error);
bool input_file_has(const InputFile *file, ArrayId array);

/* `types` is the axis for these items, which `type_flag` sets. It is set here if it was not given. Both are NULL
 * for flags. */
bool input_file_read(const InputFile *file, ArrayId array, Axis *types, const char *type_flag, Text *items,
                     Error *error);

/* Appends a line if a row that might be a missing item was skipped. */
void input_file_warn(const InputFile *file, Text *out);

#endif

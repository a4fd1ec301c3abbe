/* One file of the user's data, and the items of one array in it. */
#ifndef ENGINE_INPUT_INPUT_FILE_H
#define ENGINE_INPUT_INPUT_FILE_H

#include "engine/input/npy.h"
#include "tuning/problem/axes.h"
#include "util/sheet.h"

#define INPUT_MOST_ARRAY_BYTES ((uint64_t)1 << 38)

/* The two arrays that a user's data may fill. Flags take the place of the keys. */
enum { INPUT_ARRAYS = ARRAY_VALUES + 1 };

static inline ArrayId input_other_array(ArrayId array) {
    return array == ARRAY_KEYS ? ARRAY_VALUES : ARRAY_KEYS;
}

/* The caller sets the first four members, and input_file_open the rest. */
typedef struct {
    const char *path; /* NULL if absent */
    bool has_flags;
    Text *warnings;
    uint32_t members_given;            /* of the tuple that --type names, or 0 */
    const char *columns[INPUT_ARRAYS]; /* the name of each array's column; NULL where the other array has taken it */
    bool is_guessed;                   /* the primitive was inferred from it */
    bool joins;                        /* an operator joins its values, so booleans stay booleans */
    bool is_array, is_npy;
    Text contents; /* of an array */
    NpyHeader npy;
    Sheet sheet; /* for a structured array, only the header */
    bool has_header;
    size_t header;
} InputFile;

bool input_path_is_array(const char *path);

/* What an item of the array is called, which is the usual name of its column too. */
const char *input_file_noun(const InputFile *file, ArrayId array);

/* Whether a column's name is that usual one, or nearly. */
bool input_file_resembles(const InputFile *file, ArrayId array, const char *name);

/* `chosen` holds the columns that the user named, or NULL. The file is to be closed, even on failure. */
bool input_file_open(InputFile *file, const char *const chosen[INPUT_ARRAYS], Error *error);
void input_file_close(InputFile *file);

bool input_file_has(const InputFile *file, ArrayId array);
bool input_file_columns(const InputFile *file, ArrayId array, Columns *columns, Error *error);

/* Warns if a row that might be a missing item was skipped. */
void input_file_warn(const InputFile *file);

/* The type of an array's items. Unless the user gave it, reading them sets it. */
typedef struct {
    Type type;
    bool given;
    const char *flag; /* that gives it; NULL for flags, which become one byte each */
} ItemType;

bool input_read_table(const InputFile *file, ArrayId array, ItemType *type, Text *items, Error *error);
bool input_read_array(InputFile *file, ArrayId array, ItemType *type, Text *items, Error *error);

#endif

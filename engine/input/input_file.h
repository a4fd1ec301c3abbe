/* One file of the user's data, and the items of one array in it. */
#ifndef ENGINE_INPUT_INPUT_FILE_H
#define ENGINE_INPUT_INPUT_FILE_H

#include "engine/input/npy.h"
#include "tuning/problem/axes.h"
#include "util/sheet.h"

#define INPUT_MOST_ARRAY_BYTES ((uint64_t)1 << 38)

/* The two kinds of column that a user's file may have. Flags take the place of the keys. */
typedef enum { INPUT_KEYS, INPUT_VALUES, INPUT_KINDS } InputKind;

static inline InputKind input_other_kind(InputKind kind) {
    return kind == INPUT_KEYS ? INPUT_VALUES : INPUT_KEYS;
}

/* The caller sets the first seven members, and input_file_open the rest. */
typedef struct {
    const char *path; /* NULL if absent */
    bool has_flags;
    Text *warnings;
    const char *chosen[INPUT_KINDS];  /* the columns that the user named, or NULL */
    uint32_t members_given;           /* of the tuple that --type names, or 0 */
    bool has_offsets;                 /* which take the place of the keys too */
    NpyMatrix *matrix;                /* if not NULL, the file may be a matrix, and this gets its shape */
    const char *columns[INPUT_KINDS]; /* the name of each array's column; NULL where the other array has taken it */
    bool is_guessed;                  /* the primitive was inferred from it */
    bool joins;                       /* an operator joins its values, so booleans stay booleans */
    bool is_array, is_npy;
    Text contents; /* of an array */
    NpyHeader npy;
    Sheet sheet; /* for a structured array, only the header */
    bool has_header;
    size_t header;
} InputFile;

bool input_path_is_array(const char *path);

/* What an item of the array is called, which is the usual name of its column too. */
const char *input_file_noun(const InputFile *file, InputKind kind);

/* Whether a column's name is that usual one, or nearly. */
bool input_file_resembles(const InputFile *file, InputKind kind, const char *name);

/* The file is to be closed, even on failure. */
bool input_file_open(InputFile *file, Error *error);
void input_file_close(InputFile *file);

bool input_file_has(const InputFile *file, InputKind kind);
bool input_file_columns(const InputFile *file, InputKind kind, Columns *columns, Error *error);

/* Warns if a row that might be a missing item was skipped. */
void input_file_warn(const InputFile *file);

/* Sets the axis of the items' type too, unless it was given. `typed_by` is FIELD_COUNT for flags. */
bool input_file_read(InputFile *file, InputKind kind, FieldId typed_by, Axes *axes, Text *items, Error *error);

#endif

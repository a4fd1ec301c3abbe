/* NumPy's .npy files: arrays of numbers or of records of numbers, with one dimension or by rows. */
#ifndef ENGINE_INPUT_NPY_H
#define ENGINE_INPUT_NPY_H

#include "tuning/problem/type.h"

typedef struct {
    bool is_one; /* the array has two dimensions */
    uint64_t rows, columns;
} NpyMatrix;

/* The type to use where the file leaves a choice. Booleans always become it. Raw bytes, and the rows of a matrix,
 * become it only if the user gave it. */
typedef struct {
    Type type;
    bool given;
    NpyMatrix *matrix; /* if not NULL, any other matrix is read row by row, and this gets its shape */
} NpyWish;

enum { NPY_MOST_FIELDS = 64 };

/* A plain array has one field, with no name. */
typedef struct {
    bool is_structured;
    uint32_t count;
    struct NpySavedField {
        ShortText name, code;
        uint32_t offset;
    } fields[NPY_MOST_FIELDS];
    uint32_t record_bytes;
    ShortText shape;
    bool by_columns;
    size_t start; /* of the records */
} NpyHeader;

bool npy_starts(const Text *contents);
bool npy_parse_header(const Text *contents, NpyHeader *header, Error *error);

/* The fields that make up an item: one, or a tuple's members in order. */
typedef struct {
    uint32_t count;
    int32_t places[TYPE_MOST_MEMBERS + 1];
} Columns;

/* Gives those fields' items in C's layout and this machine's byte order. A plain array may hand over `contents`. */
bool npy_read(const NpyHeader *header, Text *contents, const Columns *columns, const NpyWish *wish, Type *type,
              Text *items, Error *error);

typedef struct {
    const char *name;
    Type type;
} NpyField;

/* Appends the header for `rows` records of these fields, with no padding between them. A lone field makes a plain
 * array. A type that NumPy lacks is raw bytes. If `matrix` is one, it has that shape. */
void npy_put_header(const NpyField *fields, uint32_t count, uint64_t rows, const NpyMatrix *matrix, Text *out);

#endif

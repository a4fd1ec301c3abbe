/* The items of a .npy or a .bin file. */
#include "engine/input/input_file.h"

static bool take_items(InputFile *file, InputKind kind, const NpyWish *wish, Type *type, Text *items, Error *error) {
    Columns columns;
    if (!file->is_npy) {
        *items = file->contents;
        file->contents = (Text){0};
        *type = wish->type;
        return true;
    }
    return input_file_columns(file, kind, &columns, error) &&
           (npy_read(&file->npy, &file->contents, &columns, wish, type, items, error) ||
            FAIL_IN(error, "%s", file->path));
}

/* Whole numbers of any width become one byte each. Raw bytes are taken as they are. */
static bool read_flags(InputFile *file, Text *items, Error *error) {
    Type type = TYPE_U8;
    if (!take_items(file, INPUT_KEYS, &(NpyWish){TYPE_U8}, &type, items, error)) {
        return false;
    }
    if (type_info(type)->kind >= KIND_FLOAT) {
        return FAIL(error, ERROR_INPUT, "%s holds %s, and flags are booleans or whole numbers", file->path,
                    type_info(type)->name);
    }
    items->length /= type_info(type)->bytes;
    for (size_t i = 0; file->is_npy && i < items->length; ++i) {
        items->bytes[i] = (char)(scalar_load(items->bytes, i, type_info(type)->bytes) != 0);
    }
    return true;
}

bool input_read_array(InputFile *file, InputKind kind, ItemType *type, Text *items, Error *error) {
    const Type asked = type->type;
    const bool joined = kind == INPUT_VALUES && file->joins;
    const Type for_booleans = joined ? TYPE_BOOL : kind == INPUT_VALUES ? TYPE_I32 : TYPE_U8;
    if (type->flag == NULL) {
        return read_flags(file, items, error);
    }
    if (!file->is_npy && !type->given) {
        return FAIL(error, ERROR_INPUT, "%s is raw bytes, so give the type of its items with %s", file->path,
                    type->flag);
    }
    if (!take_items(file, kind, &(NpyWish){type->given ? asked : for_booleans, type->given}, &type->type, items,
                    error)) {
        return false;
    }
    const TypeInfo *const held = type_info(type->type);
    if (type->given && type->type != asked) {
        return FAIL(error, ERROR_INPUT, "%s holds %s, not %s%s", file->path, held->name, type_info(asked)->name,
                    joined ? "; --out-type converts" : "");
    }
    for (size_t i = 0; type->type == TYPE_BOOL && i < items->length; ++i) { /* to CUB, a bool is only ever 0 or 1 */
        items->bytes[i] = (char)(items->bytes[i] != 0);
    }
    return items->length % held->bytes == 0 ||
           FAIL(error, ERROR_INPUT, "%s has %zu bytes, which is not a whole number of %s items", file->path,
                items->length, held->name);
}

/* Edits make a case smaller or plainer. `--case` takes them after the name, as in "alignments:round=2,n=5,values=ones",
 * so whatever the shrinker ran can be run again. */
#ifndef ENGINE_VERIFY_EDITS_H
#define ENGINE_VERIFY_EDITS_H

#include "engine/verify/case.h"

/* They are applied in this order. */
typedef enum {
    EDIT_ROUND,  /* only this round, counted from 1 */
    EDIT_ROUNDS, /* only so many */
    EDIT_N,
    EDIT_SURROUNDINGS, /* from here on, a value is the place of a word; the plainest comes first */
    EDIT_PATH,
    EDIT_OUTPUT,
    EDIT_OFFSETS,
    EDIT_INIT,
    EDIT_KEYS,
    EDIT_FLAGS,
    EDIT_VALUES,
    EDIT_COUNT
} EditId;

/* {0} leaves a case as it is. */
typedef struct {
    bool has[EDIT_COUNT];
    uint64_t values[EDIT_COUNT];
} Edits;

Edits edits_with(Edits edits, EditId id, uint64_t value);

/* Returns 0 for an edit that takes a number. */
uint32_t edit_word_count(EditId id);

/* Fails, and says why, where an edit would change nothing or leave a case that a sound kernel could fail. */
bool edits_apply(const Edits *edits, Case *item, Error *error);

typedef struct {
    char text[256];
} EditsText;

/* The text starts with the colon, and is empty if there are no edits. */
EditsText edits_text(const Edits *edits);

/* Reads what follows the colon. */
bool edits_parse(const char *text, Edits *edits, Error *error);

/* Appends all but the case's kernel and size, in words: "values all 1, exclusive, in place". */
void case_describe(const Case *item, Text *out);

#endif

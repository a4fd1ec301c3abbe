/* A problem's fields, read and written through their rows in field_list.h. */
#ifndef TUNING_PROBLEM_FIELD_H
#define TUNING_PROBLEM_FIELD_H

#include "tuning/problem/field_row.h"

extern const Field FIELDS[FIELD_COUNT];

static inline bool field_in_problem(FieldId id) {
    return FIELDS[id].bytes != 0;
}

/* Whether its flag takes one text, and not a list. */
static inline bool field_is_single(FieldId id) {
    return FIELDS[id].kind == FIELD_ITEM || FIELDS[id].kind == FIELD_TEXT;
}

bool field_takes(FieldId id, uint64_t choice);

/* A choice's name, and the reverse for any that a row may hold. */
const char *field_choice_name(FieldId id, uint64_t choice);
bool field_choice_parse(FieldId id, const char *name, uint64_t *choice, Error *error);

/* For FIELD_ITEM and FIELD_TEXT, whether it is present. field_set gives a text its sample, if it has none yet. */
uint64_t field_get(const Problem *problem, FieldId id);
void field_set(Problem *problem, FieldId id, uint64_t value);
bool field_set_item(Problem *problem, FieldId id, const char *text, Error *error);

/* As a table's cell. It is empty if the field does not apply, or is absent. */
ItemText field_text(const Problem *problem, FieldId id);

/* Appends the field to a line of text, given its cell. */
void field_word(FieldId id, const Wording *wording, const char *cell, char *line, size_t size);

/* ---- All fields at once ---- */

/* Every field at its default. */
Problem problem_usual(void);
Problem problem_normalise(Problem problem);
bool problem_same(const Problem *a, const Problem *b);

/* Whatever their forms and sizes. */
bool problem_same_kind(const Problem *a, const Problem *b);

/* The field that says how dense the heads of generated data are: FIELD_MAX_RUN or FIELD_KEEP; else FIELD_COUNT. */
FieldId problem_density_field(const Problem *problem);

/* "scan_by_key i32 by i64 max", without the size, the form or a predicate's text. */
ShortText problem_text(const Problem *problem);

#endif

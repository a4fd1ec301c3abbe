/* A problem's fields, read and written through their rows in field_list.h, and the values that a flag asks for. */
#ifndef TUNING_PROBLEM_FIELD_H
#define TUNING_PROBLEM_FIELD_H

#include "tuning/problem/problem.h"

/* The two ways in which a tile learns its prefix. */
typedef enum { ALGORITHM_LOOKBACK, ALGORITHM_LOOKAHEAD, ALGORITHM_COUNT } Algorithm;

extern const Names ALGORITHM_NAMES;

enum { AXIS_MOST_VALUES = 256 };

/* The values asked for in one field. */
typedef struct {
    uint32_t count; /* 0 until it is given */
    uint64_t values[AXIS_MOST_VALUES];
    bool is_all; /* it was given as `all` */
} Axis;

static inline bool axis_has(const Axis *axis, uint64_t value) {
    bool found = false;
    for (uint32_t i = 0; i < axis->count; ++i) {
        found |= axis->values[i] == value;
    }
    return found;
}

typedef enum {
    FIELD_CHOICE,
    FIELD_SWITCH,
    FIELD_ITEM, /* a value of the result's type, which may be absent */
    FIELD_TEXT, /* an expression, which may be absent; rules and sweeps see only whether it is there */
    FIELD_NUMBER
} FieldKind;

typedef enum {
    FIELD_ROLE_KIND, /* it decides which kernel is compiled, so rules may test it */
    FIELD_ROLE_FORM, /* it is only a parameter of the launch */
    FIELD_ROLE_SIZE,
    FIELD_ROLE_SM, /* these are not in a Problem */
    FIELD_ROLE_DATA,
    FIELD_ROLE_KERNEL
} FieldRole;

/* The words around a value in a line of text. A switch that is on shows its name. */
typedef struct {
    const char *before, *after; /* NULL to leave the field out */
    bool unless_usual;
} Wording;

/* How the screen offers a field. */
typedef struct {
    char key;          /* for its next value, or 0; fields that no primitive has together may share one */
    const char *noun;  /* NULL if it is not offered */
    const char *other; /* what else may be typed; NULL if its list is whole */
} Picker;

typedef struct Field Field;

struct Field {
    const char *name, *flag;
    FieldRole role;
    FieldKind kind;
    uint32_t offset, bytes; /* in a Problem; no bytes if it is not there */
    uint32_t item_offset;   /* FIELD_ITEM and FIELD_TEXT: of the value, where `offset` is that of its presence */
    uint64_t usual;
    bool is_optional; /* its usual value stands for none, and is stored as 0 */
    bool takes_tuples;
    const Names *choices;
    uint32_t only;                         /* a bit for each choice that it takes; 0 for all */
    uint32_t (*classes)(const char *name); /* a bit for each choice of a class that a rule may name */
    const char *class_names;
    bool (*parse)(const char *text, Axis *axis, Error *error); /* FIELD_NUMBER: adds what one word stands for */
    ShortText (*text)(uint64_t value);              /* FIELD_NUMBER: the reverse, where that is not its digits */
    uint64_t (*selects_by)(const Problem *problem); /* rules test this in place of the value, for any primitive */
    bool (*read_text)(const char *text, ShortText *kept, Error *error); /* FIELD_TEXT */
    const char *sample;                                                 /* FIELD_TEXT: the text where none is given */
    const char *sweep;     /* the values to go through where none are given */
    Wording phrase, label; /* in problem_text; in the label of a table's row */
    Picker picker;
    const char *nvbench; /* its axis there */
};

extern const Field FIELDS[FIELD_COUNT];

static inline bool field_in_problem(FieldId id) {
    return FIELDS[id].bytes != 0;
}

/* Whether its flag takes one text, and not a list. */
static inline bool field_is_single(FieldId id) {
    return FIELDS[id].kind == FIELD_ITEM || FIELDS[id].kind == FIELD_TEXT;
}

bool field_takes(FieldId id, uint64_t choice);

/* Adds a choice by its name, a tuple where the field takes those, or "all". */
bool axis_add_choice(FieldId id, const char *text, Axis *axis, Error *error);

/* A choice's name, and the reverse for any that a row may hold. */
const char *field_choice_name(FieldId id, uint64_t choice);
bool field_choice_parse(FieldId id, const char *name, uint64_t *choice, Error *error);

/* For FIELD_ITEM and FIELD_TEXT, whether it is present. field_set gives a text its sample, if it has none yet. */
uint64_t field_get(const Problem *problem, FieldId id);
void field_set(Problem *problem, FieldId id, uint64_t value);
bool field_set_item(Problem *problem, FieldId id, const char *text, Error *error);

/* A value of a FIELD_NUMBER, as a table's cell or a flag has it. */
ShortText field_number_text(FieldId id, uint64_t value);

/* Gives the field as a table's cell. It is empty if the field does not apply, or is absent. */
ItemText field_text(const Problem *problem, FieldId id);

/* Appends the field to a line of text, given its cell. */
void field_word(FieldId id, const Wording *wording, const char *cell, char *line, size_t size);

/* ---- All fields at once ---- */

/* A primitive with three parts always has both predicates. By default they are this, and the second's sample. */
#define FIRST_OF_THREE "x < 33"

/* Every field at its default. */
Problem problem_usual(void);
Problem problem_normalise(Problem problem);
bool problem_same(const Problem *a, const Problem *b);

/* Whether they need the same kernel, whatever their forms and sizes. */
bool problem_same_kind(const Problem *a, const Problem *b);

/* The field that says how dense the heads of generated data are: one of FIELD_ROLE_DATA, or else FIELD_COUNT. */
FieldId problem_density_field(const Problem *problem);

/* "scan_by_key i32 by i64 max", without the size, the form or a predicate's text. */
ShortText problem_text(const Problem *problem);

#endif

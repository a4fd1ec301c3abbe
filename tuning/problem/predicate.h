/* The user's predicate: one C expression in x, which is compiled into kernels, CUB's calls and the reference. */
#ifndef TUNING_PROBLEM_PREDICATE_H
#define TUNING_PROBLEM_PREDICATE_H

#include "tuning/problem/type.h"

/* Refuses a text that is too long, could be more than one expression, or is misread by C for every type. It compiles
 * nothing. */
bool predicate_parse(const char *text, ShortText *expression, Error *error);

/* Whether it only compares and tests bits, and so is defined for every value. */
bool predicate_is_total(const char *expression);

/* The type of x, for items of that type. */
static inline Type predicate_operand(Type type) {
    return type_info(type)->accumulator;
}

/* Refuses valid C that means something else than it seems to for every type, and shows what was probably meant. */
bool predicate_has_no_mistake(const char *text, Error *error);

/* This also finds what goes wrong with such items, as an ERROR_SOURCE. */
bool predicate_has_no_mistake_for(const char *text, Type item, Error *error);

#endif

/* Predicates that are valid C, and mean something else than they seem to. The compilers warn of some, but each of
 * others, and of sound ones such as x < 2.5 too; and the library runs no cc. */
#ifndef TUNING_PROBLEM_PREDICATE_MISTAKES_H
#define TUNING_PROBLEM_PREDICATE_MISTAKES_H

#include "tuning/problem/type.h"

/* Each refuses such a text, and shows the one that was probably meant. This finds what is wrong for every type. */
bool predicate_has_no_mistake(const char *text, Error *error);

/* This also finds what goes wrong with such items, as an ERROR_SOURCE. */
bool predicate_has_no_mistake_for(const char *text, Type item, Error *error);

#endif
